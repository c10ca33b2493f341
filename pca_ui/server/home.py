"""Whether work is saved, and where."""

import os
from collections.abc import Callable
from pathlib import Path

from platformdirs import user_data_path

from pca_ui.state.shelf import Home

# The command replaces this, since only it can know whether it opens the browser itself.
_opens_the_browser: Callable[[], bool] = bool


def save_when(opens_the_browser: Callable[[], bool]) -> None:
    """Someone who starts the app for themselves expects it to remember. A host does not."""
    global _opens_the_browser
    _opens_the_browser = opens_the_browser


def find_home() -> Home | None:
    """None where saving is off."""
    if named := os.environ.get("PCA_WORKBENCH_HOME"):
        folder = Path(named).expanduser().absolute()
    elif _opens_the_browser():
        folder = user_data_path("pca-workbench", appauthor=False)
    else:
        return None
    return Home(
        folder,
        most_bytes=float(os.environ.get("PCA_WORKBENCH_DISK_GB", "20")) * 1024**3,
        most_days=float(os.environ.get("PCA_WORKBENCH_DAYS", "90")),
    )
