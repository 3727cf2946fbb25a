"""The grammar's predicates that stand for less than a word."""

from thetamap.core.graph import split_predicate

COLON = "_colon_v_id"
"""The mark in "Title: The Long Road", to which the grammar gives a verb's arguments."""
NON = "non"


def prefix_of(predicate: str, word: str = "") -> str:
    """The prefix that a predicate of this word stands for, if any.

    >>> prefix_of("_re-_a_again", "reopen"), prefix_of("neg", "nonpaying"), prefix_of("neg", "not")
    ('re', 'non', '')
    """
    if predicate == "neg":
        return NON if word.startswith(NON) else ""
    lemma, part_of_speech, _ = split_predicate(predicate)
    return lemma[:-1] if lemma.endswith("-") and part_of_speech == "a" else ""
