"""From the trained network to the model file, and back."""

from pathlib import Path

import msgspec
import numpy as np
import torch

from thetamap.core.archive import read_archive, write_archive
from thetamap.core.english.reader.inventory import ReaderInventory
from thetamap.core.english.reader.model import GRAPHS, KIND, VERSION
from thetamap.core.english.reader.training.network import Options, ReaderEncoder, ReaderNetwork
from thetamap.core.parsing.training.graphs import export_graph
from thetamap.core.parsing.training.network import WIDTH
from thetamap.core.parsing.training.restoring import restore


def export(network: ReaderNetwork, inventory: ReaderInventory, path: Path) -> None:
    network.eval()
    rows, vectors = torch.arange(5).repeat(2, 1), torch.ones(2, 4, WIDTH)
    tokens = {"pieces": rows, "starts": rows[:, :4], "features": torch.ones(2, 4, 3).long()}
    verbs = {"lengths": torch.tensor([4, 3]), "verbs": torch.tensor([[0, 1], [0, 2], [1, 1]])}
    senses = {"vectors": vectors, "words": vectors, **verbs}
    arguments = {"vectors": vectors, **verbs, "hints": torch.zeros(3, 5).long()}
    options = network.options.vectors(torch.arange(len(network.options.own))).detach().numpy()
    scales = np.abs(options).max(1).clip(1e-12) / np.float32(127)
    arrays = {
        "encoder": export_graph(network.encoder, tokens, integer=True),
        "senses": export_graph(network.senses, senses),
        "arguments": export_graph(network.arguments, arguments, (0, 1)),
        "options": (options / scales[:, None]).round().astype(np.int8),
        "scales": scales,
        "traits": network.options.traits.detach().numpy(),
        "support": network.options.support.detach().numpy(),
    }
    write_archive(path, KIND, VERSION, msgspec.to_builtins(inventory), arrays)


def load(path: Path) -> tuple[ReaderNetwork, ReaderInventory]:
    """A network to go on training. Its options have their glosses in their own vectors by now."""
    with read_archive(path, KIND, VERSION) as (data, arrays):
        inventory = msgspec.convert(data, ReaderInventory)
        encoder, senses, arguments = (restore(arrays[name]) for name in GRAPHS)
        vectors = torch.tensor(arrays["options"] * arrays["scales"][:, None])
        options = Options.fixed(vectors, *(torch.tensor(arrays[n]) for n in ("traits", "support")))
    network = ReaderNetwork(inventory, ReaderEncoder.sized_for(encoder), options)
    network.encoder.load_state_dict(encoder)
    network.senses.load_state_dict(senses)
    network.arguments.load_state_dict(arguments)
    return network, inventory
