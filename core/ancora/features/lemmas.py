"""The lemmas that features use: lower case, with participles as their infinitives."""

from collections.abc import Container, Iterator

from thetamap.core.ancora.features.clause_view import SentenceWords
from thetamap.core.formats.treebanks.clauses import plain
from thetamap.core.formats.treebanks.tags import is_participle
from thetamap.core.syntax import Syntax, Token

# AnCora tags a bare participle as an adjective, which is its own lemma. Spanish, then Catalan.
_PARTICIPLES = """uelto:olver puesto:poner hecho:hacer fecho:facer dicho:decir visto:ver roto:romper
    abierto:abrir cubierto:cubrir scrito:scribir muerto:morir impreso:imprimir frito:freír
    ado:ar ído:er ído:ír uido:uir ido:ir ido:er
    fet:fer dit:dir vist:veure obert:obrir cobert:cobrir ofert:oferir ablert:ablir mort:morir
    scrit:scriure clòs:cloure solt:soldre tret:treure dut:dur mès:metre près:prendre pres:prendre
    tingut:tenir vingut:venir negut:nèixer regut:rèixer gut:ure ït:ir at:ar it:ir ut:re ut:er"""
_ENDINGS = [tuple(pair.split(":")) for pair in _PARTICIPLES.split()]


def infinitives(participle: str) -> Iterator[str]:
    """The verbs that it may be from, likeliest first.

    >>> list(infinitives("vendido"))
    ['vendir', 'vender']
    """
    for ending, replacement in _ENDINGS:
        if participle.endswith(ending):
            yield participle.removesuffix(ending) + replacement


def own_words(syntax: Syntax, verbs: Container[str]) -> SentenceWords:
    """For a model of the sentence's own language, which knows these verbs."""
    return SentenceWords(syntax, [plain_lemma(token, verbs) for token in syntax.tokens])


def plain_lemma(token: Token, verbs: Container[str]) -> str:
    lemma = token.lemma.lower()
    if token.tag[:1] == "a" and is_participle(token.tag):
        guesses = list(infinitives(lemma)) or [lemma]
        return next((guess for guess in guesses if guess in verbs), guesses[0])
    if token.tag[:1] == "v":
        return lemma.removesuffix("-se").removesuffix("-hi")
    if token.tag[:1] in ("z", "w"):
        return (
            "number" if token.tag in ("z", "z0") else "date" if token.tag[0] == "w" else token.tag
        )
    # Treebanks disagree on the lemmas of clitics, and their forms say more.
    return plain(token.form).lower().strip("-") if token.tag[:2] in ("pp", "p0") else lemma
