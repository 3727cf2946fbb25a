"""From constituents, as AnCora XML and CESS have them, to words with heads."""

from dataclasses import dataclass, field

from thetamap.core.formats.treebanks.clauses import ELIDED, FUNCTIONS, TreebankWord, WrittenRole

MAX_DEPTH = 200
_VERB_GROUPS = frozenset(["grup.verb", "infinitiu", "gerundi", "participi"])
_NOMINAL = ("grup.nom", "sn", "n", "w", "z", "p", "relatiu")
_ADJECTIVAL = ("grup.a", "a", "s.a", "sa")
# The first child of one of these categories heads a phrase: so does a first conjunct.
_HEADS = {
    "sp": ("prep", "s", "sp"),
    "prep": ("s", "prep"),
    "sn": _NOMINAL,
    "grup.nom": _NOMINAL,
    "relatiu": ("p", "relatiu"),
    "sa": _ADJECTIVAL,
    "s.a": _ADJECTIVAL,
    "grup.a": _ADJECTIVAL,
    "sadv": ("grup.adv", "sadv", "r"),
    "grup.adv": ("r", "grup.adv"),
    "S": ("S",),
    "sentence": ("S",),
}
_MINOR = frozenset(["f", "conj", "coord", "c", "spec", "d", "neg"])


@dataclass(slots=True)
class TreeNode:
    """A phrase, or a word, whose category is then its part of speech."""

    category: str
    function: str = ""
    role: str = ""
    link: str = ""
    """Shared by the parts of a discontinuous phrase."""
    word: TreebankWord | None = None
    children: list["TreeNode"] = field(default_factory=list)


def elided(tag: str = "p") -> TreebankWord:
    return TreebankWord(ELIDED, ELIDED, tag)


def words_of(root: TreeNode) -> list[TreebankWord]:
    words: list[TreebankWord] = []
    links: dict[str, list[int]] = {}
    top = _attach(root, words, links)
    if top is not None:
        words[top].relation = "sentence"
    for parts in links.values():
        if len(parts) == 2:
            words[parts[0]].rest, words[parts[1]].rest = parts[1], parts[0]
    return words


def _attach(node: TreeNode, words: list[TreebankWord], links: dict[str, list[int]]) -> int | None:
    """Add the node's words, and give the position of its head."""
    if node.word:
        words.append(node.word)
        return len(words) - 1
    headed = [
        (child, top) for child in node.children if (top := _attach(child, words, links)) is not None
    ]
    if not headed:
        return None
    chief, head = _head(node, headed, words)
    in_clause = node.category in _VERB_GROUPS or chief.category in _VERB_GROUPS | {"v"}
    for child, top in headed:
        if child.link:
            links.setdefault(child.link, []).append(top)
        if top != head:
            word = words[top]
            word.head, word.outside = head, not in_clause
            word.relation = child.function if child.function in FUNCTIONS else child.category
            if child.role and in_clause:
                word.roles[head] = WrittenRole(child.role)
    return head


def _head(
    node: TreeNode, headed: list[tuple[TreeNode, int]], words: list[TreebankWord]
) -> tuple[TreeNode, int]:
    if len(headed) == 1:
        return headed[0]
    spoken = [pair for pair in headed if words[pair[1]].form != ELIDED] or headed
    if node.category in _VERB_GROUPS:
        verbs = [pair for pair in spoken if pair[0].category in _VERB_GROUPS | {"v", "a"}]
        if verbs:
            return verbs[-1]
    verbal = ("v",) if node.category in ("S", "sentence") else ()
    for wanted in (_VERB_GROUPS, _HEADS.get(node.category, ()), verbal):
        for pair in spoken:
            if pair[0].category in wanted and (wanted is _VERB_GROUPS or not pair[0].function):
                return pair
    return next((pair for pair in spoken if pair[0].category not in _MINOR), spoken[0])
