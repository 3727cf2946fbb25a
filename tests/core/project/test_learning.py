"""Projects with the real engine and the shipped models."""

import shutil
from pathlib import Path

import pytest

from thetamap.core import formats
from thetamap.core.files import resource
from thetamap.core.pipeline.engine import Engine
from thetamap.core.project import Place, Project, edits, read, save
from thetamap.core.project.relabelling import updating
from thetamap.core.project.search import simulation
from thetamap.core.records import AnnotatedSpan, Proposition, replace
from thetamap.core.settings import Settings


@pytest.fixture(scope="module")
def labelled(sentences):
    """The sixth sentence has no parse, and the seventh repeats the second."""
    bare = [
        replace(s, parses=tuple(replace(p, predicates=()) for p in s.parses)) for s in sentences
    ]
    return Engine().label([*bare, replace(bare[1], id="7", position=6)])


@pytest.fixture
def project(open_project, labelled):
    return open_project(content=labelled, engine=None)


def catch_up(project):
    while project.catch_up() is not None:
        pass


def chance_of(project, number, verb_class):
    sentence = project.sentence(number)
    choices = project.engine.choices(sentence, 0, sentence.parses[0].predicates[0], None, "class")
    return next(each.probability or 0 for each in choices if each.value == verb_class)


def test_a_correction_moves_the_verbs_other_suggestions(project, open_project, labelled, edit):
    before, row = chance_of(project, 6, "split-23.2"), project.rows(6, 7)
    edit(project, "set_label", (1, 0), "class", "split-23.2")
    taught = project.sentence(6)
    assert chance_of(project, 6, "split-23.2") > before
    assert list(project.sentences([6])) == [taught] != [labelled[6]]
    project.close()
    project = open_project(engine=None)
    catch_up(project)
    assert project.rows(6, 7) != row
    assert list(read(project.path))[6] == project.sentence(6) == taught
    project.undo()
    catch_up(project)
    assert (list(read(project.path)), project.rows(6, 7)) == (labelled, row)


def test_one_odd_use_does_not_overturn_a_common_verb_but_many_do(open_project, labelled, edit):
    copies = [replace(labelled[3], position=number) for number in range(41)]
    project = open_project("say", copies, engine=None)

    def suggestion():
        return project.sentence(40).parses[0].predicates[0].arguments[0].propbank.model

    edit(project, "set_label", (0, 0, 0), "propbank", "ARG2")
    assert suggestion() == "ARG0"
    for number in range(1, 40):
        edit(project, "set_label", (number, 0, 0), "propbank", "ARG2")
    assert suggestion() == "ARG2"


def test_decisions_outlive_relabelling_and_reparsing(project, edit, verb):
    edit(project, "set_label", (0, 0, 1), "role", "Result")
    edit(project, "remove_argument", (0, 0, 0))
    edit(project, "set_status", (1, 0), "accepted")
    edit(project, "set_label", (2, 0, 2, 1), "role", "Instrument")
    edit(project, "set_status", (3, 1), "rejected")

    def decisions():
        made = (each for sentence in project.sentences() for each in edits.decisions(sentence))
        return [(e.position, e.verb_key, e.argument_key, e.field, e.value) for e in made]

    before = decisions()
    updating.relabel(project, Settings())
    assert decisions() == before
    updating.reparse(project, Settings(threads=1))
    assert project.sentence(0).parses[0].mrs.count("x10") == 0
    assert sorted(decisions()) == sorted(before)
    updating.relabel(project, Settings())
    assert sorted(decisions()) == sorted(before)
    assert project.sentence(2).parses[0].chosen
    assert all(each.head != (0, 3) for each in verb(project, 0).arguments)


def test_selected_words_become_an_argument_that_the_model_labels(project, edit, verb):
    sentence = project.sentence(2)
    argument = edits.argument_from_words(sentence, Place(2, 0), (17, 34))
    assert (argument.span, argument.head) == ((18, 34), (25, 34))
    edit(project, "add_argument", (2, 0), argument)
    assert verb(project, 2).arguments[-1].propbank.source == "model"


def test_annotation_is_imported_beside_predictions_and_edits(project, edit, verb, tmp_path):
    path = tmp_path / "own.conll"
    rows = "The DT * - - (ARG1=Theme*", "window NN * - - *)", "broke VBD * break 01 (V=23.2*)"
    path.write_text("".join(f"d 0 {at} {row}\n" for at, row in enumerate(rows)))
    edit(project, "set_label", (1, 0, 0), "role", "Result")
    assert updating.import_annotation(project, [path]) == 2
    role = verb(project, 1).arguments[0].role
    assert (role.gold, role.user, verb(project, 6).verb_class.gold) == (
        "Theme",
        "Result",
        "split-23.2",
    )


@pytest.mark.parametrize("suffix", [".jsonl", ".csv", ".mrs", ".conll"])
def test_a_persons_labels_outlive_exporting_and_labelling_again(project, edit, tmp_path, suffix):
    edit(project, "set_label", (1, 0), "class", "split-23.2")
    edit(project, "set_label", (1, 0, 0), "role", "Result")
    formats.write(project.sentences([1]), tmp_path / f"out{suffix}")
    (again,) = Engine(Settings(threads=1)).label(list(formats.read([tmp_path / f"out{suffix}"])))
    (verb,) = again.parses[0].predicates
    assert (verb.verb_class.user, verb.arguments[0].role.user) == ("split-23.2", "Result")
    assert verb.arguments[0].propbank.source == "model"


def test_the_simulated_annotator_meets_errors_in_the_order_of_the_queue(labelled):
    def annotated(sentence, position, propbank):
        (verb,) = sentence.parses[0].predicates
        subject = AnnotatedSpan(
            (verb.arguments[0].span,), propbank or verb.arguments[0].propbank.value
        )
        proposition = Proposition(verb.lemma, verb.span, arguments=(subject,))
        return replace(sentence, position=position, annotation=(proposition,))

    def certainty(sentence):
        return sentence.parses[0].predicates[0].arguments[0].propbank.probability

    unsure, sure = sorted(labelled[:2], key=certainty)
    assert certainty(unsure) < certainty(sure)
    corpus = [annotated(sure, 0, "ARG5"), *(annotated(sure, n, None) for n in range(1, 9))]
    engine = Engine()
    result = simulation.simulate(engine.label([*corpus, annotated(unsure, 9, "ARG5")]), engine)
    assert result[:3] == (10, 10, 2)
    assert result.checkpoints[-1][:6] == (10, 1, 1, 1, 50, 50)


def test_parsing_again_keeps_a_treebank_s_reading(open_project, labelled):
    gold = replace(labelled[1].parses[0], source="profile")
    project = open_project("gold", [replace(labelled[1], parses=(gold,))], None)
    for _ in range(2):
        updating.reparse(project, Settings(threads=1))
    assert [parse.source for parse in project.sentence(0).parses] == ["builtin", "profile"]


def test_without_its_model_a_project_keeps_the_suggestions_that_it_had(labelled, edit, tmp_path):
    model = Path(shutil.copy(resource("english.model"), tmp_path))
    save(labelled, path := tmp_path / "own.thetamap", Settings(model))
    with Project.open(path) as project:
        edit(project, "set_label", (1, 0), "class", "split-23.2")
        project.refresh()
        taught = project.sentence(6)
        model.unlink()
        edit(project, "set_status", (0, 0), "accepted")
        assert project.sentence(6) == taught != labelled[6]
