"""The file that `pca-workbench open` names. No page can name one."""

from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakSet

import pca_core as pc

if TYPE_CHECKING:
    from pca_ui.state.tab_session import TabSession
    from pca_ui.state.workspace import Workspace

_files: list[tuple[str, bytes]] = []
_served: WeakSet["Workspace"] = WeakSet()


def start_on(path: Path) -> None:
    """Raises DataError for what the app would refuse outright."""
    # A start with no file does not wait for these.
    from pca_core.base.limits import check_saved_bytes
    from pca_core.exporting.saved.reader import is_saved_analysis
    from pca_core.reading.formats.archives import unpack
    from pca_core.reading.several.bundle import file_bytes

    data = file_bytes(path, check_saved_bytes)
    if is_saved_analysis(data) or path.suffix.lower() == ".pca":
        pc.load_analysis(data)
    else:
        unpack(data)
    _files[:] = [(path.name, data)]


def has_starting_file() -> bool:
    return bool(_files)


def hand_over(tab: "TabSession") -> None:
    """As if the visitor had uploaded it, once."""
    if _files and tab.work not in _served:
        _served.add(tab.work)
        tab.upload(*_files[0])
