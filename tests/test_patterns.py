"""Regular expressions match alike on every Python that the package allows."""

import ast
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
# A bracket that closes a group, then a possessive quantifier.
POSSESSIVE_GROUP = re.compile(r"(?<!\\)(?:\\\\)*\)(?:[*+?]|\{\d*,?\d*\})\+")


@pytest.mark.parametrize("folder", ["core", "gui"])
def test_no_group_is_possessive(folder):
    """Python before 3.11.5 mismatches ``(?:…)*+``. Write ``(?>(?:…)*)``, which means the same."""
    found = [
        f"{path.relative_to(ROOT)}:{node.lineno}"
        for path in (ROOT / folder).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Constant) and POSSESSIVE_GROUP.search(str(node.value))
    ]
    assert not found
