"""From AnCora's dependencies to universal ones, for trees that did not come as CoNLL-U."""

from thetamap.core.formats.treebanks.clauses import FUNCTIONS, Dependencies
from thetamap.core.formats.treebanks.conllu_tags import universal_tags
from thetamap.core.syntax import Syntax, Token

# A function's relation for a phrase, and for a clause.
_RELATIONS = {
    "suj": ("nsubj", "csubj"),
    "cd": ("obj", "ccomp"),
    "ci": ("obl:arg", "obl:arg"),
    "creg": ("obl:arg", "xcomp"),
    "cag": ("obl:agent", "obl:agent"),
    "atr": ("xcomp", "ccomp"),
    "cpred": ("xcomp", "xcomp"),
    "pass": ("expl:pass", "expl:pass"),
    "impers": ("expl:impers", "expl:impers"),
    "morfema.pronominal": ("expl:pv", "expl:pv"),
    "morfema.verbal": ("expl", "expl"),
    "voc": ("vocative", "vocative"),
    "inc": ("parataxis", "parataxis"),
    "coord": ("cc", "cc"),
    "v": ("aux", "aux"),
    "fixed": ("fixed", "fixed"),
}
_MODIFIERS = {"f": "punct", "d": "det", "z": "nummod", "r": "advmod", "i": "discourse"}


def universal_rows(syntax: Syntax) -> dict[int, list[str]]:
    """The ten columns of each token that is not elided."""
    tokens, tree = syntax.tokens, Dependencies(syntax.tokens)
    attributes = {
        clause.verb: sibling.head
        for clause in syntax.clauses
        for sibling in clause.siblings
        if sibling.function == "atr" and sibling.span and tokens[sibling.head].tag[:1] != "v"
        if tokens[clause.verb].lemma in ("ser", "ésser", "estar")
    }
    # The word that takes each token's place: a preposition's object, a copula's attribute.
    places: dict[int, int] = {}
    for index in reversed(tree.top_down):
        content = attributes.get(index, tree.content_word(index))
        places[index] = places.get(content, content)
    numbers = {index: at for at, index in enumerate(_spoken(tokens), 1)}
    root = next((places[at] for at, each in enumerate(tokens) if each.head is None), None)
    root = root if root in numbers else next(iter(numbers), None)
    links = {index: (places[index], "cop" if index in attributes else "case") for index in numbers}
    for index, token in enumerate(tokens):
        if token.head is not None and places[token.head] != places[index]:
            relation = _relation(index, tokens[tree.content_word(index)], tree, tokens)
            links[places[index]] = (places[token.head], relation)
    rows = {}
    for index, number in numbers.items():
        token, (head, relation) = tokens[index], links[index]
        if relation == "case" and head in numbers and tokens[head].tag[:1] == "v":
            relation = "mark"
        if index == root:
            link = ["0", "root"]
        elif head == index or head not in numbers:
            link = [str(numbers[root or 0]), "dep"]
        else:
            link = [str(numbers[head]), relation]
        upos, features = universal_tags(token.tag)
        upos = "AUX" if relation in ("aux", "cop") and upos == "VERB" else upos
        form, lemma = (" ".join(each.split()) or "_" for each in (token.form, token.lemma))
        rows[index] = [str(number), form, lemma, upos, token.tag, features, *link, "_", "_"]
    return rows


def _spoken(tokens: tuple[Token, ...]) -> list[int]:
    return [index for index, token in enumerate(tokens) if token.span]


def _relation(top: int, content: Token, tree: Dependencies, tokens: tuple[Token, ...]) -> str:
    function, part = tokens[top].relation, content.tag[:1]
    if function in _RELATIONS:
        relation = _RELATIONS[function][part == "v"]
        return "xcomp" if relation == "ccomp" and content.tag[2:3] == "n" else relation
    if function in FUNCTIONS:
        return {"v": "advcl", "r": "advmod", "c": "advmod"}.get(part, "obl")
    head = tokens[top].head or 0
    under_verb = tokens[head].tag[:1] == "v"
    if part in ("c", "s"):
        return "cc" if content.tag == "cc" else "mark" if under_verb else "case"
    coordinated = any(tokens[each].relation == "coord" for each in tree.children[head])
    if coordinated and top > head and tokens[top].tag[:1] == tokens[head].tag[:1]:
        return "conj"
    if part in _MODIFIERS:
        return _MODIFIERS[part]
    if under_verb:
        return "parataxis" if part == "v" else "dep"
    return {"v": "acl", "a": "amod"}.get(part, "nmod" if tokens[top] is not content else "appos")
