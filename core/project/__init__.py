"""A project: one SQLite file with labelled sentences and the log of a person's edits.

`Project` opens one, and `edits` makes the steps that it applies. Searching, reviewing, merging
and the rest are functions in the modules beside them, which take the project first.
"""

from thetamap.core.pipeline.labelling import TYPED
from thetamap.core.project import edits
from thetamap.core.project.database import ProjectError
from thetamap.core.project.edits import Step
from thetamap.core.project.index import Row
from thetamap.core.project.places import Hits, Place
from thetamap.core.project.saving import Unsaved, read, recoverable, save
from thetamap.core.project.store import SUFFIX, Project

__all__ = [
    "SUFFIX",
    "TYPED",
    "Hits",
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
