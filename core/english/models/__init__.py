"""The English models: the default one, the published ones, and the memory-based one."""

from thetamap.core.archive import Migration, ModelFormat, labelled_in
from thetamap.core.schemes import ENGLISH


def english_format(kind: str, *later: Migration) -> ModelFormat:
    """`later` are the kind's own migrations, from version 2 on."""
    return ModelFormat(kind, ENGLISH.id, (labelled_in(("VerbNet and PropBank", 1)), *later))
