"""From the trained network to the model file: two ONNX graphs with int8 weights."""

from pathlib import Path

import torch
from msgspec import to_builtins

from thetamap.core.archive import write_archive
from thetamap.core.parsing.builtin.inventory import Inventory
from thetamap.core.parsing.builtin.model import KIND, VERSION
from thetamap.core.parsing.training.graphs import export_graph
from thetamap.core.parsing.training.network import WIDTH, ParserNetwork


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
    arrays["tagger"] = export_graph(network.tagger, tagger, (1, 2))
    arrays["linker"] = export_graph(network.linker, linker, (0, 1, 2))
    write_archive(path, KIND, VERSION, to_builtins(inventory), arrays, compress=False)
