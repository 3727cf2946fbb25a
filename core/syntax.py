"""The clause representation that all Spanish and Catalan formats are read into."""

from msgspec import Struct


class Syntax(Struct, frozen=True, omit_defaults=True, gc=False):
    """A sentence's words and clauses."""
