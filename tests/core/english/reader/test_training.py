from itertools import count
from types import SimpleNamespace

import numpy as np
import pytest

from thetamap.core.english.reader.reader import Reader
from thetamap.core.english.reader.training import trainer
from thetamap.core.english.training import lexicon_examples, varied_text
from thetamap.core.errors import Cancelled, ThetamapError
from thetamap.core.files import resource
from thetamap.core.formats.corpora.annotated import AnnotatedFiller, AnnotatedText, AnnotatedVerb

TEXT = "Bo ran the shop."
FILLERS = (
    AnnotatedFiller(((0, 2),), "ARG0", head=(0, 2)),
    AnnotatedFiller(((7, 15),), "ARG1", head=(11, 15)),
)
CORPUS = {
    "mine": [AnnotatedText(TEXT, (AnnotatedVerb("run", (3, 6), "run.03", fillers=FILLERS),), ())]
}
FRAMES = """<roleset id="hike.01"><alias pos="v">hike</alias><alias pos="n">hike</alias>
<example><text>Bo wants *PRO* to go hiking , too</text><rel relloc="5"/>
  <arg type="ARG0" start="0" end="0"/></example>
<example><text>Bo wants *PRO* to go hiking</text><rel relloc="5"/>
  <arg type="ARG0" start="2" end="2"/></example>
<example><text>a long hike</text><rel relloc="2"/></example>
<example src="EWT reviews"><text>We hiked</text><rel relloc="1"/></example></roleset>"""


@pytest.fixture
def quick(monkeypatch):
    """Tiny batches, and a clock on which each takes a minute."""
    pytest.importorskip("torch")
    from thetamap.core.english.reader.training import batches, fitting

    monkeypatch.setattr(batches, "_PIECES", 10)
    monkeypatch.setattr(batches, "_POOL", 10)
    monkeypatch.setattr(fitting, "_WARM_UP", 1)
    monkeypatch.setattr(fitting, "_SAVE_EVERY", 8)
    monkeypatch.setattr(fitting, "time", SimpleNamespace(monotonic=count(0, 60).__next__))


def test_a_stopped_run_carries_on_and_learns_its_corpus(quick, tmp_path, monkeypatch):
    import torch
    from safetensors.torch import save_file

    from thetamap.core.parsing.training import network

    sizes = {"word": 30522, "position": 512, "token_type": 2}
    weights = {f"embeddings.{k}_embeddings.weight": torch.randn(n, 384) for k, n in sizes.items()}
    weights |= {f"embeddings.LayerNorm.{kind}": torch.ones(384) for kind in ("weight", "bias")}
    save_file(weights, tmp_path / "model.safetensors")
    monkeypatch.setattr(network, "LAYERS", 0)
    output, done = tmp_path / "reader.model", []

    def progress(stage, share, total):
        if stage == "Training":
            done.append(share)
            if len(done) == 10:
                raise Cancelled

    no_wordnet = SimpleNamespace(all_lemma_names=lambda kind: [])
    arguments = CORPUS, no_wordnet, output, None, tmp_path, 16, progress
    with pytest.raises(Cancelled):
        trainer.train(*arguments)
    assert not output.exists()
    trainer.train(*arguments)
    assert (done[10], len(done)) == (500, 18)
    assert not list(tmp_path.glob("*.checkpoint"))
    [verb] = Reader(output).read([TEXT])[0].verbs
    assert verb.roleset == "run.03"
    assert [(each.spans, each.propbank, each.head) for each in verb.phrases] == [
        (each.spans, each.propbank, each.head) for each in FILLERS
    ]


def test_training_goes_on_from_the_shipped_reader(quick, tmp_path):
    trainer.train(CORPUS, None, tmp_path / "r.model", resource("reader.model"), minutes=2)
    before, after = (Reader(p).read([TEXT, "It is late."]) for p in (None, tmp_path / "r.model"))
    assert after[0].verbs[0].rolesets["run.03"] > before[0].verbs[0].rolesets["run.03"] + 1
    assert after[1].verbs[0].roleset == "be.01"


def test_torch_and_the_model_file_agree(quick):
    import random

    import torch

    from thetamap.core.english.reader.training import batches, examples, export

    network, inventory = export.load(resource("reader.model"))
    example = examples.anchor(AnnotatedText("Bo took it up.", (AnnotatedVerb("take", (3, 7)),)))
    arrays = batches.ReaderBatcher(inventory).batch([example], random.Random(0))
    batch = {name: torch.from_numpy(array) for name, array in arrays.items()}
    vectors, words, _ = network.eval().encoder(batch["pieces"], batch["starts"], batch["features"])
    queries = network.senses(vectors, words, torch.tensor([6]), batch["verbs"])
    chances = network.options(*queries, batch).exp().detach().numpy()[0]

    model = Reader().model
    encoding = model.encode([example.tokens])
    assert np.abs(encoding.vectors - vectors.detach().numpy()).mean() < 0.05
    encoding = encoding._replace(vectors=vectors.detach().numpy())
    [scores] = model.senses(encoding, arrays["verbs"], [model.lookup.candidates(example.words, 1)])
    assert np.allclose(np.exp(scores), chances, atol=1e-3)


def test_text_without_verbs_is_refused(quick, tmp_path):
    with pytest.raises(ThetamapError, match="no sentence with an annotated verb"):
        trainer.train({"mine": [AnnotatedText(TEXT, (), ())]}, None, tmp_path / "r.model")


def test_the_frames_examples_lose_their_traces_nouns_and_test_sentences(tmp_path):
    (tmp_path / "hike.xml").write_text(FRAMES)
    whole, traced = lexicon_examples.frame_examples(tmp_path)
    assert whole.text == "Bo wants to go hiking, too"
    assert whole.verbs == (
        AnnotatedVerb("hike", (15, 21), "hike.01", fillers=(AnnotatedFiller(((0, 2),), "ARG0"),)),
    )
    assert traced.verbs[0].fillers is None


def test_what_quotes_a_development_sentence_is_not_trained_on():
    long = "The old farmer didn't want to sell his last pony to anyone."
    held_out = varied_text.Quotations([AnnotatedText(long, ()), AnnotatedText("It rained.", ())])
    texts = ["it rained", "He said: " + long[:-11], "It rained a lot.", "The old farmer slept."]
    assert [e.text for e in held_out.removed_from(AnnotatedText(t, ()) for t in texts)] == texts[2:]


@pytest.mark.parametrize("words", [("evaluate",), ("train", "-o", "r.model")])
def test_the_commands_name_what_is_missing(command, tmp_path, monkeypatch, words):
    monkeypatch.chdir(tmp_path)
    outcome = command(words[0], "reader", "--data", tmp_path, *words[1:])
    assert outcome.status == 1
    assert "the data folder has no" in outcome.messages or "pip install" in outcome.messages
