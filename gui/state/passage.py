"""One reading of a sentence as the panes show it, and the one selection within it."""

from dataclasses import dataclass, replace
from functools import cached_property

from thetamap.core.errors import InputError
from thetamap.core.graph import EP, Graph, read_mrs, split_predicate
from thetamap.core.project.editing.signatures import Signature, SignedSpot
from thetamap.core.records import Argument, Parse, Predicate, Sentence, Span, overlap
from thetamap.core.schemes import scheme_of


@dataclass(frozen=True)
class Selection:
    """What is highlighted in every pane. Corrections apply to its verb and its argument."""

    verb: int | None = None
    argument: int | None = None
    node: int | None = None
    """An EP, or a token where there is no MRS."""
    variable: str | None = None
    words: Span | None = None
    """In `Passage.text`, and only if a person pointed at them."""


def covers(outer: Span | None, inner: Span | None) -> bool:
    return bool(outer and inner and outer[0] <= inner[0] and inner[1] <= outer[1])


def is_word(ep: EP) -> bool:
    """Whether it stands for a word, and was not supplied by the grammar."""
    return ep.predicate.startswith("_") or bool(ep.constant) or ep.predicate == "pron"


def lemma_of(ep: EP) -> str:
    return ep.constant or split_predicate(ep.predicate)[0].rsplit("/", 1)[0]


class Passage:
    """One reading of a sentence. If it has no text or no offsets, lemmas stand in for words."""

    def __init__(self, sentence: Sentence, reading: int = 0) -> None:
        self.sentence, self.scheme = sentence, scheme_of(sentence.language)
        self.reading = reading if reading < len(sentence.parses) else 0
        self.parse = sentence.parses[self.reading] if sentence.parses else Parse("")
        self.verbs = self.parse.predicates
        self.signatures: dict[SignedSpot, Signature] = {}
        self.eps = self.graph.eps if self.graph else []
        self.text = sentence.text
        self.tokens = self.parse.syntax.tokens if self.parse.syntax else ()
        self.spans = [ep.span for ep in self.eps] or [token.span for token in self.tokens]
        """Of each node, in `text`."""
        self.has_words = not self.eps or (bool(self.text) and any(self.spans))
        if not self.has_words:
            self._use_lemmas_as_words()

    @cached_property
    def graph(self) -> Graph | None:
        try:
            return read_mrs(self.parse.mrs) if self.parse.mrs else None
        except InputError:
            return None

    def _use_lemmas_as_words(self) -> None:
        fillers = {argument.node for verb in self.verbs for argument in verb.arguments}
        self.text, self.spans = "", [None] * len(self.eps)
        for at, ep in sorted(enumerate(self.eps), key=lambda each: each[1].span or (0, 0)):
            if is_word(ep) or at in fillers:
                start = len(self.text)
                self.text += lemma_of(ep) + " "
                self.spans[at] = start, len(self.text) - 1

    def words(self, span: Span | None) -> str:
        return " ".join(self.text[slice(*span)].split()) if span else ""

    def node_span(self, node: int | None) -> Span | None:
        return self.spans[node] if node is not None and node < len(self.spans) else None

    def span_of(self, item: Predicate | Argument) -> Span | None:
        return item.span if self.has_words else self.node_span(item.node)

    def verb_of(self, selection: Selection) -> Predicate | None:
        return None if selection.verb is None else self.verbs[selection.verb]

    def argument_of(self, selection: Selection) -> Argument | None:
        verb = self.verb_of(selection)
        return (
            verb.arguments[selection.argument] if verb and selection.argument is not None else None
        )

    def highlighted_words(self, selection: Selection) -> Span | None:
        item = self.argument_of(selection) or self.verb_of(selection)
        if selection.words or not item or selection.node != item.node:
            return selection.words or self.node_span(selection.node)
        return self.span_of(item)

    def at(self, verb: int | None, argument: int | None = None) -> Selection:
        """Select a verb or one of its arguments, or the nearest thing that still exists."""
        if not self.verbs:
            return Selection()
        verb = min(verb or 0, len(self.verbs) - 1)
        arguments = self.verbs[verb].arguments
        if argument is None or not arguments:
            return self._with_node(Selection(verb), self.verbs[verb].node)
        argument = min(argument, len(arguments) - 1)
        return self._with_node(Selection(verb, argument), arguments[argument].node)

    def at_node(self, now: Selection, node: int, keep_verb: bool = False) -> Selection:
        """Select an EP, and with it the verb that it is or the slot that it fills."""
        for at, verb in enumerate(self.verbs):
            if verb.node == node and (at == now.verb or not keep_verb):
                return self.at(at)
        current = self.verb_of(now)
        filled = (
            at
            for at, argument in enumerate(current.arguments if current else ())
            if node in (argument.node, argument.via)
        )
        return self._with_node(Selection(now.verb, next(filled, None)), node)

    def at_variable(self, now: Selection, variable: str) -> Selection:
        label = self.graph.qeq.get(variable, variable) if self.graph else variable
        owners = [
            at
            for at, ep in enumerate(self.eps)
            if label == ep.label or (variable == ep.variable and not ep.is_quantifier)
        ]
        found = self.at_node(now, owners[0], keep_verb=True) if owners else Selection(now.verb)
        return replace(found, variable=variable)

    def at_words(self, now: Selection, words: Span, keep_verb: bool = True) -> Selection:
        """Select words, and with them their EP and the narrowest argument that holds them."""
        for at, verb in enumerate(self.verbs):
            if covers(self.span_of(verb), words) and (at == now.verb or not keep_verb):
                return replace(self.at(at), words=words)
        current = self.verb_of(now)
        holders = {
            at: span[1] - span[0]
            for at, argument in enumerate(current.arguments if current else ())
            if (span := self.span_of(argument)) and covers(span, words)
        }
        argument = min(holders, key=holders.__getitem__, default=None)
        nodes = [at for at, span in enumerate(self.spans) if overlap(span, words)]
        node = min(nodes, key=self._distance_from_word, default=None)
        return self._with_node(Selection(now.verb, argument, words=words), node)

    def _distance_from_word(self, node: int) -> tuple[int, bool, bool]:
        """A sort key that puts first the EP that a word most plainly stands for."""
        if not self.eps:
            return 0, False, False
        start, end = self.spans[node] or (0, 0)
        ep = self.eps[node]
        return self.text.count(" ", start, end), not is_word(ep), ep.is_quantifier

    def _with_node(self, selection: Selection, node: int | None) -> Selection:
        is_ep = node is not None and node < len(self.eps)
        return replace(
            selection, node=node, variable=self.eps[node or 0].variable if is_ep else None
        )
