"""The `pca-workbench` command: the app, or one of the commands in `command/`.

The imports take a second or two, so they wait until Ctrl-C can be answered.
"""

import signal
import sys
from contextlib import suppress
from types import FrameType

from pca_ui.imports import loading_code


def main(arguments: list[str] | None = None) -> int:
    """Run the command, and give its exit status."""
    arguments = sys.argv[1:] if arguments is None else arguments
    opened = None
    if arguments[:1] == ["open"] and arguments[1:] and not arguments[1].startswith("-"):
        _, opened, *arguments = arguments
    elif arguments and (
        not arguments[0].startswith("--") or arguments[0] in ("--help", "--version")
    ):
        return _run_until_stopped(arguments)
    with suppress(KeyboardInterrupt):
        with loading_code():
            from pca_ui.server.launch import launch
        return launch(arguments, opened)
    return 0


def _run_until_stopped(arguments: list[str]) -> int:
    """SIGTERM unwinds as Ctrl-C does, so that unfinished files are removed."""
    received: list[int] = []

    def stop(number: int, _frame: FrameType | None) -> None:
        received.append(number)
        raise KeyboardInterrupt

    wanted = [n for n in (signal.SIGINT, signal.SIGTERM) if signal.getsignal(n) != signal.SIG_IGN]
    earlier = {number: signal.signal(number, stop) for number in wanted}
    try:
        from pca_ui.command.parser import run

        return run(arguments)
    except BaseException as error:
        # A library may turn the interruption into an error of its own, such as ImportError.
        if not (received or isinstance(error, KeyboardInterrupt)):
            raise
        print("pca-workbench: Stopped before it had finished.", file=sys.stderr)
        return 128 + (received[0] if received else signal.SIGINT)
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
