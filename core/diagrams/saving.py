"""Saving a network for other programs, or as a picture."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path

import numpy as np

from thetamap.core.errors import InputError
from thetamap.core.files import replacing
from thetamap.core.learning.arrays import Floats
from thetamap.core.learning.bayes.network import Network, Node

PICTURES = (".svg", ".pdf", ".png")
_WRITERS = {
    ".bif": "BIFWriter",
    ".xmlbif": "XMLBIFWriter",
    ".bifxml": "XMLBIFWriter",
    ".xml": "XMLBIFWriter",
    ".net": "NETWriter",
}


def save(
    network: Network, path: str | PathLike[str], evidence: Mapping[str, str] | None = None
) -> None:
    """In the format that the extension names. Only a picture shows the evidence."""
    path = Path(path)
    extension = path.suffix.lower()
    if extension not in (*PICTURES, *_WRITERS):
        raise InputError(f"a network is saved as {', '.join((*_WRITERS, *PICTURES))}", path)
    with replacing(path) as scratch:
        if extension in PICTURES:
            from thetamap.core.diagrams.figure import figure

            figure(network, evidence).savefig(scratch, format=extension[1:], dpi=160)
        else:
            from pgmpy import readwrite

            model = with_plain_names(_with_two_states(network)).to_pgmpy()
            model.name = _identifiers([network.name])[0]
            writer = getattr(readwrite, _WRITERS[extension])(model)
            if extension == ".net":  # pgmpy would round to eight places, and so rule states out.
                writer.net_cpd = lambda name: _bracketed(np.moveaxis(writer.tables[name], 0, -1))
            scratch.write_text(str(writer), "utf-8")


def _bracketed(table: Floats) -> str:
    if table.ndim == 1:
        return f"({' '.join(np.format_float_positional(each, trim='0') for each in table)})"
    return "({})".format("\n".join(map(_bracketed, table)))


def _with_two_states(network: Network) -> Network:
    """pyAgrum refuses a node that has one state, so it gets a second that never occurs."""

    def padded(node: Node) -> Node:
        *given, own = ((0, int(size == 1)) for size in node.table.shape)
        table = np.pad(np.pad(node.table, [*given, (0, 0)], "edge"), [*[(0, 0)] * len(given), own])
        return replace(node, states=node.states + ("never",) * own[1], table=table)

    return Network(network.name, map(padded, network.nodes.values()))


def with_plain_names(network: Network) -> Network:
    """The same network, named as the file formats demand: "ARG1 role" becomes ``ARG1_role``."""
    names = dict(zip(network.nodes, _identifiers(network.nodes), strict=True))
    nodes = (
        replace(
            node,
            name=names[name],
            states=tuple(_identifiers(node.states)),
            parents=tuple(map(names.__getitem__, node.parents)),
        )
        for name, node in network.nodes.items()
    )
    return Network(network.name, nodes)


def _identifiers(names: Iterable[str]) -> list[str]:
    found: list[str] = []
    for name in names:
        plain = "_".join(re.findall("[A-Za-z0-9]+", name))
        plain = plain if plain[:1].isalpha() else f"s_{plain}"
        while plain in found:
            plain += "_"
        found.append(plain)
    return found
