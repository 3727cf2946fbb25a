"""A predicate's prefixes and lemma spell its word."""

import random
import re
from collections import defaultdict

import pytest

from thetamap.core import api
from thetamap.core.archive import read_archive
from thetamap.core.english.slots.extract import extract
from thetamap.core.files import resource
from thetamap.core.graph import read_mrs, split_predicate
from thetamap.core.lexicon import wordnet
from thetamap.core.parsing.builtin.model import ParserModel
from thetamap.core.parsing.builtin.morphology import unlisted_verb, verb_tag
from thetamap.core.records import Sentence
from thetamap.core.tokens import tokenize

VERBS = {
    "He misheard the name.": "mishear",
    "She co-wrote the book.": "cowrite",
    "Unwrap the cheese.": "unwrap",
    "He was baring his teeth.": "bare",
    "He was singing a song.": "sing",
    "They de-iced the wings.": "de-ice",
    "She was ad-libbing the speech.": "ad-lib",
    "They re-zorped the engine.": "re-zorp",
    "She screened the calls.": "screen",
}
# The grammar's spelling of a verb, and its name for a few forms; WordNet's own variants.
RESPELLED = (("ise", "ize"), ("yse", "yze"), ("our", "or"), ("ll$", "l"), ("ctize", "ctice"))
OTHER_NAMES = {"liquefy", "wrack", "cheers", "clad", "got", "sheath", "wreath", "canvas", "ski"}
OTHER_NAMES |= {"aby", "conge", "tranship"}


@pytest.fixture(scope="module")
def forms():
    """Every form of WordNet's one-word verbs, with the verbs that it is a form of."""
    with read_archive(resource(wordnet.FILE), wordnet.KIND, wordnet.VERSION) as (data, _):
        verbs, irregular = data["verbs"].split(), data["irregular"]
    listed = defaultdict(list)
    for form, verb in irregular.items():
        listed[verb].append(form)
    found = defaultdict(set)
    for verb in verbs:
        own = [verb, *listed[verb], inflected(verb, "s")]
        if not any(form.endswith("ing") for form in listed[verb]):
            own.append(inflected(verb, "ing"))
        if all(form.endswith(("ing", "s")) for form in listed[verb]):
            own.append(inflected(verb, "ed"))
        for form in own:
            if re.fullmatch("[a-z]+(-[a-z]+)?", form):
                found[form].add(verb)
    for form in found.keys() & irregular.keys():
        found[form].add(irregular[form])
    return found


def inflected(verb, ending):
    if re.search("[^aeiou]y$", verb) and ending != "ing":
        return verb[:-1] + {"s": "ies", "ed": "ied"}[ending]
    if ending == "s":
        return verb + ("es" if re.search("(s|x|z|ch|sh)$", verb) else "s")
    return re.sub("e$" if ending == "ed" else "(?<=[^eoy])e$", "", verb) + ending


def normal(lemma):
    for theirs, ours in RESPELLED:
        lemma = re.sub(theirs, ours, lemma)
    return re.sub("[-+_]", "", lemma)


def spells(lemma, form, forms):
    return normal(lemma) in map(normal, forms[form]) or lemma in OTHER_NAMES


def test_every_verb_form_is_spelled_by_all_that_it_may_be(forms):
    model = ParserModel(resource("parser.model"))
    wrong, derived = set(), 0
    for form in forms:
        tokens = tokenize(form)
        offered = [
            model.encoder.dictionary.candidates([t.form for t in tokens], at)
            for at in range(len(tokens))
        ]
        lemmas = {
            "".join(each.prefixes) + split_predicate(each.candidate.predicate)[0]
            for each in model.speller.spellings(tokens, 0, offered)
            if re.search("_v_(?!q?modal)", each.candidate.predicate)
            and each.candidate.length == len(tokens)
        }
        derived += bool(lemmas)
        lemmas = lemmas or {unlisted_verb(form, verb_tag(form))}
        wrong |= {(form, lemma) for lemma in lemmas if not spells(lemma, form, forms)}
    assert len(forms) > 34_000
    assert derived > 12_000
    assert not wrong, " ".join(map(">".join, sorted(wrong)))


def test_every_reading_has_the_verb_that_is_written(parser, forms):
    prefixed = [form for form in forms if re.match("un|re|mis|pre|co|out|over|.*-", form)]
    sample = random.Random(0).sample(sorted(prefixed), 60)
    texts = [f"She {'was ' * form.endswith('ing')}{form} the box." for form in sample]
    found = set()
    for form, sentence in zip(
        sample, parser.parse([Sentence("", t) for t in texts], 3), strict=True
    ):
        for parse in sentence.parses:
            for verb in extract(read_mrs(parse.mrs), sentence.text):
                written = sentence.text[slice(*verb.span)]
                assert spells(verb.lemma, written, forms), sentence.text
                found |= {written} & {form}
    assert len(found) > 50


@pytest.mark.parametrize(("text", "lemma"), VERBS.items())
def test_the_verb_is_labelled_with_its_object(text, lemma):
    [sentence] = api.label_text(text, readings=5)
    [verb] = sentence.parses[0].predicates
    assert verb.lemma == lemma
    assert text[slice(*verb.arguments[-1].span)] == " ".join(text[:-1].split()[-2:])
    rivals = (each for parse in sentence.parses for each in parse.predicates)
    assert {each.lemma for each in rivals if each.span == verb.span} == {lemma}


def test_prefixed_verbs_and_a_colon(cases):
    def lemmas(name):
        sentences = api.label_files(cases / name, readings=5)
        return {verb.lemma for s in sentences for parse in s.parses for verb in parse.predicates}

    assert lemmas("prefixed-verb.txt") == {"unlock", "misquote", "preheat"}
    assert lemmas("colon-as-verb.txt") == set()


@pytest.mark.parametrize("word", ["misbegotten", "nonpublic", "unhappy", "prewar", "co-owned"])
def test_no_part_of_speech_gains_or_loses_a_prefix(parser, word):
    text = f"It is a {word} thing."
    [sentence] = parser.parse([Sentence("", text)], 5)
    for parse in sentence.parses:
        own = [ep.predicate for ep in read_mrs(parse.mrs).eps if ep.span[0] == text.index(word)]
        parts = [split_predicate(each)[0] for each in own if each[0] == "_"]
        parts = ["non"] * ("neg" in own) + sorted(parts, key=lambda part: part[-1] != "-")
        assert normal("".join(parts))[:5] == normal(word)[:5]


@pytest.mark.parametrize(
    ("text", "eps", "lemmas"),
    [
        ("screened", "[ _scroll_v_cause<0:8> LBL: h1 ARG0: e2 ]", ["screen"]),
        ("nonpaying", "[ _pay_v_for<0:9> LBL: h1 ARG0: e2 ] [ neg<0:9> LBL: h3 ]", ["nonpay"]),
        (
            "unsold rise",
            "[ _sell_v_1<0:6> LBL: h1 ARG0: e2 ] [ _rise_v_1<7:11> LBL: h3 ARG0: e4 ]"
            " [ _un-_a_neg<0:6> LBL: h3 ARG0: e5 ARG1: e4 ]",
            ["unsell", "rise"],
        ),
        ("", "[ _do_v_1 LBL: h1 ARG0: e2 ] [ _re-_a_again LBL: h1 ARG0: e3 ARG1: e2 ]", ["redo"]),
        ("", "[ _colon_v_id LBL: h1 ARG0: e2 ]", []),
    ],
)
def test_a_stored_parse_shows_the_verb_that_is_written(text, eps, lemmas):
    assert [verb.lemma for verb in extract(read_mrs(f"[ RELS: < {eps} > ]"), text)] == lemmas
