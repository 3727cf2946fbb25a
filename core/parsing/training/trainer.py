"""Training the built-in parser on treebanked profiles."""

import hashlib
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from thetamap.core import formats
from thetamap.core.errors import InputError, ThetamapError
from thetamap.core.files import open_text
from thetamap.core.graph import read_mrs
from thetamap.core.parsing.training.anchoring import AnchoredParse, anchor
from thetamap.core.parsing.training.compiling import compile_inventory, read_irregular, read_roles
from thetamap.core.progress import Progress, silent
from thetamap.core.tokens import tokenize

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
HELD_OUT = ("wsj19", "wsj20", "ws213", "ws214", "jhk", "jhu", "vm32", "ecpr", "petet")
"""The profile for tuning, and the usual test profiles."""
STEPS = 11000
_HARDEST = "ws"
"""How the names of Redwoods' newspaper and Wikipedia profiles start."""
_LONGEST = 100
_EXTRA = ("torch", "onnx", "safetensors", "huggingface_hub")


def train(
    corpora: Sequence[Path],
    semi: Path,
    wordnet: Path,
    output: Path,
    encoder: Path | None = None,
    steps: int = STEPS,
    progress: Progress = silent,
) -> int:
    """Write a model for `BuiltinParser`, and return the number of sentences that it learned from.

    Without `encoder`, a folder with the files of `ENCODER`, those are downloaded. A run that is
    stopped leaves a checkpoint beside `output`, from which the same call carries on.
    """
    check_ready("the parser", output)
    from thetamap.core.parsing.training.export import export
    from thetamap.core.parsing.training.fitting import Trainer

    roles, irregular = read_roles(semi), read_irregular(wordnet)
    weights = encoder_file(encoder, "model.safetensors")
    with open_text(encoder_file(encoder, "tokenizer.json")) as stream:
        tokenizer = stream.read()
    examples, halved = read_examples(corpora, progress)
    progress("Compiling the dictionary", 0, None)
    inventory = compile_inventory(examples, roles, irregular, tokenizer)
    # The name keeps a run from carrying on from one with other data or another schedule.
    run = hashlib.sha256(repr((inventory, len(examples), steps)).encode()).hexdigest()[:8]
    checkpoint = output.with_name(f"{output.name}.{run}.checkpoint")
    trainer = Trainer(inventory, weights, checkpoint)
    trainer.fit(examples, halved, steps, progress)
    export(trainer.network, inventory, output)
    checkpoint.unlink()
    return len(examples)


def check_ready(what: str, output: Path) -> None:
    """Refuse at once a long training that could not end well."""
    if not all(map(find_spec, _EXTRA)):
        raise ThetamapError(f'training {what} needs: pip install "thetamap[train-parser]"')
    if not output.parent.is_dir():
        raise InputError("cannot write: no such folder", output)


def read_examples(
    corpora: Sequence[Path], progress: Progress = silent
) -> tuple[list[AnchoredParse], list[bool]]:
    """The usable sentences, and whether each is shown in every second pass only.

    That is so for all but newspaper and Wikipedia text, the hardest genres.
    """
    examples: list[AnchoredParse] = []
    halved = []
    for sentence in formats.read(corpora):
        profile = sentence.document.rpartition("/")[2]
        if profile in HELD_OUT or not sentence.parses or not sentence.parses[0].mrs:
            continue
        progress("Reading", len(examples), None)
        tokens = tokenize(sentence.text)
        try:
            graph = read_mrs(sentence.parses[0].mrs)
        except InputError:
            continue
        if len(tokens) <= _LONGEST and (example := anchor(graph, tokens)):
            examples.append(example)
            halved.append(not profile.startswith(_HARDEST))
    if not examples:
        raise ThetamapError(
            f"no sentence with text and an MRS to train on (held out: {', '.join(HELD_OUT)})"
        )
    return examples, halved


def encoder_file(folder: Path | None, name: str) -> Path:
    if folder:
        if not (folder / name).is_file():
            raise InputError(f"the encoder's folder has no {name}", folder)
        return folder / name
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(ENCODER, name))
    except OSError as error:
        cause = str(error).partition("\n")[0]
        raise ThetamapError(f"cannot download {ENCODER}: {cause}") from None
