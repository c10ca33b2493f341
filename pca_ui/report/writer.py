"""Write the report."""

from os import PathLike
from pathlib import Path

import pca_core as pc
from pca_core.exporting.files import write_files
from pca_core.results.catalogue import Also
from pca_core.suggesting.review import input_files, options_of
from pca_ui.report.html_page import to_html
from pca_ui.report.sections import document_of
from pca_ui.state import further
from pca_ui.state.study import Study
from pca_ui.state.view import View


def write_report(
    analysis: pc.Analysis,
    path: str | PathLike[str],
    components: int | None = None,
    *,
    name: str = "data",
    also: Also = (),
) -> None:
    """Write the report as one HTML file, or as a Word document.

    Args:
        analysis: The result.
        path: Where to write. A name that ends in .docx gives a Word document.
        components: How many are kept. None means 2, or as many as are rotated.
        name: What the report calls the data set.
        also: Further results: their names, or each one's options by its name.
    """
    table, path = pc.Table(analysis.source, options_of(analysis), ()), Path(path)
    kept = analysis.kept_count(components) if analysis.recipe.rotation else components or 2
    study = Study.detached(name, table, analysis, View(components=kept))
    study = further.requiring(study, also)
    build = build_word_report if path.suffix.lower() == ".docx" else build_report
    write_files(path.parent, {path.name: lambda: build(study)}, input_files(analysis))


def build_report(study: Study) -> bytes:
    """Build the HTML file, with the figures as `study`'s View has them."""
    return to_html(document_of(study))


def build_word_report(study: Study) -> bytes:
    """Build the .docx file, from the same sections as the HTML."""
    # Loaded only here, as most runs write no Word file.
    from pca_ui.report.word_document import to_docx

    return to_docx(document_of(study))
