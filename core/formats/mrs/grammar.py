"""Refusing the MRS of a grammar other than the ERG, whose labels would be nonsense."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

from thetamap.core.errors import InputError
from thetamap.core.graph import read_mrs, split_predicate
from thetamap.core.lexicon import semi, wordnet
from thetamap.core.records import Sentence

_SENTENCES = 20
_FEWEST_WORDS = 2


def only_english(sentences: Iterator[Sentence], path: Path) -> Iterator[Sentence]:
    """A document passes unless most of its first nouns and verbs are no English words."""
    start = list(islice(sentences, _SENTENCES))
    words: dict[str, tuple[str, str]] = {}
    for parse in (parse for each in start for parse in each.parses[:1]):
        with suppress(InputError):
            for ep in read_mrs(parse.mrs or "").eps:
                lemma, part, _ = split_predicate(ep.predicate)
                if part in ("n", "v"):
                    words[ep.predicate] = lemma, part
    verbs = [lemma for lemma, part in words.values() if part == "v"]
    if len(words) >= _FEWEST_WORDS and not (verbs and all(map(semi.entries, verbs))):
        knows = wordnet.load().knows
        foreign = [name for name, (e, _) in words.items() if not (semi.entries(e) or knows(e))]
        if len(foreign) > 0.7 * len(words):
            raise InputError(
                "this MRS is from another grammar than the English Resource Grammar, which has "
                f"no {' or '.join(foreign[:2])}. If it is English, give --language en",
                path,
            )
    yield from chain(start, sentences)
