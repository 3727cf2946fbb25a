"""From a torch module to an ONNX graph with small weights."""

import io
import warnings

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import helper, numpy_helper
from torch import Tensor, nn

_SMALLEST = 20_000
"""Fewer weights than this are not worth quantizing."""
_EMBEDDINGS = ("pieces.weight", "features.weight", "places.weight")
_CONSTANTS = {"last": np.array([-1]), "largest": np.float32(127), "one": np.float32(1)}
_CONSTANTS |= {"zero": np.uint8(128), "tiny": np.float32(1e-12)}


class _Normalized(nn.Module):
    """A network whose outputs at the given positions are log probabilities."""

    def __init__(self, network: nn.Module, positions: tuple[int, ...]) -> None:
        super().__init__()
        self.network, self.positions = network, positions

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        outputs = enumerate(self.network(*inputs))
        return tuple(x.log_softmax(-1) if i in self.positions else x for i, x in outputs)


def export_graph(
    network: nn.Module,
    inputs: dict[str, Tensor],
    normalized: tuple[int, ...] = (),
    integer: bool = False,
) -> NDArray[np.uint8]:
    """The outputs at the positions `normalized` become log probabilities.

    With `integer`, the encoder's layers multiply integers, which is faster and less exact.
    """
    axes = {name: {i: f"{name}{i}" for i in range(x.dim())} for name, x in inputs.items()}
    buffer = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):  # About LSTMs' initial states, which are zero.
        torch.onnx.export(
            _Normalized(network, normalized).eval(),
            tuple(x.clone() for x in inputs.values()),
            buffer,
            input_names=list(inputs),
            dynamic_axes=axes,
            opset_version=20,
            dynamo=False,
        )
    model = onnx.load_from_string(buffer.getvalue())
    if integer:
        model.opset_import.append(helper.make_opsetid("com.microsoft", 1))
        for name, value in _CONSTANTS.items():
            model.graph.initializer.append(numpy_helper.from_array(np.asarray(value), name))
    _quantize(model.graph, integer)
    return np.frombuffer(model.SerializeToString(), np.uint8)


def _quantize(graph: onnx.GraphProto, integer: bool) -> None:
    """Store weights as int8, with a scale for each row or column.

    onnxruntime widens the matrices once, and embeddings as they are looked up.
    """
    nodes = list(graph.node)
    for tensor in list(graph.initializer):
        name, weights = tensor.name, numpy_helper.to_array(tensor)
        if weights.dtype != np.float32 or weights.size < _SMALLEST:
            continue
        users = [node for node in nodes if name in node.input]
        looked_up = name.endswith(_EMBEDDINGS)
        multiplied = integer and users[0].op_type == "MatMul" and "/layers." in users[0].name
        # Without VNNI, two products of a weight and a byte are summed in 16 bits: 2 × 64 × 255.
        largest = np.float32(64 if multiplied else 127)
        axis = -1 if looked_up or weights.ndim == 3 else 0
        scale = np.abs(weights).max(axis, keepdims=True).clip(1e-12) / largest
        small = (weights / scale).round().astype("i1")
        graph.initializer.remove(tensor)
        graph.initializer.append(numpy_helper.from_array(small, f"{name}.int8"))
        scale = scale[0] if multiplied else scale
        graph.initializer.append(numpy_helper.from_array(scale, f"{name}.scale"))
        if looked_up or multiplied:
            for node in users:
                at = nodes.index(node)
                nodes[at : at + 1] = _looking_up(node) if looked_up else _multiplying(node)
        else:
            nodes[:0] = _widening(name)
    graph.ClearField("node")
    graph.node.extend(nodes)


def _widening(name: str) -> list[onnx.NodeProto]:
    return [
        helper.make_node("Cast", [f"{name}.int8"], [f"{name}.float"], to=onnx.TensorProto.FLOAT),
        helper.make_node("Mul", [f"{name}.float", f"{name}.scale"], [name]),
    ]


def _looking_up(gather: onnx.NodeProto) -> list[onnx.NodeProto]:
    (table, rows), [result] = gather.input, gather.output
    parts = [
        helper.make_node("Gather", [f"{table}.{part}", rows], [f"{result}.{part}"])
        for part in ("int8", "scale")
    ]
    return parts + _widening(result)


def _multiplying(product: onnx.NodeProto) -> list[onnx.NodeProto]:
    """Each piece has a scale of its own. One for the batch would tie a sentence to the others."""
    (x, weights), [result] = product.input, product.output
    size, most, safe, scale, scaled, small, unscaled = (f"{result}.{n}" for n in range(7))
    operands = [small, f"{weights}.int8", "one", f"{weights}.scale", "zero"]
    return [
        helper.make_node("Abs", [x], [size]),
        helper.make_node("ReduceMax", [size, "last"], [most]),
        helper.make_node("Max", [most, "tiny"], [safe]),
        helper.make_node("Div", [safe, "largest"], [scale]),
        helper.make_node("Div", [x, scale], [scaled]),
        helper.make_node("QuantizeLinear", [scaled, "one", "zero"], [small]),
        helper.make_node(
            "MatMulIntegerToFloat", operands, [unscaled], product.name, domain="com.microsoft"
        ),
        helper.make_node("Mul", [unscaled, scale], [result]),
    ]
