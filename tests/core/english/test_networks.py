"""What is drawn and saved is what gave the labels."""

import pytest

import thetamap.core as thetamap
from thetamap.core.diagrams.saving import save, with_plain_names
from thetamap.core.learning.bayes.network import Network
from thetamap.core.pipeline.engine import Engine
from thetamap.core.pipeline.typed_text import typed

TEXT = """Ada broke the vase with a hammer. The guests stayed in a hotel. They gave her a book.
Prices rose to ten dollars yesterday. She began to sing. He zorbled the file."""


@pytest.fixture(scope="module")
def explained():
    engine = Engine()
    return [
        (verb, engine.explain(sentence, 0, verb))
        for sentence in engine.label(list(typed(TEXT)))
        for verb in sentence.parses[0].predicates
    ]


def test_the_network_that_is_shown_gives_the_labels_and_their_probabilities(explained):
    assert len(explained) >= 6
    for verb, found in explained:
        for name, posterior in found.network.posteriors(found.evidence).items():
            node = found.network.nodes[name]
            if node.kind in ("class", "role", "propbank"):
                owner = verb if node.kind == "class" else verb.arguments[node.item]
                label = getattr(owner, "verb_class" if node.kind == "class" else node.kind)
                assert posterior[label.model or "none"] == pytest.approx(
                    label.probability, abs=1e-3
                )


def test_a_contested_class_has_reasons_heaviest_first(explained):
    verb, found = explained[0]
    assert found.rival not in (None, verb.verb_class.value)
    weights = [reason.weight for reason in found.reasons]
    assert sum(weights) > 0
    assert weights == sorted(weights, key=abs, reverse=True)


def test_the_api_gives_a_pgmpy_model_for_any_verb():
    for verb in ("give", "shatter", "zorble"):
        model = thetamap.network(verb)
        assert model.check_model()
        assert model.has_edge("Class", "ARG1 role")
    assert "give-13.1-1" in thetamap.network("give").states["Class"]


@pytest.mark.parametrize(
    ("extension", "reader"),
    [("bif", "BIFReader"), ("xmlbif", "XMLBIFReader"), ("net", "NETReader")],
)
def test_a_saved_network_loads_back_with_the_same_posteriors(tmp_path, extension, reader):
    from pgmpy import readwrite
    from pgmpy.inference import VariableElimination

    # One slot is enough, and pgmpy's readers take seconds for each.
    nodes = list(Engine().labeller("en").network("stay").nodes.values())[:6]
    save(Network("stay", nodes), tmp_path / f"stay.{extension}")
    loaded = getattr(readwrite, reader)(str(tmp_path / f"stay.{extension}")).get_model()
    ours = with_plain_names(Network("stay", nodes))
    evidence = {"ARG1_feature": ours.nodes["ARG1_feature"].states[1]}
    for name in ("Class", "ARG1_role"):
        theirs = VariableElimination(loaded).query([name], evidence, show_progress=False)
        assert dict(zip(theirs.state_names[name], theirs.values, strict=True)) == pytest.approx(
            ours.posteriors(evidence)[name], abs=1e-6
        )


@pytest.mark.parametrize(
    ("name", "start"), [("a.svg", b"<?xml"), ("a.pdf", b"%PDF"), ("a.png", b"\x89PNG")]
)
def test_the_command_draws_a_network(command, tmp_path, name, start):
    assert command("network", "break", "--text", "It broke.", "-o", tmp_path / name).status == 0
    assert (tmp_path / name).read_bytes().startswith(start)


def test_an_unknown_extension_is_refused_with_the_known_ones(command, tmp_path):
    outcome = command("network", "give", "-o", tmp_path / "give.doc")
    assert outcome.status == 1
    assert ".bif" in outcome.messages
    assert not list(tmp_path.iterdir())
