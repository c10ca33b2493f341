"""Start the app from any folder, and open it in the browser."""

import socket
import sys
import threading
import time
import webbrowser
from contextlib import suppress
from pathlib import Path

from pca_core.base.errors import DataError
from pca_ui.server.home import save_when
from pca_ui.server.locations import APP
from pca_ui.server.starting import start_on

_STARTUP_SECONDS = 60


def launch(streamlit_flags: list[str], file: str | None = None) -> int:
    """Each visitor starts on the `file`, if there is one."""
    import click

    # Slow to import, and `fit` has no need of it.
    from pca_ui.server.internals import run_streamlit, server_option

    try:
        if file:
            start_on(Path(file))
    except DataError as error:
        print(f"pca-workbench: {error}", file=sys.stderr)
        return 1
    save_when(lambda: server_option("headless") is False)
    threading.Thread(target=_open_browser_when_ready, daemon=True).start()
    try:
        # Streamlit finds the theme and the server settings in .streamlit/ beside the script.
        run_streamlit(["run", str(APP), *streamlit_flags], "pca-workbench")
    except click.Abort:
        pass  # Ctrl-C is the way to stop.
    except click.ClickException as error:
        error.show()
        return error.exit_code
    return 0


def _open_browser_when_ready() -> None:
    """Streamlit opens no tab for an `st.App`."""
    from pca_ui.server.internals import server_option

    deadline = time.monotonic() + _STARTUP_SECONDS
    while time.monotonic() < deadline:
        time.sleep(0.2)
        if server_option("port") is None:
            continue
        if server_option("headless"):
            return
        address, port = server_option("address"), server_option("port")
        host = "127.0.0.1" if address in (None, "0.0.0.0", "::") else address
        with suppress(OSError), socket.create_connection((host, port), timeout=1):
            scheme = "https" if server_option("sslCertFile") else "http"
            host = f"[{host}]" if ":" in host else host
            webbrowser.open(f"{scheme}://{host}:{port}/{server_option('baseUrlPath')}")
            return
