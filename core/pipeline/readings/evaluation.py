"""How often a reading gets a verb's slots right, before and after reranking."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from thetamap.core.measures import percent
from thetamap.core.pipeline.engine import Engine
from thetamap.core.pipeline.readings import ranking
from thetamap.core.progress import Progress, in_batches, silent
from thetamap.core.records import Parse, Sentence, replace

WEIGHTS = (0.0, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.7, 1.0, 1.5, 2.0)
_BATCH = 20


@dataclass(frozen=True)
class Comparison:
    """Parsed sentences, with the number of the treebank's verbs that each reading gets right.

    A verb is right if the reading has a verb on the same word, with the same slots (arguments and
    modifiers), each with its head on the same word. Shares are percentages of all the verbs.
    """

    sentences: list[Sentence]
    right: list[list[int]]
    verbs: int

    def share(self, weight: float) -> float:
        """In the reading that comes first with this weight on the networks' evidence."""
        pairs = zip(self.sentences, self.right, strict=True)
        return self._percent(sum(right[ranking(s, weight)[0]] for s, right in pairs if right))

    @property
    def oracle(self) -> float:
        """In each sentence's best reading."""
        return self._percent(sum(max(right, default=0) for right in self.right))

    @property
    def best_weight(self) -> float:
        return max(WEIGHTS, key=self.share)

    def gap_closed(self, weight: float) -> float:
        gap = self.oracle - self.share(0)
        return 100 * (self.share(weight) - self.share(0)) / gap if gap else 0.0

    def _percent(self, count: int) -> float:
        return percent(count, self.verbs) or 0.0


def compare(engine: Engine, gold: Sequence[Sentence], progress: Progress = silent) -> Comparison:
    """Parse the text of treebanked sentences, with as many readings as `engine` is set to."""
    sentences, right, verbs = [], [], 0
    for batch in in_batches(gold, _BATCH, "Parsing", progress):
        truths = engine.label(batch)
        parsed = engine.label([Sentence(truth.id, truth.text) for truth in truths])
        for truth, sentence in zip(truths, parsed, strict=True):
            expected = _slots(truth.parses[0]) if truth.parses else set()
            parses = sentence.parses
            verbs += len(expected)
            right.append([len(expected & _slots(parse)) for parse in parses])
            scores = (Parse(p.source, p.score, evidence=p.evidence) for p in parses)
            sentences.append(replace(sentence, parses=tuple(scores)))
    return Comparison(sentences, right, verbs)


def _slots(parse: Parse) -> set[Hashable]:
    return {
        (
            verb.span and verb.span[0],
            frozenset((a.slot, a.head and a.head[0]) for a in verb.arguments if not a.understood),
        )
        for verb in parse.predicates
    }
