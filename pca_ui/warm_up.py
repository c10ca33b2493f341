"""Load the app's code while the browser loads the page."""

import gc
import sys
import threading

# The server gives up its turn at every read and write, and would wait 5 ms each time for the next.
_SWITCH_SECONDS = 0.0002


def _load() -> None:
    usual = sys.getswitchinterval()
    sys.setswitchinterval(_SWITCH_SECONDS)
    gc.disable()
    try:
        import pca_core as pc
        import pca_ui.panels.page_frame  # noqa: F401

        pc.summarise(pc.fit(pc.load_demo("wine").frame), 2)
    finally:
        # Streamlit collects garbage after every run, and need not look through the code each time.
        gc.freeze()
        gc.enable()
        sys.setswitchinterval(usual)


_LOADING = threading.Thread(target=_load, daemon=True)


def start() -> None:
    _LOADING.start()


def wait() -> None:
    """Call it before importing more: two threads that import pandas at once can both fail."""
    if _LOADING.is_alive():
        _LOADING.join()
