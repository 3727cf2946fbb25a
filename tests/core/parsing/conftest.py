import pytest

from thetamap.core.parsing.builtin.parser import BuiltinParser


@pytest.fixture(scope="session")
def parser():
    return BuiltinParser()
