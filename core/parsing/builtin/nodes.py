"""An MRS as the network sees it: nodes on tokens, linked as in DMRS; and its SimpleMRS."""

from collections.abc import Mapping, Sequence

from msgspec import Struct, field

from thetamap.core.parsing.builtin.inventory import ICONS, LINKS
from thetamap.core.tokens import TextToken

Stretch = tuple[int, int]
"""A first and a last token."""


class AnchoredNode(Struct, gc=False):
    predicate: str
    token: int
    stretch: Stretch
    sort: str
    constant: str | None = None
    binder: str = ""
    binder_stretch: Stretch = (0, 0)
    links: dict[int, tuple[int, str]] = field(default_factory=dict)
    """For each channel in use, the target's position and a label such as ``ARG1/NEQ``."""
    unfilled: tuple[tuple[str, str], ...] = ()
    """Roles without a filler, and their types."""


class Analysis(Struct, gc=False):
    nodes: list[AnchoredNode]
    top: int
    index: int


class DisjointSets:
    """Disjoint sets of the numbers below `size`."""

    def __init__(self, size: int) -> None:
        self._parents = list(range(size))

    def find(self, member: int) -> int:
        parents = self._parents
        while parents[member] != member:
            parents[member] = parents[parents[member]]
            member = parents[member]
        return member

    def join(self, one: int, other: int) -> None:
        self._parents[self.find(one)] = self.find(other)


def reachable(edges: Mapping[int, list[int]], start: int) -> set[int]:
    found, waiting = set(), [start]
    while waiting:
        new = [target for target in edges.get(waiting.pop(), ()) if target not in found]
        found.update(new)
        waiting += new
    return found


def scopes(nodes: Sequence[AnchoredNode]) -> DisjointSets:
    """The nodes that share a label."""
    groups = DisjointSets(len(nodes))
    for position, node in enumerate(nodes):
        for target, label in node.links.values():
            if label.endswith("/EQ"):
                groups.join(position, target)
    return groups


def write_mrs(analysis: Analysis, tokens: Sequence[TextToken]) -> str:
    """SimpleMRS, laid out as the grammar's own output is."""
    nodes = analysis.nodes
    groups = scopes(nodes)
    # Handles are numbered from 0 for the top; labels and variables follow from positions.
    labels = [f"h{2 * groups.find(position) + 1}" for position in range(len(nodes))]
    variables = [f"{node.sort[0]}{2 * position + 2}" for position, node in enumerate(nodes)]
    spare = iter(range(2 * len(nodes) + 1, 20 * len(nodes) + 20))
    unwritten = {
        variable: f" [ {node.sort} ]"
        for variable, node in zip(variables, nodes, strict=True)
        if " " in node.sort
    }
    hcons, icons = [f"h0 qeq {labels[analysis.top]}"], []
    eps: list[tuple[tuple[int, int, int], str]] = []

    def mention(position: int) -> str:
        variable = variables[position]
        return f"\0{variable}\0" if variable in unwritten else variable

    def hole(position: int) -> str:
        handle = f"h{next(spare)}"
        hcons.append(f"{handle} qeq {labels[position]}")
        return handle

    def add(predicate: str, stretch: Stretch, rank: int, body: str) -> None:
        start, end = tokens[stretch[0]].start, tokens[stretch[1]].end
        eps.append(((start, -end, rank), f"[ {predicate}<{start}:{end}> {body} ]"))

    def quantify(label: str, position: int) -> str:
        return f"LBL: {label} ARG0: {mention(position)} RSTR: {hole(position)} BODY: h{next(spare)}"

    index = mention(analysis.index)
    for position, node in enumerate(nodes):
        if node.binder:
            add(node.binder, node.binder_stretch, 0, quantify(f"h{next(spare)}", position))
        if node.sort == "q":
            add(node.predicate, node.stretch, 0, quantify(labels[position], node.links[0][0]))
            continue
        roles = {role: f"{kind}{next(spare)}" for role, kind in node.unfilled}
        for channel in range(LINKS):
            if channel in node.links:
                target, label = node.links[channel]
                role, _, post = label.partition("/")
                if channel == ICONS:
                    icons.append(f"{variables[position]} {role} {variables[target]}")
                elif post == "H":
                    roles[role] = hole(target)
                elif role != "MOD":
                    roles[role] = labels[target] if post == "HEQ" else mention(target)
        body = [f"LBL: {labels[position]}"]
        if node.constant is not None:
            escaped = node.constant.replace("\\", "\\\\").replace('"', '\\"')
            body.append(f'CARG: "{escaped}"')
        body += [f"ARG0: {mention(position)}", *(f"{r}: {v}" for r, v in sorted(roles.items()))]
        add(node.predicate, node.stretch, 1, " ".join(body))
    eps.sort(key=lambda ep: ep[0])
    rels = " ".join(text for _, text in eps)
    parts = f"[ TOP: h0 INDEX: {index} RELS: < {rels} >".split("\0")
    parts[1::2] = [variable + unwritten.pop(variable, "") for variable in parts[1::2]]
    return f"{''.join(parts)} HCONS: < {' '.join(hcons)} > ICONS: < {' '.join([*icons, '>'])} ]"
