"""Write the script that repeats an analysis."""

from collections.abc import Mapping
from os import PathLike

from pca_core.exporting.files import write_files
from pca_core.exporting.script.parts import Script
from pca_core.exporting.script.standalone import standalone_script
from pca_core.exporting.script.with_library import library_script
from pca_core.fitting.analysis import Analysis
from pca_core.reading.options import ReadOptions
from pca_core.reading.several.bundle import file_bytes
from pca_core.reading.table import read_table
from pca_core.results.catalogue import Also, requests_for
from pca_core.results.finding import Request
from pca_core.suggesting.review import input_files, options_of


def write_script(
    analysis: Analysis,
    folder: str | PathLike[str],
    components: int | None = None,
    *,
    source: str | PathLike[str] | bytes | None = None,
    options: ReadOptions | None = None,
    also: Also = (),
) -> None:
    """Write reproduce.py, and cleaned.csv unless the script can start from the original file.

    Args:
        analysis: What the script repeats.
        folder: Where to write.
        components: How many scores it prints. None means all.
        source: The file that was read, as a path or as bytes. It is never written over.
        options: How it was read. None means as `analyse` did.
        also: Further results: their names, or each one's options by its name.
    """
    options = options or options_of(analysis)
    data = None if source is None else file_bytes(source)
    if data is not None:
        options = read_table(data, options).options
    kept = analysis.kept_count(components)
    script = build_script(analysis, kept, data, options, requests_for(analysis, kept, also))
    named = [source] if isinstance(source, str | PathLike) else []
    write_files(folder, script.files(), [*named, *input_files(analysis)])


def build_script(
    analysis: Analysis,
    kept: int,
    data: bytes | None,
    options: ReadOptions | None,
    further: Mapping[str, Request],
) -> Script:
    """Build the script for `kept` scores. `data` is the file, if any, as `options` read it."""
    options = options or ReadOptions()
    plain = None if further else standalone_script(analysis, kept, data, options)
    return plain or library_script(analysis, kept, data, options, further)
