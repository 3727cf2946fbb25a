"""From an exported graph back to a network's weights, so that training can go on from a model."""

import re

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import numpy_helper
from torch import Tensor

from thetamap.core.parsing.training.network import DISTANCE_FACTOR

_GATES = [0, 2, 3, 1]
"""Where ONNX keeps an LSTM's input, forget, cell and output gates."""


def restore(graph: NDArray[np.uint8]) -> dict[str, Tensor]:
    """The weights under their names in the network, as exact as their eight bits allow."""
    model = onnx.load_from_string(graph.tobytes()).graph
    stored = {each.name: torch.tensor(numpy_helper.to_array(each)) for each in model.initializer}
    for name in [name.removesuffix(".int8") for name in stored if name.endswith(".int8")]:
        stored[name] = stored.pop(f"{name}.int8") * stored.pop(f"{name}.scale")
    state = {
        name.removeprefix("network."): weights
        for name, weights in stored.items()
        if name.startswith("network.")
    }
    # The exporter renames what it transposes or scales, but a node's name tells its module.
    for node in model.node:
        module = re.sub(r"\b(\w+)\.\1\b", r"\1", ".".join(node.name.split("/")[2:-1]))
        names = (name.removesuffix(".int8") for name in node.input if name.startswith("onnx::"))
        own = [stored[name] for name in names if name in stored]
        if own and node.op_type.startswith("MatMul"):
            state[f"{module}.weight"] = own[0].T.contiguous()
        elif own and node.op_type == "Gather":
            state[f"{module}.distance"] = own[0] / DISTANCE_FACTOR
        elif own and node.op_type == "LSTM":
            parts = (own[0][0], own[1][0], *own[2][0].chunk(2))
            for kind, part in zip(
                ("weight_ih", "weight_hh", "bias_ih", "bias_hh"), parts, strict=True
            ):
                state[f"{module}.{kind}_l0"] = part.unflatten(0, (4, -1))[_GATES].flatten(0, 1)
    return state
