"""Load the app's code while the browser loads the page."""

import gc
import threading


def _load() -> None:
    gc.disable()
    try:
        # SciPy can wait: it loads while the browser draws the first picture.
        import pca_ui.panels.page_frame  # noqa: F401
    finally:
        # Streamlit collects garbage after every run, and need not look through the code each time.
        gc.freeze()
        gc.enable()


_LOADING = threading.Thread(target=_load, daemon=True)


def start() -> None:
    _LOADING.start()


def wait() -> None:
    """Call it before importing more: two threads that import pandas at once can both fail."""
    if _LOADING.is_alive():
        _LOADING.join()
