"""A project: one SQLite file with labelled sentences and the log of a person's edits.

`Project` opens one, and `edits` makes the steps that it applies. Searching, sharing and
relabelling are functions in the folders beside them, which take the project first.
"""

from thetamap.core.files import PROJECT_SUFFIX as SUFFIX
from thetamap.core.pipeline.typed_text import TYPED
from thetamap.core.project.editing import edits
from thetamap.core.project.editing.edits import Step
from thetamap.core.project.places import Hits, Place
from thetamap.core.project.saving import Unsaved, read, recoverable, save
from thetamap.core.project.storage.index import Row
from thetamap.core.project.storage.sql import ProjectError
from thetamap.core.project.store import Project
from thetamap.core.project.teaching import MissingModel

__all__ = [
    "SUFFIX",
    "TYPED",
    "Hits",
    "MissingModel",
    "Place",
    "Project",
    "ProjectError",
    "Row",
    "Step",
    "Unsaved",
    "edits",
    "read",
    "recoverable",
    "save",
]
