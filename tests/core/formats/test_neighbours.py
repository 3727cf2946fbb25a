"""What other programs write is read, and what we write they accept."""

import io
import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from thetamap import core, sample_data
from thetamap.core.errors import InputError
from thetamap.core.formats.propbank import props
from thetamap.core.formats.propbank.conll2012 import spans
from thetamap.core.records import Argument, Label, Parse, Predicate, Sentence

SPANISH = next(path for path in sample_data.PATHS if path.name == "spanish.conllu")


def annotation(sentence):
    return [
        (verb.lemma, [f"{a.propbank} {sentence.text[slice(*a.spans[0])]}" for a in verb.arguments])
        for verb in sentence.annotation
    ]


def test_variants_of_conll_2012(cases, tmp_path):
    [repeated], [starless] = (
        core.read(cases / f"{e}.conll") for e in ("repeated-v", "starless-label")
    )
    assert annotation(repeated) == [
        ("buy", ["ARG0 Ana", "ARG1 bread"]),
        ("sell", ["ARG0 Ana", "ARG1 milk"]),
    ]
    assert annotation(starless) == [("paint", ["ARG0 Tom", "ARG1 fence"])]
    assert next(core.read(cases / "bare-class-id.conll")).annotation[0].verb_class == "give-13.1-1"
    later = (cases / "bare-class-id.conll").read_text().replace("13.1-1", "conduct-111.1")
    (tmp_path / "a.conll").write_text(later)
    with pytest.raises(InputError, match=r"line 2: .*VerbNet 3\.4"):
        list(core.read(tmp_path / "a.conll"))


@pytest.mark.parametrize(
    ("name", "verbs", "phrase", "number"),
    [
        ("spacy-lemma", ["enviar"], "a la vecina", "ARG2"),
        ("fronted-object", ["escribir"], "Las cartas", "ARG1"),
        ("personal-a-as-obl", ["atacar"], "a el cartero", "ARG1"),
        ("adjective-as-verb", ["vivir"], "Mi primo", "ARG1"),
        ("universal-propositions", ["vender", "comprar"], "la casa", "ARG1"),
        ("english", ["open"], "the window", "ARG1"),
    ],
)
def test_conllu_as_parsers_write_it(cases, name, verbs, phrase, number):
    table = core.to_dataframe(core.label_files(cases / "treebanks" / f"{name}.conllu"))
    assert list(table.lemma.unique()) == verbs
    assert list(table[table.filler == phrase].propbank) == [number]
    assert set(table.language) == {"en" if name == "english" else "es"}


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("other-grammar.mrs", "another grammar.*_neko_n"),
        ("treebanks/portuguese.conllu", "Portuguese"),
    ],
)
def test_other_grammars_and_languages_are_refused_by_name(cases, name, cause):
    with pytest.raises(InputError, match=cause):
        list(core.read(cases / name))


@pytest.mark.parametrize(
    ("declared", "kept", "added"),
    [
        ("", 10, ["_ _", "_ ARG0", "open.01 V", "_ _", "_ ARG1"]),
        ("", 8, ["_ _ _", "_ _ A0", "Y open.01 _", "_ _ _", "_ _ A1"]),
        (
            "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL UP:PRED UP:ARGHEADS\n",
            8,
            ["_ _", "_ _", "open.01 A0:2|A1:5", "_ _", "_ _"],
        ),
    ],
)
def test_english_propositions_are_annotation(cases, tmp_path, declared, kept, added):
    _, *lines = (cases / "treebanks" / "english.conllu").read_text().strip().splitlines()
    rows = ["\t".join(a.split()[:kept] + b.split()) for a, b in zip(lines, added, strict=True)]
    (tmp_path / "a.txt").write_text(declared + ("\n".join(rows) + "\n\n") * 2)
    *_, sentence = core.read(tmp_path / "a.txt")
    assert annotation(sentence) == [("open", ["ARG0 The nurse", "ARG1 the window"])]
    assert (sentence.annotation[0].roleset, sentence.annotation[0].source) == ("open.01", "gold")


@pytest.mark.parametrize("extension", [".conllup", ".plain_gold_conll"])
def test_propbank_alone_reads_back_as_a_models(tmp_path, extension):
    core.write(core.label_text("She didn't open the window."), path := tmp_path / f"a{extension}")
    [sentence] = core.read(path)
    assert annotation(sentence) == [("open", ["ARG0 She", "ARGM-NEG n't", "ARG1 the window"])]
    assert {each.source for each in sentence.annotation[0].arguments} == {"model"}


def test_the_scorers_columns_have_the_gold_files_words(command, tmp_path):
    words = ["Kim", "re", "-", "painted", "the", "U.S.", "flag", "."]
    rows = (f"d 0 {n} {w} {'HYPH' if w == '-' else '-'} * - -\n" for n, w in enumerate(words))
    (tmp_path / "gold.conll").write_text("".join(rows))
    command("label", tmp_path / "gold.conll", "-o", tmp_path / "p.thetamap")
    command("export", tmp_path / "p.thetamap", "-o", tmp_path / "a.props")
    verbs, labels = zip(
        *map(str.split, (tmp_path / "a.props").read_text().splitlines()[:-1]), strict=True
    )
    assert len(verbs) == len(words)
    assert {("ARG0", 0, 1), ("ARG1", 4, 7)} < set(spans(labels))


@given(st.lists(st.tuples(st.integers(0, 7), st.integers(1, 8)), max_size=5), st.integers(0, 7))
def test_the_scorers_brackets_never_nest_or_cross(places, verb):
    arguments = tuple(
        Argument("", span=(2 * first, min(15, 2 * (first + size) - 1)), propbank=Label(f"ARG{n}"))
        for n, (first, size) in enumerate(places)
    )
    predicate = Predicate("go", (2 * verb, 2 * verb + 1), arguments=arguments)
    sentence = Sentence("", "a b c d e f g h", parses=(Parse("", predicates=(predicate,)),))
    props.write([sentence], out := io.StringIO())
    found = spans(out.getvalue().split()[1::2])
    assert ("V", verb, verb + 1) in found
    words = [at for _, first, end in found for at in range(first, end)]
    assert len(words) == len(set(words))


def test_conll_2009_has_the_shared_tasks_senses(tmp_path):
    labelled = list(core.label_files(SPANISH))
    core.write(labelled, path := tmp_path / "a.conll09")
    senses = re.findall(r"\tY\t\S+\.(\w+)", path.read_text("utf-8"))
    assert senses and all(re.fullmatch(r"a3\d|(?!a3)[a-d]\d", each) for each in senses)
    classes = [verb.verb_class.value for each in labelled for verb in each.parses[0].verbs]
    assert [verb.verb_class for each in core.read(path) for verb in each.annotation] == classes


def test_uds_validator_accepts_several_files_as_one(cases, tmp_path):
    udtools = pytest.importorskip("udtools")
    trees = cases / "treebanks"
    inputs = SPANISH, SPANISH, trees / "clauses.xml", trees / "fronted-object.conllu"
    core.write(core.label_files(*inputs), path := tmp_path / "a.conllu")
    validator = udtools.Validator(lang="es", level=2, output=(said := io.StringIO()))
    assert validator.validate_files([str(path)]).passed(), said.getvalue()


@pytest.mark.parametrize("extension", [".bif", ".bifxml", ".net"])
def test_pyagrum_reads_a_network_with_a_certain_node_and_a_tiny_chance(tmp_path, extension):
    import numpy as np

    from thetamap.core.diagrams.saving import save
    from thetamap.core.learning.bayes.network import Network, Node

    pyagrum = pytest.importorskip("pyagrum")
    verb = Node("class", ("give",), (), np.array([1.0]))
    role = Node("role", ("Agent", "Theme"), ("class",), np.array([[1 - 2e-12, 2e-12]]))
    save(Network("give", [verb, role]), path := tmp_path / f"a{extension}")
    chances = pyagrum.getPosterior(pyagrum.loadBN(str(path)), target="role").tolist()
    assert chances == pytest.approx([1, 2e-12], rel=1e-5, abs=0)


def mrs(verb):
    return f"[ LTOP: h0 INDEX: e2 RELS: < [ _{verb}_v_1<3:9> LBL: h1 ARG0: e2 ] > ]"


def test_aces_quiet_output_keeps_readings_together(tmp_path):
    (tmp_path / "out").write_text(
        f"{mrs('rain')}\n{mrs('pour')}\n\n\nSKIP: Of.\n\n\n{mrs('snow')}\n\n\n"
    )
    assert [(s.text, len(s.parses)) for s in core.read(tmp_path / "out")] == [
        ("", 2),
        ("Of.", 0),
        ("", 1),
    ]


def test_aces_output_for_tsdb(tmp_path):
    tokens = " ".join(
        rf"({n}, {n}, {n + 1}, <{place}>, 1, \"{word}\", 0, \"null\")"
        for n, (place, word) in enumerate([("0:2", "It"), ("3:8", "rains"), ("8:9", ".")])
    )
    start = f'(:ninputs . 3) (:p-input . "{tokens}") (:copies . 9) '
    result = f'((:result-id . 0) (:mrs ."{mrs("rain")}") (:flags ((:ascore . 1.5))))'
    (tmp_path / "out.txt").write_text(
        'NOTE: tsdb run: (:application . "answer")\n'
        f"{start}(:results . ({result} {result})) (:readings . 2)  (:total . 5)\n\n\n"
        f'{start}(:readings . 0)  (:total . 5) (:error . "gap")\n\n\n{start}(:results . (((:mrs ."['
    )
    parsed, failed, cut = core.read(tmp_path / "out.txt")
    assert [(each.mrs, each.score) for each in parsed.parses] == [(mrs("rain"), 1.5)] * 2
    assert (parsed.text, failed.text, failed.error) == (
        "It rains.",
        "It rains.",
        "ACE found no parse",
    )
    assert "cut short" in cut.error


def test_variables_with_hyphens_and_predicates_in_parts(tmp_path):
    (tmp_path / "a.mrs").write_text(
        "[ TOP: top-handle0 INDEX: main-event2 RELS: < [ _sleep_v_1 LBL: top-handle1 "
        "ARG0: main-event2 ARG1: ref-ind3 ] [ _dog_n_1 LBL: h4 ARG0: ref-ind3 ] > ]"
    )
    relations = [
        {"label": "h1", "predicate": {"lemma": "sleep", "pos": "v", "sense": "1"}},
        {"label": "h4", "predicate": {"lemma": "dog", "pos": "n", "sense": "1"}},
    ]
    relations[0]["arguments"], relations[1]["arguments"] = (
        {"ARG0": "e2", "ARG1": "x3"},
        {"ARG0": "x3"},
    )
    (tmp_path / "a.json").write_text(json.dumps({"index": "e2", "relations": relations}))
    table = core.to_dataframe(core.label_files(tmp_path))
    assert (
        table[["predicate", "head", "propbank"]].values.tolist()
        == [["_sleep_v_1", "_dog_n_1", "ARG0"]] * 2
    )
