"""Where to look for the subject of a gerund, a participle or an infinitive of purpose.

The grammar binds the subject of a complement ("tried to leave") but not that of an adjunct
("rose to leave", "after leaving"), which PropBank does annotate. And it gives a raising verb no
subject at all: "she began to sing" is *begin(sing(she))*, where VerbNet sees an Agent.
"""

from collections.abc import Iterator

from thetamap.core.english.slots.tree import MrsTree

_CLAUSES = 2
"""How many clauses above the verb may supply its subject."""


def controllers(tree: MrsTree, verb: int) -> Iterator[tuple[int, str]]:
    """Each noun that might be the verb's subject, with the steps that lead to it."""
    steps: list[str] = []
    clauses = 0
    node = verb
    while (above := tree.parent[node]) is not None and clauses < _CLAUSES:
        if tree.eps[above].predicate == "compound":
            return  # "A trading firm" has no subject to find.
        main = tree.mains(above)[0]
        if not tree.is_conjunction(above):
            steps.append(tree.eps[above].predicate)
        if tree.is_entity(above):
            for child in tree.children[above]:
                owner = tree.argument(child, "ARG2")
                if tree.eps[child].predicate == "poss" and owner is not None:
                    yield owner, " ".join([*steps, "owner"])
            if tree.parts[above][1] == "n":
                yield above, " ".join([*steps, "itself"])
        elif not tree.is_under(main, node) and not tree.is_conjunction(above):
            nouns = _nouns(tree, main)
            if nouns and (main != above or tree.parts[main][1] in ("v", "a", "u")):
                clauses += 1
                if main != above:
                    steps.append(tree.eps[main].predicate)
                for rank, (role, noun) in enumerate(nouns):
                    if not tree.is_under(verb, noun):
                        yield noun, " ".join([*steps, f"{role}/{rank}/{clauses}"])
        node = above


def raised(tree: MrsTree, clause: int) -> int | None:
    """The subject of a complement that has no tense of its own, through any raising verbs."""
    for _ in range(_CLAUSES + 1):
        main = tree.mains(clause)[0]
        if tree.is_entity(main) or tree.tense(main) != "untensed":
            return None
        passive = tree.eps[main].variable in tree.passives
        subject = tree.argument(main, "ARG2" if passive else "ARG1")
        if subject is None or tree.is_entity(subject):
            return subject
        clause = subject
    return None


def _nouns(tree: MrsTree, node: int) -> list[tuple[str, int]]:
    """A predicate's nominal arguments; for a raising verb, those of its clause."""
    found = ((role, tree.argument(node, role)) for role in ("ARG1", "ARG2", "ARG3"))
    arguments = [(role, target) for role, target in found if target is not None]
    nouns = [(role, target) for role, target in arguments if tree.is_entity(target)]
    if not nouns and arguments:
        subject = tree.argument(tree.mains(arguments[0][1])[0], "ARG1")
        if subject is not None and tree.is_entity(subject):
            return [("raised", subject)]
    return nouns
