"""The mark that every export carries while a correction is open."""

from pca_core.base.notes import Caution, Notes
from pca_core.exporting.files import Files
from pca_core.fitting.model import Model

DOUBT_FILE = "IN_DOUBT.txt"


def doubt_sentence(model: Model) -> str:
    """Why the result is in doubt. Empty if it is not."""
    return " ".join(["This result is in doubt.", *model.doubts]) if model.doubts else ""


def doubt_notes(model: Model) -> Notes:
    return (Caution(doubt_sentence(model)),) if model.doubts else ()


def doubt_file(model: Model) -> Files:
    """A CSV has no room for a remark, so a folder gets a file. With no doubt, an old one goes."""
    return {DOUBT_FILE: f"{doubt_sentence(model)}\n".encode if model.doubts else None}
