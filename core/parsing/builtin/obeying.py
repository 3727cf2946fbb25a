"""The best reading that obeys a person's constraints.

Each tagging is linked by the plans of `phrasing`, and the search climbs from one tagging to the
next, changing the tags that the constraints put under strain.
"""

from collections.abc import Iterator, Sequence
from threading import Event

from thetamap.core.parsing.builtin.assembling import Assembler
from thetamap.core.parsing.builtin.constraints import is_main_verb
from thetamap.core.parsing.builtin.demands import Demand
from thetamap.core.parsing.builtin.linking import LinkSource
from thetamap.core.parsing.builtin.model import ParserModel
from thetamap.core.parsing.builtin.phrasing import Phrase, plans
from thetamap.core.parsing.builtin.search import Reading, ReadingSearch
from thetamap.core.parsing.builtin.tagging import Tagger, Tagging, changed
from thetamap.core.progress import Waiting
from thetamap.core.tokens import TextToken

_DISOBEDIENCE = 100.0
"""What a reading loses for each demand that it does not meet."""
_TRIED_TOKENS, _FEWEST_TRIES, _MOST_TRIES, _AT_ONCE = 450, 4, 30, 5
_ROOM, _ROOM_IF_UNMET = 2.0, 15.0
"""How much less likely a tag may be to be tried, at the words that a demand names."""
_RIVAL_PLAN = 3.0


def unmet(reading: Reading, demands: Sequence[Demand]) -> list[Demand]:
    assembler = reading.assembler
    events = (row for row, kind in assembler.possible.types.items() if kind == "e")
    verbs = [assembler.anchors[row] for row in events if is_main_verb(assembler.predicates[row])]

    def is_met(demand: Demand) -> bool:
        if not demand.is_verb:
            return Phrase(demand, assembler).is_obeyed(reading.linking)
        return any(
            at <= demand.tokens[0] and demand.tokens[-1] < at + assembler.tagging.words[at].length
            for at in verbs
        )

    return [demand for demand in demands if not is_met(demand)]


class ObedientSearch(ReadingSearch):
    """`nodes` is the size of the free reading, against which the scores are reckoned."""

    def __init__(
        self,
        model: ParserModel,
        tokens: Sequence[TextToken],
        tagger: Tagger,
        demands: Sequence[Demand],
        nodes: int,
    ) -> None:
        super().__init__(model, tokens, tagger, Event())
        self._demands, self._nodes = demands, nodes

    def climb(self, starts: list[Tagging], share: float, waiting: Waiting) -> Iterator[Reading]:
        """Every reading that it tries, in its `share` of the time that a sentence has."""
        tries = min(max(_TRIED_TOKENS // len(self._tokens), _FEWEST_TRIES), _MOST_TRIES) * share
        taggings, tried = list(dict.fromkeys(starts)), set[Tagging]()
        best: Reading | None = None
        while taggings:
            waiting()
            tried.update(taggings)
            for reading in self._readings(taggings):
                best = reading if best is None or reading.score > best.score else best
                yield reading
            if best is None or len(tried) >= tries:
                return
            changes = self._repairs(best, self._rooms(best))
            others = (changed(best.assembler.tagging, change) for change in changes)
            taggings = [each for each in others if each not in tried][:_AT_ONCE]

    def _linked(self, assembler: Assembler, forced: dict[LinkSource, int]) -> Reading:
        phrases = [Phrase(each, assembler) for each in self._demands if not each.is_verb]
        ranked = plans(phrases, assembler)
        found: list[Reading] = []
        is_met = False
        for plan in ranked:
            if is_met and plan.cost > ranked[0].cost + _RIVAL_PLAN:
                break
            reading = self._scored(assembler, assembler.link(plan.forced, plan.barred), plan.forced)
            faults = len(unmet(reading, self._demands)) + (not reading.linking.is_connected)
            found.append(reading._replace(score=reading.score - _DISOBEDIENCE * faults))
            is_met = is_met or not faults
        return max(found, key=lambda reading: reading.score)

    def _rooms(self, reading: Reading) -> list[float]:
        rooms = [0.0] * len(self._tokens)
        failing = unmet(reading, self._demands)
        for demand in self._demands:
            is_unmet = demand in failing
            for token in (*(demand.tokens if is_unmet else demand.tokens[:1]), *demand.host):
                rooms[token] = max(rooms[token], _ROOM_IF_UNMET if is_unmet else _ROOM)
        return rooms
