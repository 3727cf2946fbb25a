"""What an explanation is made of, whichever learner gives it."""

from typing import NamedTuple


class Reason(NamedTuple):
    text: str
    weight: float
    """In log odds: above zero for the chosen label, below for its rival."""
