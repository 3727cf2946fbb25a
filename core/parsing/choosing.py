"""The parser that the settings ask for. Only that one is imported."""

from thetamap.core.parsing import Parser
from thetamap.core.progress import Waiting
from thetamap.core.settings import Settings


def open_parser(settings: Settings, waiting: Waiting = lambda: None) -> Parser:
    if settings.ace_grammar:
        from thetamap.core.parsing.ace import AceParser

        return AceParser(settings, waiting)
    from thetamap.core.parsing.builtin.parser import BuiltinParser

    return BuiltinParser(settings.parser, settings.threads, waiting)
