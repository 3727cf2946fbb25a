"""PropBank's labels, whose numbers AnCora uses too."""

import re

from thetamap.core.errors import InputError
from thetamap.core.schemes.layers import Layer

NUMBERED = tuple(f"ARG{number}" for number in range(6))
MODIFIERS = {
    "ARGM-ADJ": "adjectival",
    "ARGM-ADV": "any other adverbial",
    "ARGM-CAU": "cause",
    "ARGM-COM": "companion",
    "ARGM-DIR": "direction",
    "ARGM-DIS": "discourse marker",
    "ARGM-EXT": "extent",
    "ARGM-GOL": "goal",
    "ARGM-LOC": "place",
    "ARGM-MNR": "manner",
    "ARGM-MOD": "modal",
    "ARGM-NEG": "negation",
    "ARGM-PRD": "secondary predication",
    "ARGM-PRP": "purpose",
    "ARGM-PRR": "a light verb’s noun",
    "ARGM-REC": "reciprocal or reflexive",
    "ARGM-TMP": "time",
}

_TYPED = re.compile(r"(?:ARG|A)[- ]?(?:([0-5AL])|(M)(?:[-_ ]([A-Z]{3}))?)")


class PropBankLayer(Layer):
    """It takes any label of the right shape, since corpora have more than the models give."""

    def resolve(self, text: str) -> str:
        if match := _TYPED.fullmatch(text.upper()):
            return "ARG" + "-".join(filter(None, match.groups()))
        raise InputError(f"“{text.upper()}” is not a PropBank label such as ARG0 or ARGM-TMP")
