"""Start the app from any folder, settle whom it is for, and open it in the browser."""

import secrets
import sys
import threading
import webbrowser
from pathlib import Path

import click

from pca_core.base.errors import DataError
from pca_ui.server.home import users_home
from pca_ui.server.internals import base_path, is_set_by_the_user, run_streamlit, server_option
from pca_ui.server.locations import APP
from pca_ui.server.owner import PARAMETER, Owner, reserve_for
from pca_ui.server.starting_file import has_starting_file, start_on


def launch(streamlit_flags: list[str], file: str | None = None) -> int:
    """Run the server until it is stopped. It starts on the `file`, if there is one."""
    try:
        if file:
            start_on(Path(file))
    except DataError as error:
        print(f"pca-workbench: {error}", file=sys.stderr)
        return 1
    try:
        # Streamlit finds the theme and the server settings in .streamlit/ beside the script.
        run_streamlit(["run", str(APP), *streamlit_flags], "pca-workbench")
    except click.Abort:
        pass  # Ctrl-C is the way to stop.
    except click.ClickException as error:
        error.show()
        return error.exit_code
    return 0


def announce() -> None:
    """Print the address and open it."""
    address, headless = _address(), server_option("headless")
    # A machine with no screen is headless unasked, which is no reason to give a file to everyone.
    if not headless or (has_starting_file() and not is_set_by_the_user("headless")):
        reserve_for(person := _owner())
        address += f"?{PARAMETER}={person.secret}"
    print(f"\n  PCA Workbench is at {address}\n  Press Ctrl+C to stop it.\n", flush=True)
    if not headless:
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()


def _owner() -> Owner:
    home = users_home()
    try:
        home.take_in_earlier_studies()
        return Owner(home, home.secret())
    except DataError as error:
        print(f"pca-workbench: Work cannot be saved in {home.folder}: {error}", file=sys.stderr)
        return Owner(home, secrets.token_hex(32))


def _address() -> str:
    bound = server_option("address")
    host = "127.0.0.1" if bound in (None, "0.0.0.0", "::") else bound
    scheme = "https" if server_option("sslCertFile") else "http"
    return f"{scheme}://{f'[{host}]' if ':' in host else host}:{server_option('port')}{base_path()}"
