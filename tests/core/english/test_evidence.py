"""Labelling, refreshing, explaining and the ranking of choices see the same evidence."""

import pytest

import thetamap.core as thetamap
from thetamap.core.pipeline.engine import Engine
from thetamap.core.project import Place, Project, edits

ROWS = "The - *", "window - *", "broke break (V=hurt-40.8.3-1-1*)"


@pytest.mark.parametrize("given", [True, False])
def test_a_given_class_stays_given_in_the_project(command, tmp_path, given):
    source, path = tmp_path / "a.conll", tmp_path / "a.thetamap"
    rows = enumerate(map(str.split, ROWS))
    source.write_text("".join(f"d 0 {at} {w} - * {v} - {c}\n" for at, (w, v, c) in rows))
    command("label", source, "-o", path, *["--class-given"] * given)
    (labelled,) = thetamap.read(path)
    (verb,) = labelled.parses[0].predicates
    assert verb.verb_class.model == ("hurt-40.8.3-1-1" if given else "break-45.1")

    engine = Engine()  # As the window has it, without the setting.
    role = verb.arguments[0].role
    explanation = engine.explain(labelled, 0, verb)
    posteriors = explanation.network.posteriors(explanation.evidence)
    assert posteriors["Class"][verb.verb_class.model] == pytest.approx(
        verb.verb_class.probability, abs=1e-3
    )
    assert posteriors["ARG1 role"][role.model] == pytest.approx(role.probability, abs=1e-3)
    assert engine.refresh(labelled) == labelled
    with Project.open(path) as project:
        project.apply(edits.comment(labelled, Place(0, 0), "Is it hurt?"))
        assert project.sentence(0).parses[0].predicates[0].arguments == verb.arguments
