"""The shipped model on the public corpora."""

from itertools import chain, islice

import pytest

import thetamap.core as thetamap
from thetamap.core.english.annotation import Annotation
from thetamap.core.english.training.corpus import DataFolder, annotated


@pytest.fixture(scope="module")
def folder(data):
    return DataFolder(data)


def test_the_three_sources_join(folder):
    sentences = [
        each for each in annotated(folder.test, Annotation(folder.annotation)) if each.annotation
    ]
    verbs = [verb for each in sentences for verb in each.annotation]
    assert len(verbs) == pytest.approx(4672, rel=0.02)
    assert sum(bool(each.verb_class) for each in verbs) == pytest.approx(2287, rel=0.02)
    labels = {label for v in verbs for a in v.arguments for label in (v.verb_class, a.role)}
    assert not labels & {"NF", "IN", "null", "None"}


def test_the_model_beats_the_baseline_on_every_measure(folder):
    # A quarter of the training sections keeps this short; the manual has the full baseline.
    rows = thetamap.evaluate(folder.test, folder.annotation, folder.training[:4]).rows()
    figures = {name: (ours, baseline) for name, _, ours, baseline in rows}
    published = {
        "Slot accuracy, VerbNet": 95.2,
        "Slot accuracy, PropBank": 96.0,
        "Class accuracy": 93.6,
        "Argument F1": 88.9,
    }
    for name, full_baseline in published.items():
        assert figures[name][0] > max(full_baseline, figures[name][1]), name


@pytest.mark.parametrize("part", range(4))
def test_every_profile_is_labelled_with_offsets_inside_its_sentences(data, part):
    profiles = sorted(each.parent for each in (data / "redwoods").glob("*/relations"))
    parses = 0
    # The start of each profile, since all of them whole would take a third of CI's time.
    starts = (islice(thetamap.label_files(each, jobs=1), 300) for each in profiles[part::4])
    for sentence in chain.from_iterable(starts):
        for parse in sentence.parses:
            parses += 1
            assert sentence.error is None
            for verb in parse.predicates:
                spans = [verb.span, *(s for each in verb.arguments for s in (each.head, each.span))]
                assert all(0 <= s[0] < s[1] <= len(sentence.text) for s in spans if s), sentence.id
                if verb.span:
                    phrases = filter(None, (each.span for each in verb.arguments))
                    assert not any(s[0] <= verb.span[0] < s[1] for s in phrases), sentence.id
    assert parses > 2_500
