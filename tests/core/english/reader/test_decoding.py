from itertools import pairwise, product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from thetamap.core.english.reader import decoding
from thetamap.core.learning.arrays import log_softmax
from thetamap.core.tokens import tokenize

NAMES = ("ARG0", "ARG1", "ARGM-NEG")
TAGS = ["O", *(f"{place}-{name}" for name in NAMES for place in "BIC")]


def noise(seed, size):
    return log_softmax(np.random.default_rng(seed).normal(0, 4, (size, len(TAGS))).astype("f4"))


def decoded(text, tags):
    scores = log_softmax(10 * np.eye(len(TAGS), dtype="f4")[[TAGS.index(t) for t in tags.split()]])
    found = decoding.phrases(tokenize(text), scores, np.zeros(len(scores)), NAMES)
    return [(each.propbank, *(text[start:end] for start, end in each.spans)) for each in found]


@given(st.integers(0, 10**6), st.integers(1, 12))
def test_phrases_never_overlap_and_no_number_is_used_twice(seed, size):
    tags = noise(seed, size)
    found = decoding.phrases(tokenize("a " * size), tags, tags[:, 0], NAMES)
    numbers = [each.propbank for each in found if each.propbank != "ARGM-NEG"]
    assert len(numbers) == len(set(numbers))
    spans = sorted(span for each in found for span in each.spans)
    assert all(before[1] <= after[0] for before, after in pairwise(spans))
    assert all(any(a <= each.head[0] < b for a, b in each.spans) for each in found)


@given(st.integers(0, 10**6))
def test_the_path_is_the_best_that_is_well_formed(seed):
    tags = noise(seed, 3)

    def is_well_formed(path):
        names = ["O", *(TAGS[tag] for tag in path)]
        return all(after[0] != "I" or after[1:] == before[1:] for before, after in pairwise(names))

    paths = filter(is_well_formed, product(range(len(TAGS)), repeat=3))
    assert tuple(decoding._best_path(tags)) == max(paths, key=lambda p: tags[range(3), p].sum())


def test_a_continuation_is_part_of_its_argument():
    found = decoded("Bo seems to know", "B-ARG1 O C-ARG1 I-ARG1")
    assert found == [("ARG1", "Bo", "to know")]


def test_a_contraction_is_split_as_propbank_splits_it():
    assert decoded("won't go", "B-ARGM-NEG O") == [("ARGM-MOD", "wo"), ("ARGM-NEG", "n't")]
    assert decoded("didn’t go", "B-ARGM-NEG O") == [("ARGM-NEG", "n’t")]
