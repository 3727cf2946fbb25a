"""The scheme of Spanish and Catalan: AnCora's classes, numbers and roles."""

import re
from collections.abc import Iterable

from thetamap.core.errors import InputError
from thetamap.core.schemes.layers import Layer, Scheme
from thetamap.core.schemes.propbank import PropBankLayer

NUMBERS = ("ARG0", "ARG1", "ARG2", "ARG3", "ARG4", "ARGM", "ARGL")
ROLES = {
    "adv": "adverbial",
    "agt": "agent",
    "atr": "attribute",
    "ben": "beneficiary",
    "cau": "cause",
    "cot": "cotheme",
    "des": "destination",
    "efi": "final state",
    "ein": "initial state",
    "exp": "experiencer",
    "ext": "extension",
    "fin": "purpose",
    "ins": "instrument",
    "loc": "location",
    "mnr": "manner",
    "ori": "origin",
    "pat": "patient",
    "src": "source",
    "tem": "theme",
    "tmp": "time",
}
CLASSES = {
    "A11": "transitive causative",
    "A12": "ditransitive causative-state",
    "A13": "ditransitive causative-instrumental",
    "A21": "transitive agentive-patient",
    "A22": "transitive agentive-theme",
    "A23": "transitive agentive-extension",
    "A31": "ditransitive patient-locative",
    "A32": "ditransitive patient-benefactive",
    "A33": "ditransitive theme-locative",
    "A34": "ditransitive patient-theme",
    "A35": "ditransitive theme-cotheme",
    "B11": "unaccusative motion",
    "B12": "unaccusative passive-ditransitive",
    "B21": "unaccusative state",
    "B22": "unaccusative passive-transitive",
    "B23": "unaccusative theme-cotheme",
    "C11": "state existential",
    "C21": "state attributive",
    "C31": "state scalar",
    "C41": "state benefactive",
    "C42": "state experiencer",
    "D11": "inergative agentive",
    "D21": "inergative experiencer",
    "D31": "inergative source",
}
_FUNCTIONS = {
    "suj": "subject",
    "cd": "direct object",
    "ci": "indirect object",
    "creg": "prepositional object",
    "atr": "attribute",
    "cpred": "predicative complement",
    "cag": "agent complement",
    "cc": "adjunct",
    "ccl": "adjunct of place",
    "cct": "adjunct of time",
    "ao": "sentence adjunct",
    "et": "textual element",
    "mod": "verb modifier",
    "neg": "negation",
    "impers": "mark of an impersonal verb",
    "pass": "mark of a passive verb",
    "voc": "vocative",
}


def describe(name: str) -> str:
    """What a role, class or function stands for; empty if it is none of these.

    >>> describe("agt"), describe("suj")
    ('agent', 'subject')
    """
    return ROLES.get(name) or CLASSES.get(name) or _FUNCTIONS.get(name, "")


def group_of(verb_class: str) -> str:
    """Which of the 12 groups a class is in.

    >>> group_of("A21")
    'A2'
    """
    return verb_class[:2]


class AncoraClasses(Layer):
    def resolve(self, text: str) -> str:
        if re.fullmatch(r"[A-D]\d\d?", text.upper()):
            return text.upper()
        raise InputError(f"“{text}” is not a class of AnCora")

    def agree(self, annotated: str, predicted: str) -> bool:
        """CoNLL-2009 often gives just the group of a class: A2 for A21."""
        return annotated in (predicted, group_of(predicted))

    def search_names(self, value: str) -> Iterable[str]:
        return value, group_of(value), value[:1]


class AncoraRoles(Layer):
    def resolve(self, text: str) -> str:
        if re.fullmatch("[a-z]{3}", text.lower()):
            return text.lower()
        raise InputError(f"“{text}” is not a role of AnCora")


ANCORA = Scheme(
    "AnCora",
    1,
    (
        AncoraClasses("class", "class", "verb", CLASSES),
        PropBankLayer("propbank", "PropBank label", "argument", dict.fromkeys(NUMBERS, "")),
        AncoraRoles("role", "role", "argument", ROLES),
    ),
)
