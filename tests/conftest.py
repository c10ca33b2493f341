import gc
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from pca_core.demos import BANK_FILE
from tests.helpers import needs

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_collection_finish():
    # Or each collection of garbage would look through every module and test again.
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(scope="session")
def bank_file():
    path = Path(os.environ.get("PCA_WORKBENCH_DATA", ""), BANK_FILE).resolve()
    needs(path.is_file(), f"Set PCA_WORKBENCH_DATA to a folder that holds {BANK_FILE}")
    return path
