"""The one notion of "the same sentence", and of the same word in it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from thetamap.core.project.editing.sameness import align
from thetamap.core.project.editing.wording import Rewording


def aligned(old, new, **options):
    return align(dict(enumerate(old.split("|"))), dict(enumerate(new.split("|"))), **options)


@pytest.mark.parametrize(
    ("old", "new", "pairs"),
    [
        ("He left.|He left.", "Dawn.|Rain.|He left.|He left.", {0: 2, 1: 3}),
        ("He left.|Rain.|He left.", "Rain.|He left.", {1: 0, 2: 1}),
        ("He left.|Rain.|He left.", "He left.|Rain.", {0: 0, 1: 1}),
        ("A.|B.|C.", "C.|A.|B.", {0: 1, 1: 2, 2: 0}),
        ("“Don’t,” she said.", '"Don\'t," She  said.', {0: 0}),
        ("She hit it with a hamer.", "She hit it with a hammer.", {0: 0}),
        ("She broke the vase.", "She broke the old vase.", {0: 0}),
        ("She broke the vase.", "She broke the news gently.", {}),
        ("She broke the vase.", "She broke the news.", {}),
        ("The dog bit the man.", "The man bit the dog.", {}),
        ("Dawn.|He left.|He left.|Dusk.", "Noon.|He left.|Night.", {}),
        ("Kim gave Lee a big pear.|Rain.", "Rain.|Kim gave Lee a big plum.", {1: 0}),
    ],
)
def test_which_sentences_are_the_same(old, new, pairs):
    assert aligned(old, new) == pairs


def test_a_sentence_that_a_partial_version_may_have_left_out_is_no_rewording():
    new = {0: "Rain.", 1: "Kim gave Lee a big plum.", 2: "Dusk."}
    assert align({0: "Rain.", 2: "Kim gave Lee a big pear.", 3: "Dusk."}, new) == {0: 0, 3: 2}


TEXTS = st.lists(
    st.sampled_from(["He left.", "Rain.", "Dusk.", "She came back.", "No."]), max_size=12
)


@given(TEXTS, TEXTS)
def test_only_equal_sentences_are_paired_and_none_twice(old, new):
    pairs = align(dict(enumerate(old)), dict(enumerate(new)))
    assert all(old[at] == new[to] for at, to in pairs.items())
    assert len(set(pairs.values())) == len(pairs)


@given(TEXTS, st.lists(st.integers(0, 12), max_size=5))
def test_every_sentence_is_followed_when_new_ones_come_between(old, places):
    new = list(enumerate(old))
    for count, place in enumerate(places):
        new.insert(place, (None, f"Sentence number {count} is new."))
    pairs = align(dict(enumerate(old)), {at: text for at, (_, text) in enumerate(new)})
    assert pairs == {origin: at for at, (origin, _) in enumerate(new) if origin is not None}


@given(st.text("ab c.'é", max_size=30), st.text("ab c.'é", max_size=30), st.data())
def test_a_span_stays_inside_the_new_wording(old, new, data):
    start = data.draw(st.integers(0, len(old)))
    span = Rewording(old, new).phrase((start, data.draw(st.integers(start + 1, len(old) + 1))))
    assert span is None or 0 <= span[0] <= span[1] <= len(new)
