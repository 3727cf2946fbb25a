"""Spanish and Catalan through the command: labelling with the shipped models, and writing back."""

import json
import re
import unicodedata

import pytest
from click.testing import CliRunner

from thetamap import sample_data
from thetamap.core import api
from thetamap.core.ancora.predicates import argument_at, head_node
from thetamap.core.cli import thetamap
from thetamap.core.errors import InputError
from thetamap.core.files import resource
from thetamap.core.pipeline.engine import Engine
from thetamap.core.records import Label, replace
from thetamap.core.settings import Settings

EXTENSIONS = ["xml", "tbf", "conll09", "conllu"]
SPANISH, CATALAN = (path for path in sample_data.PATHS if path.suffix == ".conllu")


def label(*words):
    result = CliRunner().invoke(thetamap, ["label", *map(str, words)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return [json.loads(line) for line in result.stdout.splitlines()]


def roles(record):
    return {
        record["text"][slice(*each["head"])]: (each["slot"], each["propbank"], each["role"])
        for verb in record["parses"][0]["predicates"]
        for each in verb["arguments"]
    }


def decided(sentences):
    """Each verb's labels, as a file with roles would have them."""
    return [
        (
            verb.lemma,
            verb.verb_class.value,
            {(a.filler, a.propbank.value, a.role.value) for a in verb.arguments},
        )
        for sentence in sentences
        for verb in sentence.parses[0].verbs
    ]


def reopened(path):
    """With its labels taken for annotation, so that they show beside the predictions."""
    path.write_text(path.read_text("utf-8").replace("model", "gold"), "utf-8")
    sentences = Engine().label(list(api.read(path)))
    verbs = [verb for each in sentences for verb in each.parses[0].predicates]
    assert all(verb.verb_class.source == "gold" for verb in verbs)
    assert all(a.role.source == "gold" for verb in verbs for a in verb.arguments)
    return sentences


@pytest.fixture
def treebank(cases):
    return lambda extension: cases / "treebanks" / f"clauses.{extension}"


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_the_record_of_a_spanish_sentence(treebank, extension):
    record = label(treebank(extension))[1]
    [parse] = record["parses"]
    assert (record["language"], parse["mrs"]) == ("es", None)
    assert [
        (each["lemma"], each["class"], each["class_source"]) for each in parse["predicates"]
    ] == [
        ("decir", "A34", "model"),
        ("estar", "C21", "model"),
    ]
    assert roles(record) == {
        "está": ("cd", "ARG1", "pat"),
        "sopa": ("suj", "ARG1", "tem"),
        "fría": ("atr", "ARG2", "atr"),
    }


def test_the_samples_are_labelled_from_universal_relations():
    spanish, catalan = label(SPANISH), label(CATALAN)
    assert roles(spanish[3]) == {
        "puente": ("suj", "ARG1", "pat"),
        "romanos": ("cag", "ARG0", "agt"),
    }
    assert {each["language"] for each in catalan} == {"ca"}
    assert roles(catalan[0])["ahir"] == ("cc", "ARGM", "tmp")
    assert roles(catalan[1])["veïna"] == ("ci", "ARG2", "ben")


def test_a_catalan_preposition_is_read_by_its_context(tmp_path):
    assert roles(label(CATALAN)[3])["Girona"][2] == "des"
    assert roles(label(CATALAN)[4])["biblioteca"][2] == "loc"
    (tmp_path / "in.tbf").write_text(
        "((S (grup.verb (vmip3p0 Treballen treballar))"
        " (sp-CC (prep (sps00 per per)) (S (infinitiu (vmn0000 viure viure))))))"
    )
    [record] = label(tmp_path / "in.tbf", "--language", "ca")
    assert roles(record)["viure"] == ("cc", "ARGM", "fin")


def test_annotation_changes_nothing_in_what_is_predicted(treebank, tmp_path):
    # Groups for classes, as CoNLL-2009 has them, and a role on a word that is out of focus.
    text = re.sub(r"(\.[ac]\d)\d", r"\1", treebank("conll09").read_text("utf-8"))
    text = text.replace("mod\t_\t_\t_", "mod\t_\t_\targM-adv")
    bare = "\n".join("\t".join(line.split("\t")[:12]) for line in text.split("\n"))
    outputs = []
    for content in (text, bare):
        (tmp_path / "in.conll09").write_text(content, "utf-8")
        label(tmp_path / "in.conll09", "-o", tmp_path / "out.conll09")
        verbs = [each["parses"][0]["predicates"] for each in label(tmp_path / "in.conll09")]
        outputs.append((verbs, (tmp_path / "out.conll09").read_bytes()))
    assert outputs[0] == outputs[1]


@pytest.mark.parametrize("sample", [SPANISH, CATALAN], ids=["es", "ca"])
def test_decomposed_accents_and_curly_apostrophes_give_the_same_labels(sample, tmp_path):
    typed = unicodedata.normalize("NFD", sample.read_text("utf-8")).replace("'", "’")
    (tmp_path / "typed.conllu").write_text(typed, "utf-8")

    def labels(path):
        verbs = (verb for each in api.label_files(path) for verb in each.parses[0].predicates)
        return [(each.verb_class, [a.role for a in each.arguments]) for each in verbs]

    assert labels(tmp_path / "typed.conllu") == labels(sample)


@pytest.mark.parametrize("source", EXTENSIONS)
@pytest.mark.parametrize("target", ["conll09", "conllu"])
def test_written_labels_read_back(treebank, tmp_path, source, target):
    output = tmp_path / f"out.{target}"
    label(treebank(source), "-o", output)
    assert decided(reopened(output)) == decided(api.label_files(treebank(source)))


@pytest.mark.parametrize("extension", ["conll09", "conllu"])
def test_an_annotated_file_is_written_as_it_was(treebank, tmp_path, extension):
    output = tmp_path / f"out.{extension}"
    api.write(Engine().label(list(api.read(treebank(extension)))), output)
    assert output.read_text("utf-8") == treebank(extension).read_text("utf-8")


def test_writing_back_keeps_the_other_notes_and_the_roles_of_nouns(tmp_path):
    text = CATALAN.read_text("utf-8").replace("2\tnmod\t_\t_", "2\tnmod\t_\tArgTem=arg1:tem|A=b")
    (tmp_path / "in.conllu").write_text(text, "utf-8")
    label(tmp_path / "in.conllu", "-o", tmp_path / "out.conllu")
    written = (tmp_path / "out.conllu").read_text("utf-8")
    assert "2\tnmod\t_\tArgTem=arg1:tem|A=b\n" in written
    assert written.count("SpaceAfter=No") == text.count("SpaceAfter=No")


@pytest.mark.parametrize("source", ["xml", "conllu"])
@pytest.mark.parametrize("target", ["conll09", "conllu"])
def test_an_added_argument_with_only_a_role_is_written(treebank, tmp_path, source, target):
    sentence = list(api.label_files(treebank(source)))[2]
    believe, eat = sentence.parses[0].predicates
    start = sentence.text.index("ayer")
    added = argument_at(sentence, 0, believe, head_node(sentence, 0, (start, start + 4)))
    added = replace(added, role=Label(user="mnr"))
    believe = replace(believe, arguments=(*believe.arguments, added))
    sentence = replace(sentence, parses=(replace(sentence.parses[0], predicates=(believe, eat)),))
    api.write([sentence], tmp_path / f"out.{target}")
    [back] = api.read(tmp_path / f"out.{target}")
    found = [{(a.role, a.spans) for a in each.arguments} for each in back.annotation]
    assert ("mnr", (added.span,)) in found[0]
    assert ("tmp", (added.span,)) in found[1]


def test_english_cannot_be_written_as_a_treebank(cases, tmp_path):
    with pytest.raises(InputError, match="for Spanish and Catalan trees"):
        api.write(api.read(cases / "old-grammar.mrs"), tmp_path / "out.conllu")
    assert not list(tmp_path.iterdir())


def test_an_unseen_verb_is_labelled_and_marked(treebank, tmp_path):
    text = treebank("conllu").read_text("utf-8").replace("romper", "zurrupiar")
    (tmp_path / "in.conllu").write_text(text, "utf-8")
    [verb] = next(api.label_files(tmp_path / "in.conllu")).parses[0].predicates
    assert (verb.backoff, verb.arguments[0].propbank.value) == ("verb", "ARG0")


def test_the_explanation_is_of_the_labels_given():
    engine = Engine()
    for sentence in engine.label([*api.read(SPANISH, CATALAN)])[::3]:
        verb = sentence.parses[0].predicates[0]
        verb_class, *others = engine.explain(sentence, 0, verb).decisions
        assert verb_class.label == verb.verb_class.value
        assert [each.label for each in others] == [
            f"{a.propbank.value} {a.role.value}" for a in verb.arguments
        ]
        for decision in (verb_class, *others):
            distances = [each.distance for each in decision.neighbours]
            assert distances and distances == sorted(distances)
            nearest = decision.neighbours[0]
            assert sum(d.distance for d in nearest.differences) == pytest.approx(distances[0])
        assert engine.choices(sentence, 0, verb, None, "class")[0].value == verb_class.label


@pytest.mark.parametrize("name", ["spanish.model", "catalan.model"])
def test_a_shipped_model_is_at_most_10_mb(name):
    assert resource(name).stat().st_size <= 10_000_000


@pytest.mark.parametrize(
    "damage",
    [
        lambda whole: b"",
        lambda whole: whole[: len(whole) // 2],
        lambda whole: whole[:9000] + bytes(100) + whole[9100:],
        lambda whole: b"\x80\x04N.",
    ],
    ids=["empty", "cut", "overwritten", "pickle"],
)
def test_a_damaged_model_gets_a_plain_message(tmp_path, damage):
    (tmp_path / "bad.model").write_bytes(damage(resource("spanish.model").read_bytes()))
    with pytest.raises(InputError, match="not a thetamap model, or it is damaged"):
        Engine(Settings(tmp_path / "bad.model")).label(list(api.read(SPANISH)))
