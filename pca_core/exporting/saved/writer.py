"""Write a .pca file."""

import io
import zipfile
from dataclasses import asdict
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from pca_core.base.columns import ANNOTATIONS, as_categories, categorical, numeric_names
from pca_core.base.limits import check_saved_bytes
from pca_core.base.version import VERSION
from pca_core.exporting.files import write_files
from pca_core.exporting.saved import manifest as layout
from pca_core.exporting.saved.manifest import (
    Arrays,
    Manifest,
    Saved,
    StoredLimits,
    StoredOriginal,
    StoredStep,
    stored_notes,
)
from pca_core.exporting.saved.rows import stored_rows
from pca_core.fitting.analysis import Analysis
from pca_core.fitting.model import Model
from pca_core.preparing.recipe import Recipe
from pca_core.preparing.steps.repair_steps import CORRECTED, EditCells
from pca_core.reading.options import ReadOptions
from pca_core.suggesting.review import input_files, options_of


def save_analysis(
    analysis: Model,
    path: str | PathLike[str],
    components: int | None = None,
    *,
    options: ReadOptions | None = None,
    include_data: bool = True,
) -> None:
    """Write a .pca file, whole or not at all.

    Args:
        analysis: What to save. A fit of files takes one more pass, for its sample of rows.
        path: Where.
        components: How many are kept. None means all.
        options: The Table's, so that new files can be read as the fitted one was. An analysis
            from `analyse` knows its own.
        include_data: Without the data, the file holds no row and still scores new ones.
    """
    path = Path(path)
    kept = analysis.kept_count(components)
    analysis = analysis.sampled(None if components is None else kept)
    saved = Saved(analysis, kept, options or options_of(analysis), path.stem)
    files = {path.name: lambda: to_bytes(saved, include_data=include_data)}
    write_files(path.parent, files, input_files(analysis) if isinstance(analysis, Analysis) else ())


def to_bytes(saved: Saved, *, include_data: bool) -> bytes:
    """The .pca file of `saved`. Only an Analysis has data to include."""
    model, frame, of_files = saved.model, None, None
    steps, arrays = _steps(model)
    arrays[layout.EIGENVALUES] = model.solved.variances
    arrays[layout.EIGENVECTORS] = model.solved.weights
    if model.turn is not None:
        arrays[layout.ROTATION] = model.turn
    if include_data and isinstance(model, Analysis):
        frame = model.source
        more, of_files = stored_rows(model)
        arrays |= more
    original = saved.original if frame is not None else None
    stored = None
    if original:
        stored = StoredOriginal(
            name=original.name, member=layout.ORIGINAL, options=original.options
        )
    # With the data, they are worked out when they are needed.
    limits = saved.limits if frame is None else None
    manifest = Manifest(
        format=layout.FORMAT,
        format_version=layout.FORMAT_VERSION,
        written_by=VERSION,
        name=saved.name,
        read_options=saved.options,
        recipe=_with_needed_edits(model) if frame is None else model.recipe,
        components=saved.components,
        n_rows=model.n_rows,
        numeric=model.numeric_columns,
        categories=model.categories,
        removed=model.encoder.adjustment.terms if model.encoder.adjustment else (),
        steps=steps,
        has_data=frame is not None,
        view=saved.view,
        notes=stored_notes(
            tuple(x for x in model.notes if frame is not None or not x.startswith(CORRECTED))
        ),
        doubts=model.doubts,
        # They can quote cells, which must not leave in a file that holds no data.
        reading_notes=() if frame is None else stored_notes(saved.reading_notes),
        annotations=() if frame is None else frame.attrs.get(ANNOTATIONS, ()),
        original=stored,
        feature_information=model.information,
        effective_rows=None if model.effective_rows == model.n_rows else model.effective_rows,
        level=saved.level,
        limits=StoredLimits(**asdict(limits)) if limits else None,
        files=of_files,
    )
    # Every choice is written, since a later release may have other defaults.
    text = manifest.model_dump_json(indent=2)
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr(layout.MANIFEST, text, zipfile.ZIP_DEFLATED)
        for name, array in arrays.items():
            with archive.open(name, "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)
        if frame is not None:
            archive.writestr(layout.DATA, to_parquet(frame))
        if original:
            archive.writestr(layout.ORIGINAL, original.data, zipfile.ZIP_DEFLATED, compresslevel=1)
        unpacked = sum(member.file_size for member in archive.infolist())
    # Never hand out a file that could not be opened again.
    check_saved_bytes(max(unpacked, 0 if frame is None else 8 * frame.size))
    return out.getvalue()


def _with_needed_edits(model: Model) -> Recipe:
    """Keep only the corrected cells without which the table would not give this model again."""
    recipe = model.recipe
    steps = (step for step in model.pipeline.steps if not isinstance(step, EditCells))
    read = {*(recipe.features or ()), recipe.label, *(x for step in steps for x in step.columns)}
    edits = tuple(edit for edit in recipe.cell_edits if edit.column in read)
    return recipe if edits == recipe.cell_edits else recipe.replace(cell_edits=edits)


def _steps(model: Model) -> tuple[tuple[StoredStep, ...], Arrays]:
    steps, arrays = [], Arrays()
    for number, step in enumerate((*model.encoder.steps, model.scaling), start=1):
        members = {name: f"steps/{number}-{step.field}/{name}.npy" for name in step.learned}
        steps.append(StoredStep(name=step.field, arrays=members))
        arrays |= {members[name]: array for name, array in step.learned.items()}
    return tuple(steps), arrays


def to_parquet(frame: pd.DataFrame) -> bytes:
    """Whatever in `frame` is no number is stored as the labels that an analysis makes of it."""
    numeric = set(numeric_names(frame))
    frame = frame.copy(deep=False)
    for name in frame.columns.tolist():
        if name not in numeric:
            frame[name] = categorical(*as_categories(frame[name]))
    frame.attrs = {}
    # Parquet has one set of names for columns and index, so the index goes without.
    return frame.rename_axis([None] * frame.index.nlevels).to_parquet(write_statistics=False)
