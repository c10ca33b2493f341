"""Every use of Streamlit's insides. Check this file when Streamlit is upgraded."""

import re
from collections.abc import Callable
from pathlib import Path
from threading import Thread
from typing import Any

from streamlit import config, delta_generator, file_util
from streamlit.components.v2.component_manager import BidiComponentManager
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import add_script_run_ctx, get_script_run_ctx
from streamlit.web import cli
from streamlit.web.server.starlette.starlette_websocket import is_host_allowed

# The charts' code blocks the browser for half a second, in which the server can make the page.
_RUN_ONCE_CONNECTED = """<script type=module>
const timer = setInterval(() => {
  if (!document.querySelector("[data-test-connection-state=CONNECTED]")) return;
  clearInterval(timer);
  import("./static/js/FILE");
}, 5);
</script>"""


def run_streamlit(arguments: list[str], program: str) -> None:
    """As the `streamlit` command would, but with click's exceptions left to the caller."""
    cli.main(arguments, program, standalone_mode=False)


def skip_searches() -> None:
    """Streamlit would search every package for components, and every module for a REPL."""
    BidiComponentManager.discover_and_register_components = lambda *_, **__: None  # type: ignore[method-assign]
    delta_generator._use_warning_has_been_displayed = True


def server_option(name: str) -> Any:
    return config.get_option(f"server.{name}")


def is_set_by_the_user(name: str) -> bool:
    return config.is_manually_set(f"server.{name}")


def is_allowed_host(host: str) -> bool:
    """Check `server.allowedHosts`, which Streamlit applies only to WebSockets."""
    return is_host_allowed(host)


def base_path() -> str:
    """Return the path of the first page, with a slash at each end."""
    return "/" + "".join(f"{part}/" for part in server_option("baseUrlPath").split("/") if part)


def app_page() -> str:
    """Return the HTML that every page of the app starts from.

    It fetches the charts' code at once, where Streamlit would wait for the first chart.
    """
    folder = Path(file_util.get_static_dir())
    [charts] = folder.glob("static/js/PlotlyChart.*.js")
    with charts.open(encoding="utf-8") as code:
        needed = [charts.name, *re.findall(r'from"\./([\w.-]+)"', code.read(4096))]
    early = "".join(f"<link rel=modulepreload href=./static/js/{name}>" for name in needed)
    early += _RUN_ONCE_CONNECTED.replace("FILE", charts.name)
    return (folder / "index.html").read_text("utf-8").replace("</head>", f"{early}</head>")


def release_upload(file_id: str) -> None:
    """Streamlit would otherwise hold every upload until the page is closed."""
    context = get_script_run_ctx()
    if context and isinstance(files := context.uploaded_file_mgr, MemoryUploadedFileManager):
        files.remove_file(context.session_id, file_id)


def start_in_session(thread: Thread) -> None:
    """Start `thread`, and let it use `st.session_state`."""
    add_script_run_ctx(thread).start()


def run_check() -> Callable[[], object]:
    """Return a function that ends this run of the script, if a click has begun another."""
    context = get_script_run_ctx()
    return context.yield_check if context else lambda: None


def ends_a_run(sent: bytes) -> bool:
    """Whether this message to the browser says that the script has finished."""
    return _short_message(sent).HasField("script_finished")


def download_in(sent: bytes) -> str:
    """Return the address of the file that this message hands to the browser, or nothing."""
    return str(_short_message(sent).backend_operation_response.deferred_file.url)


def _short_message(sent: bytes) -> ForwardMsg:
    """A chart is not worth parsing, so it counts as empty."""
    message: ForwardMsg = ForwardMsg.FromString(sent if len(sent) < 4096 else b"")
    return message


def timer_message(seconds: float) -> bytes:
    """What `st.fragment(run_every=seconds)` sends to the browser, here for no fragment at all."""
    message = ForwardMsg()
    message.auto_rerun.interval = seconds
    message.auto_rerun.fragment_id = "reconnect"
    return bytes(message.SerializeToString())
