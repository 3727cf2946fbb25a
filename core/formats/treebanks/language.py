"""Telling Spanish from Catalan, for treebanks that do not say which they are in."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from thetamap.core.errors import InputError
from thetamap.core.formats.treebanks.clauses import plain
from thetamap.core.records import Language, Sentence, replace

_ENOUGH = 20
_MAX_SENTENCES = 200
# Words and spellings that one language has and the other has not.
_SIGNS = {
    "es": """y los las con por para su sus lo le más pero como muy fue ser[áí]\\w* est[eo]s? son
        hay sin también cuando desde hasta hoy ayer yo ella[s] ellos usted ese es[ao]s? unos unas
        mis? tus hacer? tiene tener haber todos? dijo \\w*[ñá]\\w* [¿¡] \\w+(?:ción|ciones|sión|dad|
        ado|ados|ido|idos|ando|iendo|aron|ieron|aba|aban|amos|emos|ía|ían) \\w*[^\\Wi]ó""",
    "ca": """i els amb per dels als pel pels és són més molt molts però aquest\\w* aquell\\w* seu
        seus seva seves meu meva hi ho em et ens us li vam vaig jo ahir avui també quan fins
        sense tot tots unes fer fet haver havia tenir té què \\w*[àèòç·]\\w* [ldsmnt]['’]\\w*
        \\w+(?:cions|sions|[ai]t|[ai]ts|ny|nys|tj\\w+|tge|eix|eixen|aven)""",
    "other": "the of and to is was that with in der die und ist il di che et le est não uma",
}
_PATTERNS = {
    name: re.compile("|".join(re.sub(r"\|\s+", "|", signs).split()))
    for name, signs in _SIGNS.items()
}


def with_language(
    sentences: Iterable[Sentence], path: Path, language: str | None
) -> Iterator[Sentence]:
    """Give a file's sentences the language stated, or else the one that their words show."""
    rest = iter(sentences)
    start: list[Sentence] = []
    signs = dict.fromkeys(_PATTERNS, 0)
    if language not in ("es", "ca"):
        for sentence in rest:
            start.append(sentence)
            for word in re.split("[ _]", plain(sentence.text).lower()) if sentence.parses else ():
                for name, pattern in _PATTERNS.items():
                    signs[name] += bool(pattern.fullmatch(word))
            if max(signs.values()) >= _ENOUGH or len(start) >= _MAX_SENTENCES:
                break
        if any(sentence.text and sentence.parses for sentence in start):
            language = _best_supported(signs, path)
    chosen: Language = "ca" if language == "ca" else "es"
    for sentence in chain(start, rest):
        yield replace(sentence, language=chosen)


def _best_supported(signs: dict[str, int], path: Path) -> str:
    best, second, _ = sorted(signs, key=signs.__getitem__, reverse=True)
    if best == "other" or signs[best] == signs[second]:
        cause = "cannot tell that this treebank is in Spanish or Catalan"
        raise InputError(f"{cause}: if it is, give --language es or --language ca", path)
    return best
