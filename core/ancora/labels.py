"""AnCora's labels: how the learners write them, and what they mean."""

from functools import cache

from thetamap.core.records import NO_LABEL

NONE = "NONE"
"""The label of a sibling that has no role."""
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
# The 43 roles that a lexicon says a verb allows or not: all but the rarest of AnCora 3.0.
COMMON_ROLES = tuple(
    f"{number} {role}".strip()
    for number, roles in {
        "ARG0": "agt cau exp src",
        "ARG1": "ext loc pat src tem tmp",
        "ARG2": "atr ben cot efi ein exp ext ins loc ori tem",
        "ARG3": "atr ben ein exp fin ins loc ori",
        "ARG4": "des efi",
        "ARGM": "adv atr cau des ext fin ins loc mnr ori tmp",
        "ARGL": "",
    }.items()
    for role in roles.split() or [""]
)


def describe(name: str) -> str:
    """What a role, class or function stands for; empty if it is none of these.

    >>> describe("agt"), describe("suj")
    ('agent', 'subject')
    """
    return ROLES.get(name) or CLASSES.get(name) or _FUNCTIONS.get(name, "")


def joined(number: str | None, role: str | None) -> str:
    """
    >>> joined("ARG0", "agt"), joined("ARGL", None), joined(None, None)
    ('ARG0 agt', 'ARGL', 'NONE')
    """
    return f"{number} {role or ''}".strip() if number else NONE


@cache
def split(label: str) -> tuple[str, str]:
    if label == NONE:
        return NO_LABEL, NO_LABEL
    number, _, role = label.partition(" ")
    return number, role


def group_of(verb_class: str) -> str:
    """Which of the 12 groups a class is in.

    >>> group_of("A21")
    'A2'
    """
    return verb_class[:2]
