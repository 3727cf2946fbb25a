"""A layer that is only declared is edited, searched, compared and imported like the others."""

import csv

import pytest

from thetamap.core import schemes
from thetamap.core.project import Place, bulk, search
from thetamap.core.project.search import counting, review
from thetamap.core.project.sharing import agreement, exporting, merging
from thetamap.core.records import Label, replace
from thetamap.core.schemes import Layer

ASPECT = Layer("aspect", "aspect", "verb", {"Telic": "has an end", "Atelic": "has none"})
ANIMACY = Layer("animacy", "animacy", "argument")


@pytest.fixture(autouse=True)
def declared(project, monkeypatch):
    """After the project was made, as by a later release."""
    monkeypatch.setitem(schemes.SCHEMES, "en", schemes.ENGLISH.with_layers([ASPECT, ANIMACY]))


def test_it_is_edited_and_searched(project, edit, verb):
    assert (len(search.find(project, "aspect:none")), list(search.find(project, "aspect:*"))) == (
        5,
        [],
    )
    edit(project, "set_label", (0, 0), "aspect", "Telic")
    assert project.undo_text == "Set aspect of “broke” to Telic"
    project.apply(bulk.plan(project, search.find(project, "role:Agent"), "animacy", "alive").step)
    assert verb(project, 0).arguments[0].label("animacy").user == "alive"
    assert list(search.find(project, "aspect:telic has:alive is:edited")) == [Place(0, 0)]
    (line,) = search.concordance(project, search.find(project, "aspect:tel* animacy:alive"))
    assert (line.keyword, line.label("aspect"), line.label("animacy")) == ("Ada", "Telic", "alive")
    assert counting.count(project, ["aspect", "animacy"], "Ada").counts["Telic", "alive"] == 1


def test_its_predictions_are_reviewed_and_accepted(project, sentences, relabel, edit, verb):
    parse = sentences[1].parses[0]
    unsure = parse.predicates[0].with_label("aspect", Label("Telic", 0.1))
    relabel(project, replace(sentences[1], parses=(replace(parse, predicates=(unsure,)),)))
    assert review.queue(project, 1) == [(Place(1, 0), "aspect")]
    edit(project, "set_status", (1, 0), "accepted")
    assert verb(project, 1).label("aspect").user == "Telic"


def test_it_comes_back_from_a_table_and_a_colleague(project, open_project, edit, verb, tmp_path):
    exporting.export(project, path := tmp_path / "t.csv")
    with path.open(encoding="utf-8-sig", newline="") as stream:
        rows = list(csv.DictReader(stream))
    rows[1] |= {"aspect": "telic", "animacy": "lifeless"}
    with path.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.DictWriter(stream, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    project.apply(merging.plan(project, path).step)
    assert verb(project, 0).label("aspect").user == "Telic"
    theirs = open_project("theirs")
    edit(theirs, "set_label", (0, 0), "aspect", "Atelic")
    theirs.apply(merging.plan(theirs, project.path).step)
    result = agreement.compare([project, theirs.path])
    assert [each[:3] for each in result.layers[3:5]] == [("aspect", 1, 0), ("animacy", 1, 1)]
