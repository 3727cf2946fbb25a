"""The shipped reader. The sentences were written for these tests, and are model-labelled."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from thetamap.core.archive import write_archive
from thetamap.core.english.reader.evidence import Given
from thetamap.core.english.reader.model import KIND, VERSION
from thetamap.core.english.reader.reader import Reader
from thetamap.core.errors import Cancelled, InputError
from thetamap.core.files import resource
from thetamap.core.lexicon import classes, propbank

WORDS = re.findall(
    r"\S+", "she gave up took a look the jug is can't to re - run 3 , . 🙂 zorped 's"
)


@pytest.fixture(scope="module")
def reader():
    return Reader(threads=1)


def place(text, words):
    return text.index(words), text.index(words) + len(words)


def phrases(text, verb):
    return {each.propbank: text[slice(*each.spans[0])] for each in verb.phrases}


@pytest.mark.parametrize(
    ("text", "lemmas"),
    [
        ("The guests have been waiting, but the soup is cold.", ["wait", "be"]),
        ("Did you see the saw?", ["see"]),
        ("Chop the leeks and fry them in butter.", ["chop", "fry"]),
        ("im sure she wants it", ["be", "want"]),
        ("They turned the radio off.", ["turn_off"]),
        ("Two sisters co-founded the firm.", ["co-found"]),
        ("The wizard zorpified the frog.", ["zorpify"]),
        ("A lovely day in the hills.", []),
    ],
)
def test_it_finds_main_verbs_and_their_lemmas(reader, text, lemmas):
    assert [verb.lemma for verb in reader.read([text])[0].verbs] == lemmas


@pytest.mark.parametrize(
    ("text", "roleset", "verb_class"),
    [
        ("My uncle runs a small hotel.", "run.01", "conduct"),
        ("The children ran across the field.", "run.02", "run"),
        ("We are looking forward to the holidays.", "look_forward.03", ""),
        ("The wizard zorpified the frog.", "", ""),
    ],
)
def test_the_sense_follows_the_context(reader, text, roleset, verb_class):
    [verb] = reader.read([text])[0].verbs
    assert (verb.roleset, classes.name_of(verb.verb_class)) == (roleset, verb_class)


def test_a_filler_is_looked_up_by_its_head(reader):
    text = "Yesterday the old farmer gave his niece a pony."
    [reading] = reader.read([text])
    [verb] = reading.verbs
    assert phrases(text, verb) == {
        "ARGM-TMP": "Yesterday",
        "ARG0": "the old farmer",
        "ARG2": "his niece",
        "ARG1": "a pony",
    }
    niece = place(text, "niece")
    assert verb.phrases[2].head == niece
    assert next(iter(reading.labels_at(verb, niece))) == "ARG2"
    assert next(iter(reading.roles_at(verb, niece))) == "Recipient"


@pytest.mark.parametrize(
    "text", ["She runs a bakery.", "He was baring his teeth.", "They have sold the boat."]
)
def test_tense_is_no_modifier(reader, text):
    [verb] = reader.read([text])[0].verbs
    assert list(phrases(text, verb)) == ["ARG0", "ARG1"]


def test_a_verb_that_the_lexicons_lack_still_has_arguments(reader):
    text = "The wizard zorpified the frog."
    [verb] = reader.read([text])[0].verbs
    assert phrases(text, verb) == {"ARG0": "The wizard", "ARG1": "the frog"}


def test_a_given_word_is_read_as_a_verb(reader):
    text = "She liked the walk."
    walk = [[Given(place(text, "walk"))]]
    assert [v.lemma for v in reader.read([text], walk)[0].verbs] == ["like", "walk"]
    [reading] = reader.read([text], walk, find=False)
    assert reading.verb_at(place(text, "liked")) is None
    assert reading.verb_at(place(text, "walk")).probability < 0.1


def test_a_given_roleset_bears_on_the_arguments_only(reader):
    text = "The engine ran."
    ran = place(text, "ran")
    first, second = (
        reader.read([text], [[Given(ran, roleset)]])[0].verbs[0] for roleset in ("run.01", "run.02")
    )
    assert first.rolesets == second.rolesets
    assert not np.allclose(first.labels, second.labels, atol=0.1)


def test_like_uses_have_near_vectors(reader):
    texts = ["She runs a bakery.", "He runs a garage.", "He runs very fast."]
    bakery, garage, fast = (r.vectors[r.verbs[0].token] for r in reader.read(texts))
    assert np.linalg.norm(bakery - garage) < np.linalg.norm(fast - garage)


@given(st.lists(st.sampled_from(WORDS), max_size=12).map(" ".join))
def test_the_evidence_is_a_distribution_whatever_else_is_read(reader, text):
    everything = [Given((at, at + 1)) for at in range(len(text))]
    [alone] = reader.read([text], [everything])
    _, beside = reader.read(["It rained on the hills all day " * 3, text], [[], everything])
    assert len(alone.verbs) == len(alone.tokens)
    for verb, same in zip(alone.verbs, beside.verbs, strict=True):
        for scores in (
            [*verb.rolesets.values()],
            [*verb.classes.values()],
            verb.labels,
            verb.roles,
        ):
            assert np.allclose(np.exp(scores).sum(-1), 1, atol=1e-3)
        assert "" in verb.rolesets and "" in verb.classes
        assert verb.classes.keys() - {""} <= classes.load().roles.keys()
        assert verb.rolesets.keys().isdisjoint(propbank.AUXILIARIES)
        assert np.allclose(np.exp(verb.labels), np.exp(same.labels), atol=0.1)


def test_text_past_the_limits_has_no_verbs(reader):
    texts = ["", "🙂", "go " * 251, "x" * 10_001, "She left " + "unquestionably " * 248]
    assert [len(each.tokens) for each in reader.read(texts)] == [0, 0, 0, 0, 250]


def test_reading_can_be_stopped(reader):
    def stop(stage, done, total):
        raise Cancelled

    with pytest.raises(Cancelled):
        reader.read(["It rained."] * 1000, progress=stop)


def test_a_file_that_is_no_reader_of_this_version_is_refused(tmp_path):
    with pytest.raises(InputError, match="holds a parser, not a reader"):
        Reader(resource("parser.model"))
    for version, message in ((VERSION + 1, "newer version"), (VERSION, "damaged")):
        write_archive(tmp_path / "r.model", KIND, version, {}, {})
        with pytest.raises(InputError, match=message):
            Reader(tmp_path / "r.model")
