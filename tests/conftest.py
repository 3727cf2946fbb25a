import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of public corpora. Tests that need it are skipped without it."""
    folder = os.environ.get("THETAMAP_DATA")
    if not folder:
        pytest.skip("THETAMAP_DATA is not set")
    return Path(folder)


@pytest.fixture(scope="session")
def cases():
    """Small inputs of the kinds that trip tools in this field."""
    return Path(__file__).parent / "cases"
