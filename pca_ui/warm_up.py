"""Load the app's code while the browser loads the page."""

import threading

from pca_ui.imports import loading_code


def _load() -> None:
    with loading_code():
        # SciPy can wait: it loads while the browser draws the first picture.
        import pca_ui.panels.page_frame  # noqa: F401


_LOADING = threading.Thread(target=_load, daemon=True)


def start() -> None:
    _LOADING.start()


def wait() -> None:
    """Call it before importing more: two threads that import pandas at once can both fail."""
    if _LOADING.is_alive():
        _LOADING.join()
