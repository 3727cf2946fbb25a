"""Telling a document's language, with py3langid. One sentence alone is often too little."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

from thetamap.core.errors import InputError
from thetamap.core.records import Language, Sentence, replace

_ENOUGH = 4000
"""Characters that stand for the document."""
_MOST_SENTENCES = 200
_WORD = re.compile(r"[^\W\d_]+")
_NOT_LATIN = re.compile(r"[^\0-\u036f\u1e00-\u1eff]")
_FEWEST_WORDS = 4
"""Fewer are never refused: to the identifier, "Tom quit." is Latin."""
_LEAST_CHANCE, _LEAST_CHANCE_TO_REFUSE = 0.1, 0.3
_ODDS_TO_TAKE, _ODDS_TO_REFUSE = 10, 40
"""Against English."""
# The identifier takes half a second to load. A text that is full of these is spared the wait.
_GIVEAWAYS: dict[Language, frozenset[str]] = {
    "en": frozenset(["the", "and", "of", "with", "that", "she", "it", "you", "they", "his"]),
    "es": frozenset(["el", "los", "las", "y", "por", "con", "su"]),
    "ca": frozenset(["els", "amb", "dels", "és", "als", "pel", "les", "va", "el"]),
}
_ENGLISH_GRAMMAR_WORDS = """about after again against all also although always another any anyone
    anything because before between both but could each every everyone everything for from had her
    herself him himself how if into its itself my myself never not nothing off onto other our
    should since some someone something than their them themselves there these this those through
    to too under until upon very we what when where whether which whom whose without would your"""
"""WordNet lacks these."""
_ENGLISH_KIN = ("en", "pcm", "sco")
_NAMES = """ar Arabic bg Bulgarian cs Czech cy Welsh da Danish de German el Greek eo Esperanto
    et Estonian eu Basque fa Persian fi Finnish fr French ga Irish gl Galician he Hebrew hi Hindi
    hr Croatian hu Hungarian id Indonesian it Italian ja Japanese ko Korean la Latin nl Dutch
    no Norwegian oc Occitan pl Polish pt Portuguese ro Romanian ru Russian sv Swedish th Thai
    tr Turkish uk Ukrainian vi Vietnamese zh Chinese"""


def with_language(
    sentences: Iterable[Sentence], path: Path | None, stated: Language | None
) -> Iterator[Sentence]:
    """Give a document's sentences the language stated, or else the one that its start shows."""
    rest = iter(sentences)
    start: list[Sentence] = []
    if not stated:
        size = 0
        for sentence in rest:
            start.append(sentence)
            size += len(sentence.text)
            if size >= _ENOUGH or len(start) >= _MOST_SENTENCES:
                break
        text = " ".join(each.text for each in start)[: 2 * _ENOUGH].replace("_", " ")
        try:
            stated = language_of(text, any(each.parses or each.unread for each in start))
        except InputError as error:
            raise InputError(error.cause, path) from None
    for each in chain(start, rest):
        yield each if each.language == stated else replace(each, language=stated)


def language_of(text: str, is_treebank: bool = False) -> Language:
    """Refuses any but our three. In doubt, text is English.

    >>> language_of("The vase broke."), language_of("La vecina compró pan en el mercado.")
    ('en', 'es')
    """
    words = _WORD.findall(text.lower())
    if not words:
        return "es" if is_treebank else "en"
    if plain := _given_away(words):
        return plain
    if _are_english(words):
        return "en"
    chances: dict[str, float] = dict(_identifier().rank(text))
    english = chances["en"] = sum(chances.pop(each, 0) for each in _ENGLISH_KIN)
    best = max(chances, key=chances.__getitem__)
    romance: Language = "es" if chances["es"] >= chances["ca"] else "ca"
    # Spanish has close kin, such as Aragonese, which few people mean.
    is_romance = chances[romance] >= max(chances[best] / 4, _LEAST_CHANCE, _ODDS_TO_TAKE * english)
    is_short = len(words) < _FEWEST_WORDS and not all(map(_NOT_LATIN.search, words))
    is_sure = chances[best] >= max(_LEAST_CHANCE_TO_REFUSE, _ODDS_TO_REFUSE * english)
    if is_romance or is_short or not is_sure:
        if not is_treebank or best == "en":
            return romance if is_romance else "en"
        if chances[romance] >= max(chances[best] / 4, 3 * min(chances["es"], chances["ca"])):
            return romance
        cause = "cannot tell this treebank's language: give --language es or --language ca"
        raise InputError(f"{cause}, or else --language en")
    name = dict(re.findall(r"(\w+) (\w+)", _NAMES)).get(best, f"another language ({best})")
    raise InputError(
        f"this looks like {name}, and thetamap labels English, Spanish and Catalan. "
        "If it is one of those, say which with --language"
    )


def _given_away(words: list[str]) -> Language | None:
    found = {name: [e for e in words if e in signs] for name, signs in _GIVEAWAYS.items()}
    best = max(found, key=lambda name: len(found[name]))
    return best if len(set(found[best])) >= 4 and len(found[best]) >= len(words) / 12 else None


def _are_english(words: list[str]) -> bool:
    from thetamap.core.lexicon import wordnet

    knows, common = wordnet.load().knows, _GIVEAWAYS["en"].union(_ENGLISH_GRAMMAR_WORDS.split())
    return sum(each in common or knows(each) for each in words) >= 0.8 * len(words)


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
