import pytest

from thetamap import sample_data
from thetamap.core import formats
from thetamap.core.errors import Cancelled
from thetamap.core.files import resource
from thetamap.core.graph import read_mrs
from thetamap.core.parsing.builtin.model import ParserModel
from thetamap.core.parsing.builtin.nodes import write_mrs
from thetamap.core.parsing.builtin.parser import BuiltinParser
from thetamap.core.parsing.evaluation import evaluate, treebanked
from thetamap.core.parsing.training import trainer
from thetamap.core.parsing.training.anchoring import anchor
from thetamap.core.records import Parse, Sentence, replace
from thetamap.core.tokens import tokenize


class Oracle:
    """A parser that makes every choice as training would have it."""

    def __init__(self, gold):
        self._graphs = {each.id: read_mrs(each.parses[0].mrs) for each in gold}

    def parse(self, sentences, readings):
        return [replace(each, parses=(Parse("oracle", mrs=self._mrs(each)),)) for each in sentences]

    def _mrs(self, sentence):
        tokens = tokenize(sentence.text)
        return write_mrs(anchor(self._graphs[sentence.id], tokens).analysis, tokens)


def test_anchoring_on_tokens_loses_next_to_nothing(data):
    gold = treebanked(data / "redwoods" / "mrs")
    assert evaluate(Oracle(gold), gold).f1 > 99


def test_test_profiles_are_never_trained_on(tmp_path):
    for name in ("wsj20", "wsj19", "wsj02"):
        sentence = replace(next(formats.read(sample_data.PATHS[:1])), document=f"gold/{name}")
        formats.write([sentence], tmp_path / f"{name}.jsonl")
    assert len(trainer.read_examples([tmp_path])[0]) == 1


def test_a_stopped_run_carries_on_and_gives_a_model_that_parses(tmp_path, monkeypatch):
    torch = pytest.importorskip("torch")
    from safetensors.torch import save_file

    from thetamap.core.parsing.training import fitting, network

    words = {"word": 30522, "position": 512, "token_type": 2}
    weights = {f"embeddings.{k}_embeddings.weight": torch.randn(n, 384) for k, n in words.items()}
    weights |= {f"embeddings.LayerNorm.{kind}": torch.ones(384) for kind in ("weight", "bias")}
    for name in "query", "key", "value":
        start = f"encoder.layer.0.attention.self.{name}"
        weights |= {f"{start}.weight": torch.eye(384), f"{start}.bias": torch.zeros(384)}
    save_file(weights, tmp_path / "model.safetensors")
    tokenizer = ParserModel(resource("parser.model")).inventory.tokenizer
    (tmp_path / "tokenizer.json").write_text(tokenizer, "utf-8")
    monkeypatch.setattr(network, "LAYERS", 1)
    monkeypatch.setattr(network, "_PRETRAINED", {})
    monkeypatch.setattr(fitting, "_PRUNING", {1: 64})
    monkeypatch.setattr(fitting, "_SAVE_EVERY", 2)
    output, steps = tmp_path / "parser.model", []

    def progress(stage, done, total):
        if stage == "Training":
            steps.append(done)
            if len(steps) == 3:
                raise Cancelled

    for name in "erg.smi", "hierarchy.smi", "abstract.smi", "noun.exc", "adj.exc":
        (tmp_path / name).touch()
    (tmp_path / "surface.smi").write_text("  _break_v_cause : ARG0 e, ARG1 i, ARG2 p.\n")
    (tmp_path / "verb.exc").write_text("broke break\n")
    inputs = sample_data.PATHS[:1], tmp_path, tmp_path
    with pytest.raises(Cancelled):
        trainer.train(*inputs, output, tmp_path, 4, progress)
    assert not output.exists()
    trainer.train(*inputs, output, tmp_path, 4, progress)
    assert steps == [0, 1, 2, 2, 3]
    assert not list(tmp_path.glob("*.checkpoint"))
    [sentence] = BuiltinParser(output).parse([Sentence("1", "The dog broke the window.")], 2)
    assert read_mrs(sentence.parses[0].mrs).eps
