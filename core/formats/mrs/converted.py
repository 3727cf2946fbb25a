"""What the readers that go through pydelphin have in common: each ends in a SimpleMRS string."""

import re
import warnings
from collections.abc import Callable
from typing import Any

from delphin import dmrs, mrs
from delphin.codecs import simplemrs
from delphin.exceptions import PyDelphinException

from thetamap.core.errors import InputError
from thetamap.core.graph import MAX_EPS, STRING, read_mrs
from thetamap.core.records import Parse, Sentence

# pydelphin's decoders take the structure of their input on trust.
_DAMAGE = (
    *(PyDelphinException, LookupError, AttributeError, TypeError, ValueError, NameError),
    *(ArithmeticError, RecursionError, StopIteration),
)
_VARIABLE = re.compile(rf"{STRING}|(?<= )([a-z])\d+(?= )")


def sentence_of(decode: Callable[[Any], Any], item: object, place: str) -> Sentence:
    """The record of the MRS or DMRS that `decode` makes of an item, or of why it could not."""
    identifier = text = ""
    try:
        with warnings.catch_warnings(action="ignore"):
            graph = decode(item)
            identifier = "" if graph.identifier is None else str(graph.identifier)
            text, graph.surface = str(graph.surface or ""), None
            encoded = _encoded(graph)
        read_mrs(encoded)
    except InputError as error:
        return Sentence(identifier, text, error=f"{place}: {error}")
    except _DAMAGE as error:
        cause = f"“{error.args[0]}” is missing" if isinstance(error, KeyError) else "incomplete"
        cause = getattr(error, "message", None) or cause
        return Sentence(identifier, text, error=f"{place}: not a valid MRS or DMRS ({cause})")
    return Sentence(identifier, text, parses=(Parse("file", mrs=encoded),))


def _encoded(graph: Any) -> str:
    if not 0 < len(graph.predications) <= MAX_EPS:
        raise InputError(
            f"{len(graph.predications):,} predications; the limits are 1 and {MAX_EPS:,}"
        )
    if not isinstance(graph, dmrs.DMRS):
        return str(simplemrs.encode(graph))
    # pydelphin numbers the variables differently on each run.
    numbers: dict[str, int] = {}

    def renumbered(match: re.Match[str]) -> str:
        return f"{match[1]}{numbers.setdefault(match[0], len(numbers))}" if match[1] else match[0]

    return _VARIABLE.sub(renumbered, simplemrs.encode(mrs.from_dmrs(graph)))
