"""From a Universal Dependencies tree to AnCora's: other heads, and functions for relations.

UD has content words as heads. AnCora has the copula, the preposition and, in a periphrasis,
the last verb.
"""

from collections.abc import Sequence

from thetamap.core.formats.treebanks.clauses import Dependencies, TreebankWord, category_of, plain
from thetamap.core.formats.treebanks.tags import attributes_of, is_participle


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_FUNCTIONS = {
    "nsubj": "suj",
    "csubj": "suj",
    "obl:agent": "cag",
    "expl:pass": "pass",
    "expl:impers": "impers",
    "vocative": "voc",
    "discourse": "et",
    "dislocated": "ao",
    "parataxis": "inc",
    "compound": "cd",
    "mark": "conj",
    "atr": "atr",
}
_STRUCTURAL = {"root": "sentence", "punct": "f", "cc": "coord", "det": "spec", "aux": "v"}
_CLAUSAL = _set("nsubj csubj aux advcl mark expl parataxis discourse vocative dislocated iobj")
_OUTER = ("cop", "nsubj:outer", "csubj:outer")
_PERIPHRASES = {
    "infinitive": _set(
        """poder deber deber_de soler tener_que haber_que haber_de ir_a volver_a dejar_de
        comenzar_a empezar_a llegar_a acabar_de terminar_de pasar_a
        deure haver_de anar_a tornar_a deixar_de començar_a arribar_a"""
    ),
    "gerund": _set("estar seguir ir continuar venir llevar acabar terminar andar anar"),
}
_COPULAS = frozenset(["ser", "ésser", "estar", "parecer", "semblar"])
_REFLEXIVES = frozenset(["se", "es", "s'", "'s"])
_DATIVES = frozenset(["le", "les", "li"])
_ACCUSATIVES = _set("lo la los las el l' 'l ho")
_AMBIGUOUS_CLITICS = _set("me te nos os em et ens us vos m' t' 'm 't 'ns els los 'ls")
_ADJECTIVE_PREPOSITIONS = frozenset(["a", "de", "con", "amb", "para", "per"])


def restructure(words: Sequence[TreebankWord]) -> None:
    """Change heads and relations in place."""
    children = Dependencies(words).children
    for index, word in enumerate(words):
        fixed = [words[child] for child in children[index] if words[child].relation == "fixed"]
        if fixed:
            word.lemma = "_".join(plain(each.form).lower() for each in (word, *fixed))
            if _base(word) == "advmod":
                word.tag = "rg"
            elif word.relation == "mark" and fixed[-1].form == "que":
                word.tag = "cs"
        if word.relation == "case" and word.tag[:1] != "c":
            word.tag = word.tag if word.tag[:1] == "s" else "sps00"
    for step in (_raise_copula, _link_auxiliary, _fold_periphrasis, _raise_preposition):
        for index in range(len(words)):
            step(index, words, children)
    names = [_name(index, words, children) for index in range(len(words))]
    for word, (name, *alternatives) in zip(words, names, strict=True):
        word.relation, word.alternatives = name, tuple(alternatives)


def _base(word: TreebankWord) -> str:
    return word.relation.partition(":")[0]


def _move(
    index: int, head: int | None, words: Sequence[TreebankWord], children: list[list[int]]
) -> None:
    if (old := words[index].head) is not None:
        children[old].remove(index)
    if head is not None:
        children[head].append(index)
    words[index].head = head


def _raise(
    lower: int, upper: int, relation: str, words: Sequence[TreebankWord], children: list[list[int]]
) -> None:
    """Put a dependent in its head's place, with the head beneath it in that relation."""
    _move(lower, words[upper].head, words, children)
    _move(upper, lower, words, children)
    words[lower].relation, words[upper].relation = words[upper].relation, relation


def _raise_copula(index: int, words: Sequence[TreebankWord], children: list[list[int]]) -> None:
    copulas = [child for child in children[index] if words[child].relation == "cop"]
    if not copulas:
        return
    copula = max(copulas)
    # In "el problema es que ha ganado", the participle has a clause of its own.
    own_clause = words[index].tag[:1] == "v" and any(
        _base(words[each]) in ("mark", "aux") for each in children[index] if copula < each < index
    )
    passive = words[copula].lemma in ("ser", "ésser") and is_participle(words[index].tag)
    if passive and not own_clause:
        for each in copulas:
            words[each].relation = "aux"
        return
    _raise(copula, index, "atr", words, children)
    for child in list(children[index]):
        outer = (child < copula) != (index < copula) or words[child].relation in _OUTER
        if outer or not (own_clause or _belongs_to_attribute(child, index, words, children)):
            _move(child, copula, words, children)
            if words[child].relation == "cop":
                words[child].relation = "aux"


def _belongs_to_attribute(
    child: int, attribute: int, words: Sequence[TreebankWord], children: list[list[int]]
) -> bool:
    """As opposed to the copula's clause."""
    word, relation, tag = words[child], _base(words[child]), words[attribute].tag
    below = [words[each] for each in children[child]]
    if tag[:1] == "v" and not is_participle(tag):
        return True
    if relation == "conj":
        return word.tag[:1] != "v" and not any(_base(each) in ("cop", "nsubj") for each in below)
    if relation == "advmod":
        return child == attribute - 1 and tag[:1] in ("a", "r")
    if relation == "obl":
        return tag[:1] in ("a", "r") and any(e.lemma in _ADJECTIVE_PREPOSITIONS for e in below)
    return relation not in _CLAUSAL and word.form != "."


def _link_auxiliary(index: int, words: Sequence[TreebankWord], children: list[list[int]]) -> None:
    """In "ha de venir", "de" belongs to the verb group and does not open the clause."""
    after_auxiliary = False
    for child in sorted(each for each in children[index] if each < index):
        if after_auxiliary and words[child].relation in ("mark", "case"):
            words[child].relation = "link"
        after_auxiliary = after_auxiliary or _base(words[child]) == "aux"


def _fold_periphrasis(index: int, words: Sequence[TreebankWord], children: list[list[int]]) -> None:
    word, head = words[index], words[index].head
    if head is None or head > index or _base(word) not in ("xcomp", "advcl", "conj", "ccomp"):
        return
    links = [each for each in children[index] if head < each < index]
    if any(_base(words[each]) not in ("mark", "case", "cc", "aux", "link") for each in links):
        return
    phrase = "_".join(words[each].lemma for each in (head, *links) if words[each].tag[:1] != "v")
    phrase = "_".join(filter(None, (words[head].lemma, phrase)))
    close = _base(word) == "xcomp" or index - head == len(links) + 1
    if close and phrase in _PERIPHRASES.get(attributes_of(word.tag).get("mood", ""), ()):
        _raise(index, head, "aux", words, children)
        for child in list(children[head]):
            _move(child, index, words, children)
        for link in links:
            words[link].relation = "aux" if words[link].tag[:1] == "v" else "link"
        # The clause's own role is marked on whichever word headed it.
        word.roles, words[head].roles = words[head].roles, {}


def _raise_preposition(
    index: int, words: Sequence[TreebankWord], children: list[list[int]]
) -> None:
    markers = sorted(
        child
        for child in children[index]
        if child < index
        and words[child].relation in ("case", "mark")
        and words[child].tag[0] == "s"
    )
    for marker in markers:
        for child in [each for each in children[index] if each < marker]:
            _move(child, marker, words, children)
        _raise(marker, index, "object", words, children)


def _name(index: int, words: Sequence[TreebankWord], children: list[list[int]]) -> tuple[str, ...]:
    """The likeliest function, followed by the others that the relation allows."""
    word, relation = words[index], _base(words[index])
    if relation in _STRUCTURAL or word.head is None:
        return (_STRUCTURAL.get(relation, "sentence"),)
    if relation in ("fixed", "flat", "link"):
        return (word.tag[:1] if relation == "link" else relation,)
    verb = words[word.head]
    if verb.tag[:1] == "v" or is_participle(verb.tag):
        siblings = [words[each] for each in children[word.head]]
        if function := _doubled(word, siblings):
            return (function,)
        if function := _FUNCTIONS.get(word.relation) or _FUNCTIONS.get(relation):
            return (function,)
        if functions := _ambiguous(word, verb, siblings):
            return functions
        word.outside = True
    return (category_of(word),)


def _doubled(word: TreebankWord, siblings: list[TreebankWord]) -> str | None:
    """In "las cartas las escribió", the fronted phrase and its clitic are both the object."""
    if word.relation not in ("dislocated", "expl"):
        return None
    clitics = [word] if word.relation == "expl" else siblings
    forms = {plain(each.form).lower().strip("-") for each in clitics if each.tag[:1] == "p"}
    if forms & _DATIVES and (word.relation == "expl" or word.lemma == "a"):
        return "ci"
    return "cd" if forms & _ACCUSATIVES else None


def _has_bare_object(siblings: list[TreebankWord]) -> bool:
    return any(_base(each) in ("obj", "ccomp") and each.tag[:1] in "nvz" for each in siblings)


def _ambiguous(
    word: TreebankWord, verb: TreebankWord, siblings: list[TreebankWord]
) -> tuple[str, ...]:
    relation, form = _base(word), plain(word.form).lower().lstrip("-")
    preposition = word.lemma if word.tag[:1] == "s" else ""
    if relation == "expl" or (form in _REFLEXIVES and word.tag[:1] == "p"):
        if word.relation == "expl:pv":
            return ("morfema.pronominal",)
        return ("morfema.pronominal", "pass", "impers")
    if form in ("hi", "'hi") and relation in ("obj", "obl", "advmod"):
        return ("morfema.pronominal",) if verb.lemma.startswith("haver") else ("cc", "creg")
    if relation in ("obj", "iobj", "obl") and word.tag[:1] == "p":
        if form in _DATIVES and attributes_of(word.tag).get("case") != "accusative":
            return ("ci",)
        if form in _AMBIGUOUS_CLITICS:
            has_object = any(
                _base(each) in ("obj", "ccomp") for each in siblings if each is not word
            )
            likeliest = ("ci", "cd") if has_object or relation != "obj" else ("cd", "ci")
            return (*likeliest, "")
    if relation == "iobj":
        return ("ci",)
    if relation in ("obj", "ccomp") or (relation == "xcomp" and category_of(word) == "S"):
        if verb.lemma in _COPULAS:
            return ("atr", "suj")
        if word.tag[:1] == "a" or (relation == "xcomp" and word.tag[2:3] in ("p", "g")):
            return ("cpred", "cd")
        if preposition == "a" and relation == "obj":
            return ("ci", "creg") if _has_bare_object(siblings) else ("cd", "ci", "creg")
        return ("creg", "cd", "cc") if preposition else ("cd",)
    if relation == "xcomp":
        if verb.lemma in _COPULAS:
            return ("atr",)
        return ("creg", "cpred", "cc") if preposition else ("cpred",)
    if word.relation == "obl:arg":
        return ("creg", "ci", "cd") if preposition in ("a", "") else ("creg",)
    if relation in ("obl", "nmod"):
        # Parsers take the "a" before a person for a preposition like any other.
        is_passive = any(each.lemma in _COPULAS and _base(each) == "aux" for each in siblings)
        may_be_object = preposition == "a" and not (is_passive or _has_bare_object(siblings))
        return ("cc", "creg", "ci", "cag", "cpred", "ao", "et", *["cd"] * may_be_object)
    if relation == "advmod":
        if word.tag[:1] == "c":
            return ("et", "cc", "mod")
        return ("mod",) if word.tag == "rn" else ("cc", "mod", "et", "ao")
    return ("cc", "ao", "creg", "cpred") if relation == "advcl" else ()
