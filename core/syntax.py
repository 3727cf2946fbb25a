"""The clause representation that all Spanish and Catalan formats are read into.

Tokens form a dependency tree in AnCora's style, whatever the input was: the lexical verb heads
its verb group and its clause, a copula too, and a preposition heads its phrase.
"""

from msgspec import Struct

ARGUMENT_FUNCTIONS = ("suj", "cd", "ci", "creg", "atr", "cpred", "cag", "cc", "ccl", "cct")
ROLELESS_FUNCTIONS = ("ao", "et", "mod", "neg", "impers", "pass", "voc")


class Record(Struct, frozen=True, omit_defaults=True, gc=False):
    """The base of all records: immutable, hashable, and stored without their default values."""


class Token(Record, frozen=True):
    form: str
    lemma: str
    tag: str
    """An EAGLES tag, such as ``vmis3s0``."""
    span: tuple[int, int] | None = None
    """None for the placeholder of an elided word."""
    head: int | None = None
    """The position of the token that it depends on."""
    relation: str = ""
    """An AnCora function, or else the category of the phrase that it heads."""


class Sibling(Record, frozen=True):
    """A constituent of a clause, other than its verb group and its punctuation."""

    function: str
    """suj, cd, cc and so on; empty for a conjunction and the like."""
    category: str
    top: int
    """The token that heads it in the tree: the preposition, if there is one."""
    head: int
    """Its content word."""
    first: int
    last: int
    span: tuple[int, int] | None = None
    """None if it is elided."""
    preposition: str = ""
    alternatives: tuple[str, ...] = ()
    """Other functions that it may have, where the input's relations do not tell them apart."""


class Clause(Record, frozen=True):
    verb: int
    """The lexical verb's token."""
    group: tuple[int, ...]
    """The tokens of the verb's whole form, with its auxiliaries."""
    siblings: tuple[Sibling, ...] = ()

    @property
    def focus(self) -> list[Sibling]:
        """The siblings that may have a role."""
        return [each for each in self.siblings if each.function not in ROLELESS_FUNCTIONS]


class Syntax(Record, frozen=True):
    """A sentence's words and clauses."""

    tokens: tuple[Token, ...] = ()
    clauses: tuple[Clause, ...] = ()
    format: str = ""
    """The format of `lines`: conllu or conll2009."""
    lines: tuple[str, ...] = ()
    """The input's own lines, so that writing labels back keeps every other column."""

    def clause_of(self, verb: int | None) -> Clause | None:
        """The clause of the predicate whose `node` is given."""
        return next((clause for clause in self.clauses if clause.verb == verb), None)
