"""What the list on the left holds, and where in it the user is."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal, TypeVar

from thetamap.core.progress import Progress
from thetamap.core.project import Place, search
from thetamap.core.project.search import review
from thetamap.core.project.search.query import Order
from thetamap.core.project.search.review import Question
from thetamap.core.project.sharing import adjudication
from thetamap.core.project.sharing.adjudication import Dispute
from thetamap.core.project.sharing.agreement import Disagreement
from thetamap.gui.state import State
from thetamap.gui.state.events import Event

T = TypeVar("T")
ListKind = Literal["all", "search", "queue", "disagreements", "disputes"]
_QUEUE_AHEAD = 100


class Results:
    def __init__(self, state: State) -> None:
        self.changed, self.moved = Event[[]](), Event[[]]()
        self.shown = Event[[]]()
        """Another list has taken this one's place."""
        self.asked = Event[[str]]()
        """The queue has come to a label of this layer."""
        self.state = state
        self.kind: ListKind = "all"
        self.query = self.problem = ""
        self.order: Order | None = None
        self.position: int | None = None
        self.places: Sequence[Place] = ()
        self.disagreements: Sequence[Disagreement] = ()
        self.questions: list[Question] = []
        self.disputes: list[Dispute] = []
        self._known_disputes: adjudication.Known = {}
        self._sorted: list[int] = []
        state.project_changed.connect(self._start_over)
        state.contents_changed.connect(self._follow_contents)
        state.selection_changed.connect(self._follow)
        state.caught_up.connect(self._rerank)

    def __len__(self) -> int:
        if self.kind != "all":
            return len(self.places)
        return 0 if self.state.project is None else len(self.state.project)

    @property
    def layer(self) -> str | None:
        """What the queue is asking about, if the list is the queue."""
        is_asking = self.kind == "queue" and self.position is not None
        return self.questions[self.position or 0].layer if is_asking else None

    @property
    def disputed_key(self) -> str:
        """Of the verb that the list of disputes has come to, while no other is selected."""
        place = self.state.place
        if self.kind != "disputes" or self.position is None or place is None:
            return ""
        dispute = self.disputes[self.position]
        is_there = dispute.place[:2] in (place[:2], (place.sentence, None))
        return dispute.key if is_there else ""

    def place(self, at: int) -> Place:
        if self.kind != "all":
            return self.places[at]
        # Sentences that came after the sorting go last.
        return Place(self._sorted[at] if at < len(self._sorted) else at)

    def go(self, at: int) -> bool:
        if not 0 <= at < len(self):
            return False
        self.position = at
        self.state.go(self.place(at))
        self.moved.emit()
        if self.layer:
            self.asked.emit(self.layer)
        if self.kind == "queue" and len(self) - at < _QUEUE_AHEAD // 2:
            self._rerank()
        return True

    def step(self, by: int) -> bool:
        return self.go(0 if self.position is None else self.position + by)

    def show_all(self) -> None:
        self.state.workers.forget("results")
        self._show("all", ())

    def sort(self, order: Order | None) -> None:
        """Order the sentences, and the hits of this and of later searches."""

        def done(numbers: list[int]) -> None:
            self._sorted = numbers
            if self.kind == "search":
                self.search(self.query)
            else:
                self._show("all", ())

        self.order = order
        if order and (project := self.state.project):
            work = partial(search.find, project, "", order)
            self._find("sort", work, lambda hits: done(hits.sentences))
        else:
            self.state.workers.forget("sort")
            done([])

    def search(self, query: str, then_go: bool = True) -> None:
        if not query.strip() or self.state.project is None:
            self.show_all()
            return

        def done(hits: Sequence[Place], problem: str = "") -> None:
            self._show("search", hits, query, problem)
            if then_go:
                self.go(0)

        work = partial(search.find, self.state.project, query, self.order)
        self._find("results", work, done, lambda problem: done((), problem))

    def show_queue(self) -> None:
        def done(questions: list[Question]) -> None:
            self.questions = questions
            self._show("queue", [each.place for each in questions])
            self.go(0)

        if self.state.project is not None:
            work = partial(review.queue, self.state.project, _QUEUE_AHEAD)
            self._find("results", work, done)

    def show_disagreements(self, disagreements: Sequence[Disagreement]) -> None:
        self.disagreements = disagreements
        self._show("disagreements", [each.place for each in disagreements if each.place])
        self.go(0)

    def show_disputes(self) -> None:
        def done(disputes: list[Dispute]) -> None:
            if not disputes:
                self.state.notified.emit("No collected annotators disagree.")
                return
            self.disputes = disputes
            self._show("disputes", [each.place for each in disputes])
            self.go(next((at for at, each in enumerate(disputes) if not each.is_settled), 0))

        if (project := self.state.project) is not None:
            self._find(
                "results", partial(adjudication.disputes, project, self._known_disputes), done
            )

    def next_dispute(self) -> None:
        """Go to the next that is not settled, or else back to one that was passed over."""
        waiting = [at for at, each in enumerate(self.disputes) if not each.is_settled]
        if self.kind == "disputes" and waiting:
            self.go(next((at for at in waiting if at >= (self.position or 0)), waiting[0]))
        elif self.kind == "disputes":
            self.state.notified.emit("Every disagreement is settled. Shift+Q shows all sentences.")

    def _set_disputes(self, disputes: list[Dispute]) -> None:
        """Stay at the same one, if it is still there."""
        names = [(each.place.sentence, each.key) for each in disputes]
        now = None if self.position is None else self.disputes[self.position]
        name = now and (now.place.sentence, now.key)
        self.position = names.index(name) if name and name in names else None
        self.disputes, self.places = disputes, [each.place for each in disputes]
        self.changed.emit()

    def _find(
        self,
        topic: str,
        work: Callable[[Progress], T],
        done: Callable[[T], object],
        failed: Callable[[str], object] | None = None,
    ) -> None:
        """Search on a thread of its own, since it may wait for suggestions to be refreshed."""
        self.state.workers.forget(topic)
        self.state.workers.run("Searching", work, done, topic=topic, failed=failed, lane="search")

    def _show(
        self, kind: ListKind, places: Sequence[Place], query: str = "", problem: str = ""
    ) -> None:
        self.state.workers.forget("rerank")
        self.kind, self.places, self.query, self.problem = kind, places, query, problem
        self.position = None
        self.changed.emit()
        self.shown.emit()
        self._follow()

    def _start_over(self) -> None:
        if self.state.number is None:
            self.order, self._sorted, self._known_disputes = None, [], {}
            self._show("all", ())
            self._follow_contents()

    def _follow_contents(self) -> None:
        if self.kind == "disputes" and (passage := self.state.passage):
            self.state.workers.forget("rerank")  # It may have been read before this change.
            number, sentence = self.state.number, passage.sentence
            self._set_disputes(
                [e.within(sentence) if e.place.sentence == number else e for e in self.disputes]
            )
        else:
            self.changed.emit()
        if self.state.number is None and self.state.project is not None:
            self.go(self.state.project.last_edited or 0)

    def _follow(self) -> None:
        number = self.state.number
        if self.kind == "all" and number is not None:
            if self.position is None or self.place(self.position).sentence != number:
                self.position = self._sorted.index(number) if number < len(self._sorted) else number
                self.moved.emit()
        elif (place := self.state.place) and self.position:
            # Undo leads back to a verb that the list has passed.
            for at in range(self.position, max(self.position - 20, -1), -1):
                if self.places[at][:2] in (place[:2], (place.sentence, None)):
                    self.position = at
                    self.moved.emit()
                    return

    def _rerank(self) -> None:
        """What has been visited stays in the queue, and what lies ahead is ranked anew."""

        def done(ranked: list[Question]) -> None:
            visited = self.questions[: (self.position or 0) + 1]
            self.questions = list(dict.fromkeys(visited + ranked))
            self.places = [each.place for each in self.questions]
            self.changed.emit()

        if self.kind == "queue" and self.state.project is not None:
            work = partial(review.queue, self.state.project, _QUEUE_AHEAD + (self.position or 0))
            self._find("rerank", work, done)
        elif self.kind == "disputes" and self.state.project is not None:
            find = partial(adjudication.disputes, self.state.project, self._known_disputes)
            self._find("rerank", find, self._set_disputes)
        else:
            self.changed.emit()
