"""What the readers that go through pydelphin have in common: each ends in a SimpleMRS string."""

import warnings
from collections.abc import Callable
from typing import Any

from delphin import dmrs, mrs
from delphin.codecs import simplemrs
from delphin.exceptions import PyDelphinException

from thetamap.core.errors import InputError
from thetamap.core.graph import MAX_EPS, read_mrs
from thetamap.core.records import Parse, Sentence

# pydelphin's decoders take the structure of their input on trust.
_DAMAGE = (PyDelphinException, LookupError, AttributeError, TypeError, ValueError, NameError)


def sentence_of(decode: Callable[[Any], Any], item: object, place: str) -> Sentence:
    """The record of the MRS or DMRS that `decode` makes of an item, or of why it could not."""
    try:
        with warnings.catch_warnings(action="ignore"):
            graph = decode(item)
            if len(graph.predications) > MAX_EPS:
                raise InputError(f"more than the limit of {MAX_EPS:,} predications")
            graph = mrs.from_dmrs(graph) if isinstance(graph, dmrs.DMRS) else graph
        identifier = "" if graph.identifier is None else str(graph.identifier)
        text, graph.surface = str(graph.surface or ""), None
        if not graph.rels:
            return Sentence(identifier, text, error=f"{place}: it has no predications")
        encoded = simplemrs.encode(graph)
        read_mrs(encoded)
    except InputError as error:
        return Sentence("", error=f"{place}: {error}")
    except (*_DAMAGE, RecursionError, StopIteration) as error:
        cause = f"“{error.args[0]}” is missing" if isinstance(error, KeyError) else "incomplete"
        cause = getattr(error, "message", None) or cause
        return Sentence("", error=f"{place}: not a valid MRS or DMRS ({cause})")
    return Sentence(identifier, text, parses=(Parse("file", mrs=encoded),))
