import csv
import gzip
import json

import pandas
import pytest
from delphin import dmrs, mrs
from delphin.codecs import simplemrs
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from thetamap.core import formats
from thetamap.core.errors import InputError
from thetamap.core.formats.propbank import conll2012
from thetamap.core.records import AnnotatedSpan, Label, Proposition, replace


@pytest.fixture(scope="module")
def sentences(cases):
    """With labels from each of the three sources."""
    first, *rest = formats.read([cases / "labelled.jsonl"])
    (verb,) = first.parses[0].predicates
    agent, patient, instrument = verb.arguments
    arguments = (
        replace(agent, role=Label("Agent", 0.9, gold="Cause")),
        replace(patient, propbank=Label("ARG1", 0.9, "ARG2", "ARG3")),
        replace(instrument, role=Label("Instrument", 0.7, user="")),
    )
    verb = replace(verb, verb_class=Label(user="split-23.2"), arguments=arguments, status="flagged")
    return [replace(first, parses=(replace(first.parses[0], predicates=(verb,)),)), *rest]


def through(sentences, path):
    formats.write(sentences, path)
    return list(formats.read([path]))


def labels(sentences):
    def plain(label):
        return label.value, label.source, label.source == "model" and label.probability

    return [
        (
            *(sentence.text, verb.lemma, verb.name, verb.span, verb.status, plain(verb.verb_class)),
            [
                (a.slot, a.filler, a.head, a.span, plain(a.propbank), plain(a.role))
                for a in verb.arguments
            ],
        )
        for sentence in sentences
        for parse in sentence.parses[:1]
        for verb in parse.predicates
    ]


def test_json_lines_lose_nothing_and_have_the_public_keys(sentences, tmp_path):
    assert through(sentences, tmp_path / "a.jsonl") == sentences
    records = [json.loads(line) for line in (tmp_path / "a.jsonl").read_text("utf-8").splitlines()]
    assert (
        records[5].items()
        >= {"id": "6", "language": "en", "error": "no parse", "parses": []}.items()
    )
    (verb,) = records[1]["parses"][0]["predicates"]
    assert (
        verb.items() >= {"class": "break-45.1", "class_probability": 0.6, "span": [11, 16]}.items()
    )
    expected = {"slot": "ARG1", "head": [4, 10], "span": [0, 10], "propbank": "ARG1"}
    expected |= {"role": "Patient", "role_probability": 0.85, "role_source": "model"}
    assert verb["arguments"][0].items() >= expected.items()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"text": "a"', "one JSON object"),
        ("[1]", "expected an object"),
        ('{"text": 3}', "text"),
        ('{"text": "a", "version": 99}', "newer"),
        ('{"text": "a", "parses": [{"predicates": [{"lemma": "a", "span": [0, 9]}]}]}', "outside"),
    ],
)
def test_a_bad_record_is_named(tmp_path, line, cause):
    (tmp_path / "a.jsonl").write_text('{"text": "Fine."}\n\n' + line)
    with pytest.raises(InputError, match=f"line 3: .*{cause}"):
        list(formats.read([tmp_path / "a.jsonl"]))


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".mrs"])
def test_labels_and_their_sources_read_back(sentences, tmp_path, suffix):
    assert labels(through(sentences, tmp_path / f"a{suffix}")) == labels(sentences)
    packed = tmp_path / f"a{suffix}.gz"
    packed.write_bytes(gzip.compress((tmp_path / f"a{suffix}").read_bytes()))
    assert labels(formats.read([packed])) == labels(sentences)


def test_files_that_went_through_pandas_read_back(sentences, tmp_path):
    formats.write(sentences, tmp_path / "a.csv")
    frame = pandas.read_csv(tmp_path / "a.csv").rename(columns=str.upper)
    frame.to_csv(tmp_path / "b.csv", sep=";", decimal=",", lineterminator="\r\n")
    assert labels(formats.read([tmp_path / "b.csv"])) == labels(sentences)
    formats.write(sentences, tmp_path / "a.jsonl")
    frame = pandas.read_json(tmp_path / "a.jsonl", lines=True, precise_float=True)
    frame.to_json(tmp_path / "b.jsonl", orient="records", indent=2)
    assert list(formats.read([tmp_path / "b.jsonl"])) == sentences


@settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text("=+-@'\"; ,\t\n1.é\\", max_size=6))
def test_no_cell_runs_as_a_formula_and_text_reads_back(sentences, tmp_path, start):
    text = start.ljust(6, "x") + sentences[1].text[6:]
    sentence = replace(sentences[1], text=text, document=f"={start}".strip(), id="13.1-1")
    for suffix in ".csv", ".mrs":
        (back,) = through([sentence], tmp_path / f"a{suffix}")
        assert back.text == text.replace("\t", " ").replace("\n", " ")
    with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as stream:
        (row,) = csv.DictReader(stream)
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in row.values())
    assert row["id"] == "'13.1-1"


def test_pydelphin_reads_enriched_mrs(sentences, cases, tmp_path):
    odd = list(formats.read([cases / "unknown-words.txt", cases / "old-grammar.mrs"]))
    back = through([*sentences, *odd], tmp_path / "a.mrs")
    graphs = simplemrs.loads((tmp_path / "a.mrs").read_text("utf-8"))
    assert [graph.surface or "" for graph in graphs] == [each.text for each in (*sentences, *odd)]
    assert mrs.is_well_formed(graphs[1])
    linked = dmrs.from_mrs(graphs[1])
    (role,) = [node for node in linked.nodes if node.predicate == "verbnet_role"]
    targets = [linked[link.end].predicate for link in linked.links if link.start == role.id]
    assert (role.carg, targets) == ("Patient", ["_break_v_1", "_window_n_1"])
    original = simplemrs.decode(sentences[1].parses[0].mrs)
    assert simplemrs.decode(back[1].parses[0].mrs) == original
    simplemrs.dump(graphs[:4], tmp_path / "b.mrs", indent=True)
    assert labels(formats.read([tmp_path / "b.mrs"])) == labels(sentences)


def test_conll_columns_read_back_as_annotation(sentences, tmp_path):
    back = through(sentences, tmp_path / "a.conll")
    assert [(s.id, s.text, s.document, s.position) for s in back] == [
        (s.id, s.text, s.document, s.position) for s in sentences
    ]
    arguments = (
        AnnotatedSpan(((0, 3),), "ARG0", "Cause", "model", "gold"),
        AnnotatedSpan(((10, 18),), "ARG3", "Patient", "user", "model"),
        AnnotatedSpan(((19, 32),), "ARG2", "", "model", "user"),
    )
    assert back[0].annotation == (
        Proposition("break", (4, 9), None, "split-23.2", arguments, "user"),
    )
    assert [each.verb_class for each in back[3].annotation] == ["say-37.7-1", "weather-57"]


OWN_ANNOTATION = """\
#begin document (notes); part 000
notes 0 0 Prices NNS (TOP(S(NP*) -    -  - Kim *        (ARG1*)     (ARG1=Patient*) (3)
notes 0 1 ,      ,   *           -    -  - Kim *        *           *               -
notes 0 2 Ada    NNP (PRN(NP*)   -    -  - Kim (PERSON) (ARG0*)     *               -
notes 0 3 said   VBD (VP*))      say  01 1 Kim *        (V*)        *               -
notes 0 4 ,      ,   *           -    -  - Kim *        *           *               -
notes 0 5 did    VBD (VP*        -    -  - Kim *        (C-ARG1*    *               -
notes 0 6 n't    RB  *           -    -  - Kim *        *           (ARGM-NEG=NF*)  -
notes 0 7 rise   VB  (VP*))))    rise 01 - Kim *        *)          (V=45.6-1*)     -

notes 0 0 Go     VB  *           go   01 - Kim *        (V*         -

notes 1 0 Stop   VB  *           stop stop.01 (V*)
#end document
"""


def test_a_users_own_conll_file(tmp_path):
    (tmp_path / "own.txt").write_text(OWN_ANNOTATION)
    first, damaged, short = formats.read([tmp_path / "own.txt"])
    assert (first.text, first.parses) == ("Prices, Ada said, didn't rise", ())
    say, rise = first.annotation
    assert (say.roleset, say.arguments[0].spans) == ("say.01", ((0, 6), (18, 29)))
    assert (rise.verb_class, [each.role for each in rise.arguments]) == (
        "calibratable_cos-45.6-1",
        ["Patient", None],
    )
    assert damaged.error == "line 11: the bracket of V is never closed"
    assert short.annotation == (Proposition("stop", (0, 4), "stop.01"),)


def test_brackets_may_nest():
    assert conll2012.spans(["(ARG1(V*)", "*", "*)"]) == [("ARG1", 0, 3), ("V", 0, 1)]
