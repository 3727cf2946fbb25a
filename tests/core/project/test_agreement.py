from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nltk.metrics.agreement import AnnotationTask

from thetamap.core.project import Place
from thetamap.core.project.sharing import agreement, exporting, reliability
from thetamap.core.records import Argument, replace


def summary(result):
    return [(each.id, each.layer, each.values) for each in result.disagreements]


@pytest.fixture
def three(open_project, sentences, edit):
    """The second gave the corpus another name, and the third has only part of it."""
    ana = open_project("ana")
    ben = open_project("ben", [replace(each, document="copy") for each in sentences])
    cai = open_project("cai", sentences[:2])
    edit(ben, "set_label", (0, 0, 1), "role", "Theme")
    edit(cai, "remove_argument", (0, 0, 2))
    edit(ana, "add_argument", (3, 1), Argument("added", "it", (12, 14), (12, 14)))
    edit(ben, "set_status", (3, 0), "rejected")
    for each in (ana, ben, cai):
        for number in (0, 1) if each is cai else (0, 1, 3):
            edit(each, "set_status", (number,), "accepted")
    return ana, ben, cai


def test_labels_predicates_and_arguments_that_only_one_marked_all_count(three):
    result = agreement.compare(three)
    assert summary(result) == [
        ("1", "role", ("Patient", "Theme", "Patient")),
        ("1", "argument", ("yes", "yes", "no")),
        ("4", "predicate", ("yes", "no", None)),
        ("4", "argument", ("yes", "no", None)),
    ]
    assert [each.place for each in result.disagreements[:2]] == [Place(0, 0, 1), Place(0, 0, 2)]
    assert result.confusions == [("role", "Patient", "Theme", 1)]
    assert {each.layer: each.items for each in result.layers} == {
        "class": 3,
        "propbank": 4,
        "role": 4,
        "predicate": 4,
        "argument": 5,
        "span": 4,
    }


def test_the_order_of_the_annotators_changes_nothing(three):
    first = agreement.compare(three)
    for order in list(permutations(range(3)))[1::2]:
        result = agreement.compare([three[at].path for at in order])
        for ours, theirs in zip(result.layers, first.layers, strict=True):
            assert ours[:5] == pytest.approx(theirs[:5])
            assert ours.alpha_interval == pytest.approx(theirs.alpha_interval)
        assert summary(result) == [
            (*each[:2], tuple(each[2][at] for at in order)) for each in summary(first)
        ]


def test_spans_and_readings_are_compared_by_their_words(open_project, edit):
    ana, ben = open_project("ana"), open_project("ben")
    edit(ben, "set_status", (2, 0, None, 1), "accepted")
    edit(ana, "set_status", (2, 0), "accepted")
    found = summary(agreement.compare([ana, ben]))
    assert ("3", "argument", ("no", "yes")) in found
    assert [len(set(values)) for _, layer, values in found if layer == "span"] == [2]


@pytest.mark.parametrize("suffix", [".jsonl", ".csv", ".conll"])
def test_the_command_takes_exports(command, three, tmp_path, suffix):
    exporting.export(three[0], path := tmp_path / f"ana{suffix}", [Place(0)])
    outcome = command("agreement", path, three[1].path, three[2].path)
    assert (outcome.status, "Blind mode was off for" in outcome.output) == (0, True)
    assert "Patient Theme Patient" in " ".join(outcome.output.split())


VALUES = st.sampled_from(["Agent", "Theme", ""])


@settings(max_examples=25)
@given(st.lists(st.tuples(VALUES, VALUES, st.none() | VALUES), min_size=2, max_size=15))
def test_the_figures_are_those_of_nltk(items):
    def task(people):
        given = [(who, at, each[who]) for at, each in enumerate(items) for who in people]
        return AnnotationTask([each for each in given if each[2] is not None])

    groups = range(len(items))
    with pytest.MonkeyPatch.context() as fewer:
        fewer.setattr(reliability, "RESAMPLES", 20)
        of_all = reliability.reliability(items, groups)
        of_two = reliability.reliability([each[:2] for each in items], groups)
    assert of_two.observed == pytest.approx(task([0, 1]).avg_Ao())
    if of_two.kappa is not None:
        assert of_two.kappa == pytest.approx(task([0, 1]).kappa())
        assert of_all.alpha == pytest.approx(task([0, 1, 2]).alpha())


def test_more_sentences_narrow_the_interval():
    items = [("a", "a"), ("b", "b"), ("a", "a"), ("b", "a")]
    few, many = (reliability.reliability(items * n, range(4 * n)) for n in (5, 125))
    assert few.kappa_interval[0] < many.kappa_interval[0] < many.kappa == 0.5
    assert many.kappa < many.kappa_interval[1] < few.kappa_interval[1]
