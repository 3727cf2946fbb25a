import json
import threading
import unicodedata
from types import SimpleNamespace

import pytest
from click.testing import CliRunner
from delphin import mrs
from delphin.codecs import simplemrs
from hypothesis import given
from hypothesis import strategies as st

from thetamap.core import api
from thetamap.core.cli import thetamap
from thetamap.core.errors import Cancelled, InputError, ThetamapError
from thetamap.core.files import resource
from thetamap.core.graph import read_mrs
from thetamap.core.parsing.builtin.parser import BuiltinParser
from thetamap.core.parsing.evaluation import evaluate, treebanked
from thetamap.core.records import Sentence

SLOTS = {
    "Farmers expect heavy showers.": "expect: Farmers showers",
    "The goat was chased by a dog.": "chase: dog goat",
    "john gave mary a book": "give: john book mary",
    "Which book did the teacher recommend?": "recommend: teacher book",
    "who broke the vase": "break: who vase",
    "Give me the hammer!": "give: - hammer me",
    "wash your hands": "wash: - hands",
    "THE DOG CHASED THE POSTMAN.": "chase: DOG POSTMAN",
    "The Dog Chased The Postman": "chase: Dog Postman",
    "She glorped the bread.": "glorp: She bread",
}


def parse(parser, *texts, readings=1):
    return parser.parse([Sentence("", text) for text in texts], readings)


@pytest.mark.parametrize(("text", "expected"), SLOTS.items())
def test_everyday_sentences_get_their_slots(text, expected):
    [sentence] = api.label_text(text)
    [verb] = sentence.parses[0].predicates
    lemma, fillers = expected.split(": ")
    assert verb.lemma.startswith(lemma)
    assert {a.slot: text[slice(*a.head)] for a in verb.arguments} == {
        f"ARG{n}": word for n, word in enumerate(fillers.split(), 1) if word != "-"
    }


def test_an_mrs_has_spans_constants_and_properties(parser):
    [sentence] = parse(parser, "Did Kim buy two books on Monday?")
    graph = read_mrs(sentence.parses[0].mrs)
    eps = {ep.predicate: ep for ep in graph.eps}
    assert sentence.parses[0].source == "builtin"
    assert (eps["_buy_v_1"].span, eps["_buy_v_1"].variable) == ((8, 11), graph.index)
    assert [eps[name].constant for name in ("named", "card", "dofw")] == ["Kim", "2", "Mon"]
    assert graph.properties(graph.index).items() >= {"SF": "ques", "TENSE": "past"}.items()
    assert graph.properties(eps["_book_n_of"].variable)["NUM"] == "pl"


def test_readings_are_ranked_well_formed_and_differ_in_attachment(parser):
    text = "She watched the bird with a telescope."
    [one], [many] = parse(parser, text), parse(parser, text, readings=10)
    assert many.parses[0] == one.parses[0]
    scores = [each.score for each in many.parses]
    assert scores == sorted(scores, reverse=True)
    assert len({each.mrs for each in many.parses}) == len(many.parses) <= 10
    hosts = set()
    for each in many.parses:
        assert mrs.is_well_formed(simplemrs.decode(each.mrs))
        eps = read_mrs(each.mrs).eps
        names = {ep.variable: ep.predicate for ep in eps if not ep.is_quantifier}
        hosts |= {names.get(ep.arguments["ARG1"]) for ep in eps if ep.predicate == "_with_p"}
    assert hosts >= {"_watch_v_1", "_bird_n_1"}


def test_a_parse_does_not_depend_on_its_batch(parser):
    together = parse(parser, *SLOTS)
    alone = [parse(parser, text)[0] for text in SLOTS]
    assert [s.parses[0].mrs for s in together] == [s.parses[0].mrs for s in alone]


WORDS = "the dog Kim gave up and to of which not isn't 's 3.5 % every very said that , . ? ( - \""


@given(st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=4), max_size=12).map(" ".join))
def test_any_text_gets_readings_that_pydelphin_decodes(parser, text):
    [sentence] = parse(parser, text, readings=3)
    assert bool(sentence.parses) != (sentence.error == "there are no words to parse")
    for each in sentence.parses:
        eps = simplemrs.decode(each.mrs).rels
        assert len(eps) == len(read_mrs(each.mrs).eps) > 0
        assert all(0 <= ep.cfrom < ep.cto <= len(text) for ep in eps)


def test_text_from_a_word_processor_gets_the_labels_of_clean_text(tmp_path):
    clean = "Zoë didn't open the café. \"Who broke Kim's fine vase?\" she asked.\nRené left.\n"
    typed = (
        "\ufeffZoë didn’t\u00a0open the café.\u00a0 "
        "“Who 🙂 bro\u00adke Kim’s ﬁne vase?” she asked. 👩‍🎨"
        "\r\n\x1b[1mRené\x1b[0m\u200b left.\r\n"
    )

    def labels(content):
        (tmp_path / "a.txt").write_bytes(content.encode())
        for sentence in api.label_files(tmp_path / "a.txt"):
            assert sentence.text in content
            for verb in sentence.parses[0].predicates:
                yield verb.name, verb.verb_class, _plain(sentence.text, verb.span)
                for each in verb.arguments:
                    yield each.slot, each.role, each.propbank, _plain(sentence.text, each.head)

    expected = list(labels(clean))
    assert len(expected) >= 10
    assert list(labels(unicodedata.normalize("NFD", typed))) == expected


def _plain(text, span):
    return unicodedata.normalize("NFC", text[slice(*span)]).replace("\u00ad", "").replace("’", "'")


def test_markup_is_skipped_and_counted(parser):
    plain, marked = parse(parser, "Lions live in Africa.", "⌊>Lions>⌋ live in ⌊>Africa>⌋.")
    ours, theirs = (read_mrs(s.parses[0].mrs).eps for s in (marked, plain))
    assert [ep.predicate for ep in ours] == [ep.predicate for ep in theirs]
    assert [marked.text[slice(*ep.span)] for ep in ours if ep.constant] == ["Africa"]


def test_a_sentence_past_a_limit_costs_no_other(parser):
    long, empty, fine = parse(parser, "word " * 251, "🙂", "It rained.")
    assert ("250" in long.error, "no words" in empty.error, fine.error) == (True, True, None)
    with pytest.raises(ThetamapError, match="1 to 50 readings"):
        parse(parser, "It rained.", readings=51)


def test_cancelling_leaves_no_thread_at_work():
    def waiting():
        raise Cancelled

    threads = threading.active_count()
    with pytest.raises(Cancelled):
        parse(BuiltinParser(waiting=waiting), *list(SLOTS) * 1000, readings=50)
    assert threading.active_count() == threads


def test_a_damaged_or_foreign_model_is_refused(tmp_path):
    (tmp_path / "cut.model").write_bytes(resource("parser.model").read_bytes()[:100_000])
    with pytest.raises(InputError, match="damaged"):
        BuiltinParser(tmp_path / "cut.model")
    with pytest.raises(InputError, match="not a parser"):
        api.label_text("It rained.", parser=resource("english.model"))


def test_the_score_counts_an_unparsed_sentence_as_wrong(parser):
    gold = parse(parser, "Dogs bark.", "Cats sleep.")
    failing = SimpleNamespace(parse=lambda sentences, readings: [gold[0], sentences[1]])
    scores = evaluate(failing, gold)
    assert (scores.precision, scores.recall, scores.parsed, scores.well_formed) == (100, 50, 50, 50)


def test_the_commands(tmp_path):
    def run(*arguments):
        return (
            CliRunner().invoke(thetamap, list(map(str, arguments)), catch_exceptions=False).output
        )

    path = tmp_path / "gold.jsonl"
    run("label", "--text", "He saw the man with a dog.", "--readings", 2, "-o", path)
    assert [p["source"] for p in json.loads(path.read_text())["parses"]] == ["builtin"] * 2
    assert "EDM F1 100.00" in " ".join(run("evaluate", "parser", path).split())
    assert "Oracle over 10 % 100.00" in " ".join(run("evaluate", "readings", path).split())


def test_accuracy_on_the_tuning_profile(parser, data):
    scores = evaluate(parser, treebanked(data / "redwoods" / "wsj19")[::12])
    assert scores.f1 > 92
    assert scores.well_formed > 98
