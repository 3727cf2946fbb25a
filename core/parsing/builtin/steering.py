"""Changing the tagger's scores where more is known than the network knew."""

from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from thetamap.core.learning.arrays import log_softmax
from thetamap.core.parsing.builtin.constraints import NEVER
from thetamap.core.parsing.builtin.inventory import Scores
from thetamap.core.parsing.builtin.model import TokenScores
from thetamap.core.parsing.builtin.morphology import verb_tag
from thetamap.core.tokens import TextToken

_STAND_INS = {"vb": "explore", "vbz": "explores", "vbd": "explored", "vbg": "exploring"}


def only(scores: Scores, allowed: NDArray[np.bool_]) -> Scores:
    """The log probabilities of tags, given that the tag is an allowed one."""
    return log_softmax(np.where(allowed, scores, np.float32(NEVER)))


def with_verbs(
    scores: TokenScores, verbs: Collection[int], verb_tags: NDArray[np.bool_]
) -> TokenScores:
    if not verbs:
        return scores
    lexical, tokens = scores.lexical.copy(), list(verbs)
    lexical[tokens] = only(lexical[tokens], verb_tags)
    return scores._replace(lexical=lexical)


def with_stand_ins(tokens: Sequence[TextToken], verbs: Collection[int]) -> list[TextToken]:
    """The sentence with a word that can only be a verb in the place of each of `verbs`.

    The network tags all words at once, so this is how the others learn what that word is.
    """
    swapped = list(tokens)
    for at in verbs:
        form = _STAND_INS[verb_tag(tokens[at].form.lower())]
        swapped[at] = tokens[at]._replace(
            form=form.title() if tokens[at].form.istitle() and not at else form
        )
    return swapped


def with_whole_verbs(
    scores: TokenScores, prefixes: Sequence[int], verb_tags: NDArray[np.bool_]
) -> TokenScores:
    """If either part of "co-wrote" is taken for a verb, the whole is one, on its first token."""
    if not prefixes:
        return scores
    scores = TokenScores(*(each.copy() for each in scores))
    lexical = scores.lexical
    for prefix in prefixes:
        stem = prefix + 2
        if verb_tags[lexical[stem].argmax()]:
            for rows in (scores.vectors[1:], lexical, scores.phrasal, scores.queries):
                rows[[prefix, stem]] = rows[[stem, prefix]]
        if verb_tags[lexical[prefix].argmax()]:
            lexical[prefix] = only(lexical[prefix], verb_tags)
            for rows in (lexical, scores.phrasal):
                rows[prefix + 1 : stem + 1] = NEVER
                rows[prefix + 1 : stem + 1, 0] = 0
        else:
            lexical[stem, verb_tags] = NEVER
    return scores
