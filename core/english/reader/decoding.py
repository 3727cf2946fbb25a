"""From each token's scores to one verb's phrases."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from thetamap.core.english.reader.evidence import ArgumentPhrase
from thetamap.core.english.reader.inventory import CONTINUE, INSIDE
from thetamap.core.parsing.builtin.inventory import Scores
from thetamap.core.tokens import TextToken

_NEVER = -1e4
_LEAST = 0.4
"""A phrase whose label is less likely than this is wrong more often than right."""
_NEGATED = re.compile(r"(?i)(\w+?)(n'?t|(?<=can)not)")
_MODALS = {"ca", "can", "could", "wo", "would", "sha", "should", "must", "might", "need"}
_Group = tuple[int, list[range]]
"""A label's number, and the tokens of each part of its phrase."""


def label_scores(tags: Scores) -> Scores:
    """For each token: outside any argument, then each label, wherever in its phrase."""
    summed = np.exp(tags[:, 1:]).reshape(len(tags), -1, 3).sum(2)
    return np.concatenate([tags[:, :1], np.log(summed + 1e-30)], 1)


def phrases(
    tokens: Sequence[TextToken], tags: Scores, heads: Scores, names: Sequence[str]
) -> tuple[ArgumentPhrase, ...]:
    """The best labelling in which no number is used twice. `names` are the labels'."""
    chances = np.exp(label_scores(tags))[:, 1:]
    found: list[ArgumentPhrase] = []
    for label, parts in _without_repeats(tags.copy(), chances, names):
        inside = [at for part in parts for at in part]
        head = max(inside, key=lambda at: heads[at] - 100 * (not tokens[at].form[0].isalnum()))
        if chances[head, label] >= _LEAST:
            spans = tuple((tokens[part[0]].start, tokens[part[-1]].end) for part in parts)
            word, chance = tokens[head], min(float(chances[head, label]), 1.0)
            phrase = ArgumentPhrase(spans, (word.start, word.end), names[label], chance)
            found += _split_contraction(phrase, word) if len(inside) == 1 else [phrase]
    return tuple(found)


def _without_repeats(tags: Scores, chances: Scores, names: Sequence[str]) -> list[_Group]:
    """Of two phrases with one number, the less likely loses that number, and all is read again."""
    while True:
        groups = _groups(_best_path(tags))
        seen = set()
        for label, parts in sorted(groups, key=lambda g: -chances[g[1][0], g[0]].mean()):
            if label in seen and names[label][3:].isdigit():
                tags[[at for part in parts for at in part], 1 + 3 * label : 4 + 3 * label] = _NEVER
                break
            seen.add(label)
        else:
            return groups


def _best_path(tags: Scores) -> list[int]:
    """The likeliest tags in which a token is inside a phrase only after another of that phrase."""
    path: list[int] = tags.argmax(1).tolist()
    if all(_may_follow(before, tag) for before, tag in zip([0, *path], path, strict=False)):
        return path
    totals = np.empty_like(tags)
    total = np.full(tags.shape[1], _NEVER, tags.dtype)
    total[0] = 0
    for at, own in enumerate(tags):
        reached = np.full_like(total, total.max())
        reached[1 + INSIDE :: 3] = total[1:].reshape(-1, 3).max(1)
        total = totals[at] = reached + own
    following = 0
    for at in reversed(range(len(tags))):
        first, end = (0, None) if _may_follow(0, following) else (following - 1, following + 2)
        following = path[at] = first + int(totals[at, first:end].argmax())
    return path


def _may_follow(before: int, tag: int) -> bool:
    return tag == 0 or (tag - 1) % 3 != INSIDE or (before - 1) // 3 == (tag - 1) // 3


def _groups(path: list[int]) -> list[_Group]:
    groups: list[_Group] = []
    parts: list[range] = []
    for at, tag in enumerate(path):
        if tag:
            label, place = divmod(tag - 1, 3)
            if place == INSIDE:
                parts[-1] = range(parts[-1].start, at + 1)
                continue
            earlier = [own for other, own in groups if other == label]
            if place == CONTINUE and earlier:
                parts = earlier[-1]
            else:
                groups.append((label, parts := []))
            parts.append(range(at, at + 1))
    return groups


def _split_contraction(phrase: ArgumentPhrase, word: TextToken) -> Iterator[ArgumentPhrase]:
    """PropBank has two modifiers in "can't", which is one token here."""
    match = _NEGATED.fullmatch(word.form)
    if not match or phrase.propbank not in ("ARGM-NEG", "ARGM-MOD"):
        yield phrase
        return
    modal, negation = (word.start, word.end - len(match[2])), (word.end - len(match[2]), word.end)
    if match[1].lower() in _MODALS:
        yield ArgumentPhrase((modal,), modal, "ARGM-MOD", phrase.probability)
    yield ArgumentPhrase((negation,), negation, "ARGM-NEG", phrase.probability)
