"""The training loop. It saves its state now and then, and carries on from there."""

import random
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from thetamap.core.parsing.builtin.inventory import LINKS, Inventory
from thetamap.core.parsing.training.anchoring import AnchoredParse
from thetamap.core.parsing.training.batches import IGNORED, BatchArrays, Batcher
from thetamap.core.parsing.training.learner import MOMENTS, NetworkTrainer
from thetamap.core.parsing.training.network import EncoderLayer, ParserNetwork
from thetamap.core.progress import Progress

_RATES = 3.5e-4, 2e-3
_PRETRAINED = ("tagger.layers", "tagger.norm", "tagger.inject")
_WARM_UP, _DECAY_SHARE, _SAVE_EVERY = 120, 0.75, 100
# At these steps each layer's feed-forward part is cut to this width, for speed.
_PRUNING = {100: 1344, 200: 1152, 300: 1024}


def losses(network: ParserNetwork, arrays: BatchArrays) -> dict[str, tuple[Tensor, Tensor]]:
    """For each kind of decision, the scores and the right answers."""
    batch = {name: torch.from_numpy(array) for name, array in arrays.items()}
    tagger, linker = network.tagger, network.linker
    vectors, lexical, phrasal, queries = tagger(batch["pieces"], batch["starts"], batch["features"])
    pointers, sorts, binders, sources, targets = linker(
        vectors, batch["tokens"], batch["symbols"], batch["senses"]
    )
    named = batch["choices"] != IGNORED
    rivals = batch["candidates"][named]
    senses = (tagger.candidates(rivals).sum(2) * queries[named].unsqueeze(1)).sum(2)
    sentence, link, row = (batch["labels"] != IGNORED).nonzero(as_tuple=True)
    target = batch["pointers"][sentence, link, row]
    ends = sources[sentence, row] + targets[sentence, target] + linker.channels(link)
    return {
        "lexical": (lexical, batch["lexical"]),
        "phrasal": (phrasal, batch["phrasal"]),
        "senses": (senses.masked_fill(rivals[..., 1] == 0, -1e4), batch["choices"][named]),
        "links": (pointers[:, :LINKS], batch["pointers"][:, :LINKS]),
        "spans": (pointers[:, LINKS:], batch["pointers"][:, LINKS:]),
        "sorts": (sorts, batch["sorts"]),
        "binders": (binders, batch["binders"]),
        "labels": (linker.labels(ends.relu()), batch["labels"][sentence, link, row]),
    }


class Trainer(NetworkTrainer):
    def __init__(self, inventory: Inventory, pretrained: Path, checkpoint: Path) -> None:
        torch.manual_seed(0)
        weights = load_file(pretrained)
        self.network = ParserNetwork(inventory, len(weights["embeddings.word_embeddings.weight"]))
        self.network.tagger.load_pretrained(weights)
        self._batcher = Batcher(inventory)
        super().__init__(self.network, _PRETRAINED, _RATES, checkpoint)

    def fit(
        self,
        examples: Sequence[AnchoredParse],
        halved: Sequence[bool],
        steps: int,
        progress: Progress,
    ) -> None:
        for chosen in islice(self._batcher.plan(examples, halved), self.step, steps):
            progress("Training", self.step, steps)
            self.step += 1
            arrays = self._batcher.batch([examples[i] for i in chosen], random.Random(self.step))
            decay = (steps - self.step + 1) / (_DECAY_SHARE * steps)
            self._update(arrays, min(self.step / _WARM_UP, 1, decay))
            if self.step in _PRUNING:
                self._prune(_PRUNING[self.step])
            if self.step % _SAVE_EVERY == 0 or self.step == steps:
                self.save()

    def _update(self, arrays: BatchArrays, pace: float) -> None:
        total = torch.zeros(())
        for scores, answers in losses(self.network, arrays).values():
            flat = scores.flatten(0, -2)
            total = total + functional.cross_entropy(flat, answers.flatten(), reduction="sum")
        self.update(total / arrays["pieces"].size, pace)

    def _prune(self, width: int) -> None:
        """Keep the units whose loss would hurt most, going by Adam's estimate of curvature."""
        for n, layer in enumerate(self.network.tagger.layers):
            prefix = f"tagger.layers.{n}"
            curvature = self._moments[f"{prefix}.contract.weight"]["exp_avg_sq"]
            kept = (layer.contract.weight.detach() ** 2 * curvature).sum(0).topk(width).indices
            _keep_units(layer, kept)
            for name, axis in (("expand.weight", 0), ("expand.bias", 0), ("contract.weight", 1)):
                moments = self._moments[f"{prefix}.{name}"]
                for kind in MOMENTS[:2]:
                    moments[kind] = moments[kind].index_select(axis, kept)
        self._optimizer = self._new_optimizer()

    def _load(self, state: dict[str, Tensor]) -> None:
        for layer in self.network.tagger.layers:
            _keep_units(layer, torch.arange(len(state["tagger.layers.0.expand.bias"])))
        self.network.load_state_dict(state)


def _keep_units(layer: EncoderLayer, kept: Tensor) -> None:
    layer.expand.weight = nn.Parameter(layer.expand.weight.detach()[kept])
    layer.expand.bias = nn.Parameter(layer.expand.bias.detach()[kept])
    layer.contract.weight = nn.Parameter(layer.contract.weight.detach()[:, kept].contiguous())
