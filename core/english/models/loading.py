"""What every English model offers, and opening one of any kind."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from pkgutil import resolve_name
from typing import Protocol

from thetamap.core.archive import archive_kind
from thetamap.core.english.models.instances import Belief, Instance
from thetamap.core.files import resource
from thetamap.core.labeller import Explanation
from thetamap.core.learning.bayes.network import Network
from thetamap.core.learning.bayes.sampling import Sampling

SHIPPED = "english.model"
KINDS = {
    "English model": "default.model:DefaultModel",
    "published English model": "published.model:PublishedModel",
    "memory-based English model": "memory:MemoryModel",
}
"""The class that reads each kind of file. Only the one in use is imported."""


class Inferrer(Protocol):
    def infer(
        self, instances: Sequence[Instance], sampling: Sampling | None = None
    ) -> list[Belief]:
        """The posteriors of each verb's labels, given those that its instance has."""


class EnglishModel(Inferrer, Protocol):
    def explain(self, instance: Instance, shown: Mapping[int, int | None]) -> Explanation:
        """`shown` maps the fillers that became arguments to their positions as arguments."""

    def network(self, lemma: str) -> Network: ...

    def verbs(self) -> list[str]: ...

    def teach(self, lemma: str, instances: Sequence[Instance]) -> None:
        """Replace what people's corrections add to a verb's tables."""

    def save(self, path: Path) -> None: ...


def load_model(path: Path | None = None) -> EnglishModel:
    """The shipped model, or the English one in a file."""
    path = path or resource(SHIPPED)
    name = KINDS.get(archive_kind(path), KINDS["English model"])
    model: EnglishModel = resolve_name(f"{__package__}.{name}").load(path)
    return model
