"""Every use of Streamlit's insides. Check this file when Streamlit is upgraded."""

from typing import Any

from streamlit import config, runtime
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.web import cli


def run_streamlit(arguments: list[str], program: str) -> None:
    """As the `streamlit` command would, but with click's exceptions left to the caller."""
    cli.main(arguments, program, standalone_mode=False)


def server_option(name: str) -> Any:
    """An option under [server], once the server runs. Until then its port is not settled: None."""
    return config.get_option(f"server.{name}") if runtime.exists() else None


def release_upload(file_id: str) -> None:
    """Streamlit would otherwise hold every upload until the page is closed."""
    context = get_script_run_ctx()
    if context and isinstance(files := context.uploaded_file_mgr, MemoryUploadedFileManager):
        files.remove_file(context.session_id, file_id)


def ends_a_run(sent: bytes) -> bool:
    """Whether this message to the browser says that the script has finished."""
    # That one is short, and a chart is not worth parsing.
    return len(sent) < 4096 and ForwardMsg.FromString(sent).HasField("script_finished")


def timer_message(seconds: float) -> bytes:
    """What `st.fragment(run_every=seconds)` sends to the browser, here for no fragment at all."""
    message = ForwardMsg()
    message.auto_rerun.interval = seconds
    message.auto_rerun.fragment_id = "reconnect"
    return bytes(message.SerializeToString())
