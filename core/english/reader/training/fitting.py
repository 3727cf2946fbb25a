"""The training loop. It saves its state now and then, and carries on from there."""

import random
import time
from collections.abc import Mapping, Sequence
from itertools import islice
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from thetamap.core.english.reader.inventory import CLASS, KINDS, ROLESET, ReaderInventory
from thetamap.core.english.reader.training.batches import ReaderArrays, ReaderBatcher
from thetamap.core.english.reader.training.examples import Example
from thetamap.core.english.reader.training.network import ReaderNetwork
from thetamap.core.parsing.training.batches import IGNORED
from thetamap.core.parsing.training.learner import NetworkTrainer
from thetamap.core.parsing.training.network import NEVER
from thetamap.core.progress import Progress

REPEATS = {
    "ewt": 3.5,
    "wsj": 0.75,
    "frames": 1.7,
    "semcor": 2,
    "wordnet": 2,
    "verbnet": 4,
    "pmb": 5,
}
"""How often each source comes round, relative to the others."""
_RATES = 2.5e-4, 1.8e-3
_PRETRAINED = ("encoder.layers", "encoder.context", "encoder.merge")
_FROZEN = ("norm", "features", "inject", "layers.0", "layers.1")
"""These stay as the parser has them, which saves a fifth of the time."""
_WARM_UP, _DECAY_SHARE, _SAVE_EVERY = 100, 0.7, 200
_SCALE = 500
_WEIGHTS = {"verbs": 1.5, "senses": 3.0, "tags": 0.6, "roles": 0.4, "heads": 0.4, "filled": 0.6}


def losses(network: ReaderNetwork, arrays: ReaderArrays) -> dict[str, Tensor]:
    """The summed loss of each kind of decision."""
    batch = {name: torch.from_numpy(array) for name, array in arrays.items()}
    vectors, words, odds = network.encoder(batch["pieces"], batch["starts"], batch["features"])
    found = {"verbs": _binary(odds, batch["is_verb"])}
    if "verbs" not in batch:
        return found
    lengths = (batch["starts"] > 0).sum(1) + 1
    options = network.options(*network.senses(vectors, words, lengths, batch["verbs"]), batch)
    right = torch.stack([batch["right"] & (batch["kinds"] == kind) for kind in KINDS], 1)
    found["senses"] = _among(options.unsqueeze(1), right, batch["weights"])

    wanted = (batch["tags"] != IGNORED).any(1) | batch["roles"].flatten(1).any(1)
    if wanted.any():
        hints = torch.cat([_hints(options, batch, kind) for kind in (ROLESET, CLASS)], 1)
        tags, roles, heads = network.arguments(
            vectors, lengths, batch["verbs"][wanted], hints[wanted]
        )
        size = batch["tags"].shape[1]
        tags, roles, heads = tags[:, :size].log_softmax(-1), roles[:, :size], heads[:, :size]
        answers = batch["tags"][wanted].flatten()
        found["tags"] = functional.nll_loss(tags.flatten(0, 1), answers, reduction="sum")
        found["filled"] = -(tags[..., 1:].logsumexp(-1) * batch["filled"][wanted]).sum()
        weights = batch["role_weights"][wanted]
        found["roles"] = _among(roles.log_softmax(-1), batch["roles"][wanted], weights)
        found["heads"] = _binary(heads, batch["heads"][wanted])
    return found


def _binary(odds: Tensor, answers: Tensor) -> Tensor:
    known = answers != IGNORED
    return functional.binary_cross_entropy_with_logits(
        odds[known], answers[known].float(), reduction="sum"
    )


def _among(log_probabilities: Tensor, allowed: Tensor, weights: Tensor) -> Tensor:
    """The loss of the answer's being any of those allowed."""
    mass = torch.where(allowed, log_probabilities, NEVER).logsumexp(-1)
    return -(mass * weights * allowed.any(-1)).sum()


def _hints(options: Tensor, batch: dict[str, Tensor], kind: int) -> Tensor:
    """Those of the best option that is allowed. Some are withheld, as for an unknown verb."""
    scores = options.detach() + 100 * batch["right"]
    best = scores.masked_fill(batch["kinds"] != kind, NEVER).argmax(1)
    return batch["hints"][torch.arange(len(best)), best] * (torch.rand(len(best), 1) > 0.1)


class ReaderTrainer(NetworkTrainer):
    def __init__(
        self, network: ReaderNetwork, inventory: ReaderInventory, checkpoint: Path
    ) -> None:
        for name, parameter in network.encoder.named_parameters():
            if name.startswith(_FROZEN):
                parameter.requires_grad_(False)
        super().__init__(network, _PRETRAINED, _RATES, checkpoint)
        self.network = network
        self._batcher = ReaderBatcher(inventory)

    def fit(
        self, sources: Mapping[str, Sequence[Example]], minutes: float, progress: Progress
    ) -> None:
        """The rate falls with the clock, so the run ends on time whatever the machine's speed."""
        self.network.train()
        clock = time.monotonic()
        for examples in islice(self._batcher.plan(sources, REPEATS), self.step, None):
            if self.done >= 1:
                break
            progress("Training", int(self.done * 1000), 1000)
            self.step += 1
            arrays = self._batcher.batch(examples, random.Random(self.step))
            found = losses(self.network, arrays)
            loss = torch.stack([_WEIGHTS[name] * each for name, each in found.items()]).sum()
            self.update(loss / _SCALE, min(self.step / _WARM_UP, 1, (1 - self.done) / _DECAY_SHARE))
            before, clock = clock, time.monotonic()
            self.done += (clock - before) / (60 * minutes)
            if self.step % _SAVE_EVERY == 0 or self.done >= 1:
                self.save()
        self.network.eval()
