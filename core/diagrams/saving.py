"""Saving a network for other programs, or as a picture."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path

from thetamap.core.errors import InputError
from thetamap.core.files import replacing
from thetamap.core.learning.bayes.network import Network

PICTURES = (".svg", ".pdf", ".png")
_WRITERS = {
    ".bif": "BIFWriter",
    ".xmlbif": "XMLBIFWriter",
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

            model = with_plain_names(network).to_pgmpy()
            model.name = _identifiers([network.name])[0]
            scratch.write_text(str(getattr(readwrite, _WRITERS[extension])(model)), "utf-8")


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
