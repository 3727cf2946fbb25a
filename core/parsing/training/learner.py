"""AdamW for a pretrained encoder with new heads, and the checkpoint that a run carries on from."""

from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from thetamap.core.files import replacing

MOMENTS = ("exp_avg", "exp_avg_sq", "step")


class NetworkTrainer:
    """Parameters whose names begin as in `pretrained` learn at the first of the two `rates`."""

    def __init__(
        self,
        network: nn.Module,
        pretrained: tuple[str, ...],
        rates: tuple[float, float],
        checkpoint: Path,
    ) -> None:
        self.step = 0
        self.done = 0.0
        """The share of the run that is behind it."""
        self.loss = 0.0
        self._network, self._pretrained, self._rates = network, pretrained, rates
        self._checkpoint = checkpoint
        self._moments: dict[str, dict[str, Tensor]] = {}
        if checkpoint.exists():
            self._resume()
        self._optimizer = self._new_optimizer()
        torch.set_flush_denormal(True)

    def update(self, loss: Tensor, pace: float) -> None:
        """Take a step, at the share `pace` of the full rates."""
        loss.backward()
        nn.utils.clip_grad_norm_(self._network.parameters(), 2.0, foreach=True)
        for group, rate in zip(self._optimizer.param_groups, self._rates, strict=True):
            group["lr"] = rate * pace
        self._optimizer.step()
        self._optimizer.zero_grad()
        self.loss += (loss.item() - self.loss) * 0.02

    def save(self) -> None:
        state = self._network.state_dict()
        state |= {"step": torch.tensor(self.step), "done": torch.tensor(self.done)}
        for name, moments in self._moments.items():
            state |= {f"{name}:{kind}": moments[kind] for kind in MOMENTS if moments}
        with replacing(self._checkpoint) as scratch:
            save_file(state, scratch)

    def _new_optimizer(self) -> torch.optim.AdamW:
        named = {name: p for name, p in self._network.named_parameters() if p.requires_grad}
        groups = [
            {"params": [p for n, p in named.items() if n.startswith(self._pretrained) == wanted]}
            for wanted in (True, False)
        ]
        optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.02, fused=True)
        for name, parameter in named.items():
            # Shared with the optimizer, which fills and updates them in place.
            optimizer.state[parameter] = self._moments.setdefault(name, {})
        return optimizer

    def _resume(self) -> None:
        state = load_file(self._checkpoint)
        self.step, self.done = int(state.pop("step")), float(state.pop("done", 0))
        for key in [key for key in state if ":" in key]:
            name, _, kind = key.partition(":")
            self._moments.setdefault(name, {})[kind] = state.pop(key).clone()
        self._load(state)

    def _load(self, state: dict[str, Tensor]) -> None:
        self._network.load_state_dict(state)
