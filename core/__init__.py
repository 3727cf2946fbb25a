"""The Python API of thetamap: who does what to whom, in the terms of VerbNet and PropBank.

>>> import thetamap.core as thetamap
>>> table = thetamap.to_dataframe(thetamap.label_text("Farmers expect heavy showers."))
>>> table[["filler", "propbank", "role"]].values.tolist()
[['Farmers', 'ARG0', 'Experiencer'], ['heavy showers', 'ARG1', 'Theme']]
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from thetamap.core.api import label_files, label_text, network, read, to_dataframe, train, write
    from thetamap.core.english.evaluation.evaluator import evaluate
    from thetamap.core.english.training.trainer import TrainOptions
    from thetamap.core.errors import InputError, ThetamapError
    from thetamap.core.formats.networkx_graph import to_networkx
__all__ = [
    "InputError",
    "ThetamapError",
    "TrainOptions",
    "evaluate",
    "label_files",
    "label_text",
    "network",
    "read",
    "to_dataframe",
    "to_networkx",
    "train",
    "write",
]
_HOMES = {
    "InputError": "errors",
    "ThetamapError": "errors",
    "TrainOptions": "english.training.trainer",
    "evaluate": "english.evaluation.evaluator",
    "to_networkx": "formats.networkx_graph",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that the command's help does not wait for NumPy."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES.get(name, 'api')}"), name)
