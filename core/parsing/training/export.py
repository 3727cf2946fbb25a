"""From the trained network to the model file: two ONNX graphs with int8 weights."""

import io
import warnings
from pathlib import Path

import numpy as np
import onnx
import torch
from msgspec import to_builtins
from numpy.typing import NDArray
from onnx import helper, numpy_helper
from torch import Tensor, nn

from thetamap.core.archive import write_archive
from thetamap.core.parsing.builtin.inventory import Inventory
from thetamap.core.parsing.builtin.model import KIND, VERSION
from thetamap.core.parsing.training.network import WIDTH, ParserNetwork

_SMALLEST = 20_000
"""Fewer weights than this are not worth quantizing."""
_EMBEDDINGS = ("pieces.weight", "features.weight", "places.weight")


class _Normalized(nn.Module):
    """A network whose outputs at the given positions are log probabilities."""

    def __init__(self, network: nn.Module, positions: tuple[int, ...]) -> None:
        super().__init__()
        self.network, self.positions = network, positions

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        outputs = enumerate(self.network(*inputs))
        return tuple(x.log_softmax(-1) if i in self.positions else x for i, x in outputs)


def export(network: ParserNetwork, inventory: Inventory, path: Path) -> None:
    rows = torch.arange(5).repeat(2, 1)
    tagger = {"pieces": rows, "starts": rows[:, :4], "features": torch.ones(2, 4, 3).long()}
    linker = {"vectors": torch.ones(2, 6, WIDTH), "tokens": rows, "symbols": rows, "senses": rows}
    tables = {
        "candidates": network.tagger.candidates.weight,
        "channels": network.linker.channels.weight,
        "label_weights": network.linker.labels.weight,
        "label_biases": network.linker.labels.bias,
    }
    arrays = {name: table.detach().half().numpy() for name, table in tables.items()}
    arrays["tagger"] = _graph(_Normalized(network.tagger, (1, 2)), tagger)
    arrays["linker"] = _graph(_Normalized(network.linker, (0, 1, 2)), linker)
    write_archive(path, KIND, VERSION, to_builtins(inventory), arrays, compress=False)


def _graph(network: nn.Module, inputs: dict[str, Tensor]) -> NDArray[np.uint8]:
    axes = {name: {i: f"{name}{i}" for i in range(x.dim())} for name, x in inputs.items()}
    buffer = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):  # About LSTMs' initial states, which are zero.
        torch.onnx.export(
            network,
            tuple(x.clone() for x in inputs.values()),
            buffer,
            input_names=list(inputs),
            dynamic_axes=axes,
            opset_version=20,
            dynamo=False,
        )
    model = onnx.load_from_string(buffer.getvalue())
    _quantize(model.graph)
    return np.frombuffer(model.SerializeToString(), np.uint8)


def _quantize(graph: onnx.GraphProto) -> None:
    """Store weights as int8, with a scale for each row or column.

    Activations stay float. Their scales would depend on the other sentences of a batch, and so
    would the parses. onnxruntime widens the matrices once, and embeddings as they are looked up.
    """
    nodes = list(graph.node)
    for tensor in list(graph.initializer):
        name, weights = tensor.name, numpy_helper.to_array(tensor)
        if weights.dtype != np.float32 or weights.size < _SMALLEST:
            continue
        looked_up = name.endswith(_EMBEDDINGS)
        axis = -1 if looked_up or weights.ndim == 3 else 0
        scale = np.abs(weights).max(axis, keepdims=True).clip(1e-12) / np.float32(127)
        small, factor, wide = f"{name}.int8", f"{name}.scale", f"{name}.float"
        graph.initializer.remove(tensor)
        graph.initializer.append(
            numpy_helper.from_array((weights / scale).round().astype("i1"), small)
        )
        graph.initializer.append(numpy_helper.from_array(scale, factor))
        position, result, added = 0, name, []
        if looked_up:
            position = next(i for i, node in enumerate(nodes) if name in node.input)
            gather = nodes.pop(position)
            added = [
                helper.make_node("Gather", [t, gather.input[1]], [f"{t}.rows"])
                for t in (small, factor)
            ]
            small, factor, result = f"{small}.rows", f"{factor}.rows", gather.output[0]
        added.append(helper.make_node("Cast", [small], [wide], to=onnx.TensorProto.FLOAT))
        added.append(helper.make_node("Mul", [wide, factor], [result]))
        nodes[position:position] = added
    graph.ClearField("node")
    graph.node.extend(nodes)
