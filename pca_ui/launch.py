"""Start the app from any folder, and open it in the browser."""

import socket
import threading
import time
import webbrowser
from contextlib import suppress

from pca_ui.locations import APP

_STARTUP_SECONDS = 60


def launch(streamlit_flags: list[str]) -> int:
    import click
    from streamlit.web import cli

    threading.Thread(target=_open_browser_when_ready, daemon=True).start()
    try:
        # Streamlit finds the theme and the server settings in .streamlit/ beside the script.
        cli.main(["run", str(APP), *streamlit_flags], "pca-workbench", standalone_mode=False)
    except click.Abort:
        pass  # Ctrl-C is the way to stop.
    except click.ClickException as error:
        error.show()
        return error.exit_code
    return 0


def _open_browser_when_ready() -> None:
    """Streamlit opens no tab for an `st.App`. Its port is settled only once the runtime exists."""
    from streamlit import config, runtime

    deadline = time.monotonic() + _STARTUP_SECONDS
    while time.monotonic() < deadline:
        time.sleep(0.2)
        if not runtime.exists():
            continue
        if config.get_option("server.headless"):
            return
        address, port = config.get_option("server.address"), config.get_option("server.port")
        host = "127.0.0.1" if address in (None, "0.0.0.0", "::") else address
        with suppress(OSError), socket.create_connection((host, port), timeout=1):
            scheme = "https" if config.get_option("server.sslCertFile") else "http"
            host = f"[{host}]" if ":" in host else host
            webbrowser.open(f"{scheme}://{host}:{port}/{config.get_option('server.baseUrlPath')}")
            return
