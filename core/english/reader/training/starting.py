"""The network that training starts from."""

from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np
import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from thetamap.core.archive import read_archive
from thetamap.core.english.reader.inventory import ReaderInventory
from thetamap.core.english.reader.training.compiling import CandidateRow
from thetamap.core.english.reader.training.network import Options, ReaderEncoder, ReaderNetwork
from thetamap.core.parsing.builtin import inventory as parsing
from thetamap.core.parsing.builtin import model as parser
from thetamap.core.parsing.training.network import WIDTH, TokenEncoder
from thetamap.core.parsing.training.restoring import restore
from thetamap.core.progress import Progress

_GLOSS_PIECES, _GLOSS_BATCH = 28, 64


def read_parser(path: Path) -> tuple[parsing.Inventory, dict[str, Tensor]]:
    """A parser model's inventory, and its tagger's weights."""
    with read_archive(path, parser.KIND, parser.VERSION) as (data, arrays):
        return msgspec.convert(data, parsing.Inventory), restore(arrays["tagger"])


def new_network(
    inventory: ReaderInventory,
    weights: dict[str, Tensor],
    rows: Sequence[CandidateRow],
    glosses: Tensor,
) -> ReaderNetwork:
    """New heads on the encoder that has the `weights`."""
    torch.manual_seed(0)
    groups = parsing.numbered(sorted({row.group for row in rows}))
    options = Options(glosses, torch.tensor([groups[row.group] for row in rows]))
    encoder = ReaderEncoder.sized_for(weights)
    encoder.load_state_dict(weights, strict=False)  # The parser's heads are left behind.
    return ReaderNetwork(inventory, encoder, options)


def embed_glosses(
    rows: Sequence[CandidateRow], pretrained: Path, tokenizer: str, progress: Progress
) -> Tensor:
    """Each row's mean gloss, as the sentence encoder with the `pretrained` weights sees it."""
    weights = load_file(pretrained)
    encoder = TokenEncoder(1, len(weights["embeddings.word_embeddings.weight"]))
    encoder.load_pretrained(weights)
    encoder.requires_grad_(False)
    splitter = Tokenizer.from_str(tokenizer).compile()
    split = {
        gloss: [
            101,
            *list(splitter.encode(gloss, add_special_tokens=False).ids)[:_GLOSS_PIECES],
            102,
        ]
        for row in rows
        for gloss in row.glosses
    }
    glosses = sorted(split, key=lambda gloss: len(split[gloss]))
    means = []
    for start in range(0, len(glosses), _GLOSS_BATCH):
        progress("Reading the glosses", start, len(glosses))
        batch = [np.array(split[gloss]) for gloss in glosses[start : start + _GLOSS_BATCH]]
        pieces = torch.from_numpy(parsing.padded(batch))
        means.append((encoder.transform(pieces) * (pieces > 0).unsqueeze(2)).sum(1))
    vectors = functional.normalize(torch.cat(means))
    vectors = functional.normalize(vectors - vectors.mean(0))
    number = parsing.numbered(glosses)
    summed = [vectors[[number[gloss] for gloss in row.glosses]].sum(0) for row in rows]
    return functional.normalize(torch.stack(summed).view(-1, WIDTH)) * 4
