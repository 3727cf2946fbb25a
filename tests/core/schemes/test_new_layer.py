"""A layer that nothing else has heard of needs only its declaration."""

import csv

import msgspec
import pytest

import thetamap.core as thetamap
from thetamap.core import formats, schemes
from thetamap.core.cli._listing import print_sentences
from thetamap.core.pipeline.engine import Engine
from thetamap.core.records import NO_LABEL, Argument, Label, Sentence, replace
from thetamap.core.schemes import Layer

ASPECT = Layer("aspect", "aspect", "verb", {"Telic": "has an end", "Atelic": "has none"})
ANIMACY = Layer("animacy", "animacy", "argument")
OPINIONS = Label("alive", 0.75), Label(user=NO_LABEL), Label(gold="lifeless")


@pytest.fixture(params=["by the scheme", "by the caller"])
def own(request, monkeypatch):
    """The layers that a caller has to name: none, if the language's scheme has them."""
    if request.param == "by the caller":
        return [ASPECT, ANIMACY]
    monkeypatch.setitem(schemes.SCHEMES, "en", schemes.ENGLISH.with_layers([ASPECT, ANIMACY]))
    return []


@pytest.fixture(scope="module")
def sentence():
    (sentence,) = thetamap.label_text("She broke the vase with a hammer.")
    return tagged(sentence)


def tagged(sentence):
    (verb,) = sentence.parses[0].predicates
    pairs = zip(verb.arguments, OPINIONS, strict=False)
    verb = replace(verb, arguments=tuple(a.with_label("animacy", label) for a, label in pairs))
    verb = verb.with_label("aspect", Label(user="Telic"))
    return replace(sentence, parses=(replace(sentence.parses[0], predicates=(verb,)),))


def tags(sentence):
    (verb,) = sentence.parses[0].predicates
    labels = verb.label("aspect"), *(each.label("animacy") for each in verb.arguments)
    return [(each.value, each.source) for each in labels]


@pytest.mark.parametrize("suffix", [".jsonl", ".csv", ".tsv", ".mrs"])
def test_it_is_exported_and_read_back(sentence, own, tmp_path, suffix):
    formats.write([sentence], tmp_path / f"a{suffix}", own)
    (back,) = formats.read([tmp_path / f"a{suffix}"])
    assert tags(back) == [
        ("Telic", "user"),
        ("alive", "model"),
        (None, "user"),
        ("lifeless", "gold"),
    ]
    assert tags(Engine().refresh(Engine().label([back])[0])) == tags(back)


def test_a_changed_cell_is_a_decision(sentence, own, tmp_path):
    path = tmp_path / "a.csv"
    formats.write([sentence], path, own)
    rows = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
    rows[0]["animacy"], rows[2]["aspect"] = "human", "Atelic"
    with path.open("w", newline="") as stream:
        writer = csv.DictWriter(stream, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    assert tags(next(formats.read([path])))[:2] == [("Atelic", "user"), ("human", "user")]
    with pytest.raises(thetamap.ThetamapError, match="import"):
        thetamap.write([sentence], path)


def test_it_shows_in_data_frames_graphs_and_the_terminal(sentence, own, capsys):
    table = thetamap.to_dataframe([sentence], own)
    assert table.loc[0, ["aspect", "animacy", "animacy_probability"]].tolist() == [
        "Telic",
        "alive",
        0.75,
    ]
    assert [tag for *_, tag in thetamap.to_networkx(sentence).edges(data="animacy") if tag] == [
        "alive",
        "lifeless",
    ]
    print_sentences([sentence])
    listing = capsys.readouterr().out
    assert "Telic (user)" in listing and "alive 0.75" in listing


def test_labelling_spanish_again_keeps_it(cases):
    sentence = tagged(next(thetamap.label_files(cases / "treebanks" / "clauses.xml")))
    assert tags(Engine().label([sentence])[0]) == tags(sentence)


def test_records_store_it_only_where_it_is_set(sentence):
    packed = msgspec.msgpack.encode(sentence)
    assert {msgspec.msgpack.decode(packed, type=Sentence)} == {sentence}
    plain = Argument("ARG1")
    assert plain.with_label("animacy", OPINIONS[0]).with_label("animacy", Label()) == plain
    assert msgspec.to_builtins(plain.with_label("role", Label(user="Agent"))) == {
        "slot": "ARG1",
        "role": {"user": "Agent"},
    }
