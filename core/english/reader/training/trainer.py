"""Training the reader on annotated text."""

import hashlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from thetamap.core.archive import archive_kind
from thetamap.core.english.reader import model
from thetamap.core.english.reader.training.examples import anchor
from thetamap.core.errors import ThetamapError
from thetamap.core.files import resource
from thetamap.core.formats.corpora.annotated import AnnotatedText
from thetamap.core.parsing.training.trainer import encoder_file
from thetamap.core.progress import Progress, silent


def train(
    corpora: Mapping[str, Sequence[AnnotatedText]],
    wordnet: Any,
    output: Path,
    start: Path | None = None,
    encoder: Path | None = None,
    minutes: float = 100,
    progress: Progress = silent,
) -> int:
    """Write a model for `Reader`, and return the number of sentences that it learned from.

    `start` is a parser, whose encoder gets new heads, or a reader, which goes on learning. New
    heads need `wordnet`, nltk's reader, and the pretrained `encoder`, which reads the glosses. A
    run that is stopped leaves a checkpoint beside `output`, from which the same call carries on.
    """
    from thetamap.core.english.reader.training import export, starting
    from thetamap.core.english.reader.training.compiling import compile_inventory
    from thetamap.core.english.reader.training.fitting import ReaderTrainer

    sources = {name: list(filter(None, map(anchor, each))) for name, each in corpora.items()}
    examples = [example for each in sources.values() for example in each]
    if not any(example.verbs for example in examples):
        raise ThetamapError("no sentence with an annotated verb to train on")
    start = start or resource("parser.model")
    if archive_kind(start) == model.KIND:
        network, inventory = export.load(start)
    else:
        words, weights = starting.read_parser(start)
        pretrained = encoder_file(encoder, "model.safetensors")
        progress("Compiling the options", 0, None)
        inventory, rows = compile_inventory(examples, words, wordnet)
        glosses = starting.embed_glosses(rows, pretrained, words.tokenizer, progress)
        network = starting.new_network(inventory, weights, rows, glosses)
    # The name keeps a run from carrying on from one with other data or another schedule.
    run = hashlib.sha256(start.read_bytes() + repr((inventory, len(examples), minutes)).encode())
    checkpoint = output.with_name(f"{output.name}.{run.hexdigest()[:8]}.checkpoint")
    ReaderTrainer(network, inventory, checkpoint).fit(sources, minutes, progress)
    export.export(network, inventory, output)
    checkpoint.unlink()
    return len(examples)
