"""How far a person's decisions reach: in the project, and in a model trained on it."""

import pytest

import thetamap.core as thetamap
from thetamap import sample_data
from thetamap.core.project import Place, Project, edits

WAGON = (
    "The wagon was loaded with hay. She loaded the boxes into the van. "
    "The truck was loaded with bricks."
)
SPANISH = sample_data.PATHS[1]


def labels(sentence):
    verbs = sentence.parses[0].predicates
    return [(a.propbank.value, a.role.value) for verb in verbs for a in verb.arguments]


def decide(path, *steps):
    with Project.open(path) as project:
        for name, place, *arguments in steps:
            place = Place(*place)
            project.apply(getattr(edits, name)(project.sentence(place.sentence), place, *arguments))
        while project.catch_up() is not None:
            pass


@pytest.mark.parametrize("accepted", [False, True])
def test_a_role_correction_reaches_only_uses_with_the_same_slots(command, tmp_path, accepted):
    path, model = tmp_path / "p.thetamap", tmp_path / "p.model"
    command("label", "--text", WAGON, "-o", path)
    before = list(map(labels, thetamap.read(path)))
    assert before[0][0] == before[2][0] == ("ARG2", "Theme")
    decide(path, ("set_label", (0, 0, 0), "role", "Destination"))
    if accepted:
        decide(path, ("set_status", (0, 0), "accepted"))
    assert command("train", path, "-o", model).status == 0
    for sentences in thetamap.read(path), thetamap.label_text(WAGON, model=model):
        wagon, boxes, truck = map(labels, sentences)
        assert wagon[0] == truck[0] == ("ARG1", "Destination")
        assert boxes == before[1]


@pytest.mark.parametrize(
    ("source", "kind"), [(sample_data.PATHS[0], "english"), (SPANISH, "ancora")]
)
def test_accepting_the_models_own_labels_changes_no_prediction(command, tmp_path, source, kind):
    path, model = tmp_path / "p.thetamap", tmp_path / "p.model"
    command("label", source, "-o", path)
    with Project.open(path) as project:
        shown = enumerate(project.sentences())
        for step in [edits.set_status(each, Place(at), "accepted") for at, each in shown]:
            project.apply(step)
    outcome = command("train", kind, path, "-o", model)
    assert "added to the shipped model" in outcome.output
    for ours, shipped in zip(
        thetamap.label_files(source, model=model), thetamap.label_files(source), strict=True
    ):
        pairs = zip(ours.parses[0].predicates, shipped.parses[0].predicates, strict=True)
        assert all((a.verb_class, a.arguments) == (b.verb_class, b.arguments) for a, b in pairs)


@pytest.mark.parametrize("suffix", [".thetamap", ".jsonl", ".conllu"])
def test_spanish_corrections_are_added_to_the_shipped_model(command, tmp_path, suffix):
    path, model = tmp_path / "p.thetamap", tmp_path / "p.model"
    command("label", SPANISH, "-o", path)
    before = list(map(labels, thetamap.read(path)))
    assert before[0][0] != ("ARG0", "src")
    decide(path, ("set_label", (0, 0, 0), "role", "src"), ("set_label", (0, 0), "class", "D31"))
    source = path.with_suffix(suffix)
    if source != path:
        command("export", path, "-o", source)
    assert command("train", "ancora", source, "-o", model).status == 0
    first, *rest = thetamap.label_files(SPANISH, model=model)
    assert labels(first) == [("ARG0", "src"), *before[0][1:]]
    assert first.parses[0].predicates[0].verb_class.value == "D31"
    assert list(map(labels, rest)) == before[1:]

    alone = "train", "ancora", source, "-o", tmp_path / "b.model", "--learner", "memory"
    assert "--from-scratch" in command(*alone).messages
    assert command(*alone, "--from-scratch").status == 0
