"""Open a .pca file of any release, trusting nothing in it."""

import io
import json
import zipfile
from dataclasses import replace
from functools import partial
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet

from pca_core.base.arrays import Floats
from pca_core.base.columns import ANNOTATIONS
from pca_core.base.errors import DataError
from pca_core.base.limits import check_saved_bytes
from pca_core.base.notes import quoted
from pca_core.base.stored_defaults import completed
from pca_core.exporting.saved import manifest as layout
from pca_core.exporting.saved.manifest import (
    Manifest,
    Original,
    Saved,
    StoredOriginal,
    StoredStep,
    plain_notes,
)
from pca_core.exporting.saved.migrations import Moved, migrate, newer
from pca_core.exporting.saved.rows import with_rows
from pca_core.fitting.components import Components
from pca_core.fitting.model import Model
from pca_core.preparing.encoder import Encoder
from pca_core.preparing.pipeline import Pipeline
from pca_core.preparing.steps.adjustment import RemoveEffects
from pca_core.preparing.steps.feature_selection import Selection
from pca_core.preparing.steps.step import NumberStep
from pca_core.reading.formats.archives import ARCHIVE_ERRORS
from pca_core.reading.several.bundle import file_bytes
from pca_core.results.outliers.distances import Limits


def load_analysis(source: str | PathLike[str] | bytes) -> Saved:
    """Open a .pca file.

    Args:
        source: Its path, or its bytes.

    Returns:
        `.model`, which is a whole Analysis if the data was included, `.components` and `.options`.
    """
    data = source if isinstance(source, bytes) else file_bytes(source, check_saved_bytes)
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        check_saved_bytes(sum(member.file_size for member in archive.infolist()))
        fields, moved = migrate(json.loads(archive.read(layout.MANIFEST)))
        manifest = Manifest.model_validate(completed(Manifest, fields))
        model = _read_model(archive, manifest, moved)
        if manifest.has_data:
            model = _with_data(archive, manifest, model)
        files = (manifest.original, manifest.samples, manifest.features)
        original, samples, features = (_read_original(archive, file) for file in files)
    except DataError:
        raise
    except (*ARCHIVE_ERRORS, AttributeError, LookupError, TypeError, pa.ArrowException) as error:
        raise DataError("This is not a saved analysis, or it is damaged or cut short.") from error
    count, notes = model.checked_count(manifest.components), plain_notes(manifest.reading_notes)
    about = (manifest.read_options, manifest.name, notes, manifest.view)
    limits = Limits(count, manifest.level, **dict(manifest.limits)) if manifest.limits else None
    saved = Saved(model, count, *about, original, samples, limits, manifest.level, features)
    return replace(saved, written_by=manifest.written_by)


def is_saved_analysis(data: bytes) -> bool:
    """We write the manifest first, so its name follows the zip's first header."""
    return data.startswith(b"PK") and data[30:].startswith(layout.MANIFEST.encode())


def _read_model(archive: zipfile.ZipFile, manifest: Manifest, moved: Moved) -> Model:
    pipeline = Pipeline.of(manifest.recipe)
    *number_steps, scaling_step = manifest.steps
    encoder = Encoder(manifest.numeric, (), pipeline.encoding.fitted_to(manifest.categories))
    for stored in number_steps:
        step = _read_step(archive, stored, pipeline, len(encoder.numbers))
        encoder = encoder.then(_with_terms(step, manifest))
    centre, scale = (_read_array(archive, scaling_step.arrays[n]) for n in ("centre", "scale"))
    values, vectors = (
        _read_array(archive, moved.get(name, name))
        for name in (layout.EIGENVALUES, layout.EIGENVECTORS)
    )
    p, rank = len(encoder.sources), int(np.count_nonzero(values > 0))
    count = manifest.n_eigenvalues(p)
    shapes = [array.shape for array in (centre, scale, values, vectors)]
    expected = {step.field for step in pipeline.number_steps if not isinstance(step, Selection)}
    if not (
        shapes == [(p,), (p,), (count,), (p, rank)]
        and expected <= {step.name for step in number_steps}
        and all(len(category.levels) == len(category.shares) for category in manifest.categories)
        and (scale > 0).all()
        and np.allclose(np.linalg.norm(vectors, axis=0), 1)
    ):
        raise ValueError("inconsistent arrays")
    model = Model(
        pipeline,
        encoder,
        pipeline.scaling.fitted_to(centre, scale),
        Components(vectors, values, float(values.sum())),
        _read_turn(archive, manifest, rank),
        manifest.n_rows,
        manifest.effective_rows or manifest.n_rows,
        manifest.feature_information,
        plain_notes(manifest.notes),
        manifest.doubts,
    )
    # Reads the feature information, so that damage there is found now.
    model.features  # noqa: B018
    return model


def _read_turn(archive: zipfile.ZipFile, manifest: Manifest, rank: int) -> Floats | None:
    if (rotation := manifest.recipe.rotation) is None:
        return None
    turn: Floats = _read_array(archive, layout.ROTATION)
    count = rotation.components
    # A rotation leaves every score with the variance 1.
    if (
        turn.shape != (count, count)
        or count > rank
        or not np.allclose(np.linalg.norm(np.linalg.inv(turn), axis=1), 1)
    ):
        raise ValueError("inconsistent arrays")
    return turn


def _read_step(
    archive: zipfile.ZipFile, stored: StoredStep, pipeline: Pipeline, width: int
) -> NumberStep:
    """`width` is the number of columns that reach the step."""
    if stored.name == Selection.field:
        positions = _read_array(archive, stored.arrays["positions"])
        if positions.dtype.kind != "i" or not np.array_equal(
            positions, np.intersect1d(positions, range(width))
        ):
            raise ValueError("unknown features")
        return Selection.of(positions)
    step = next((step for step in pipeline.number_steps if step.field == stored.name), None)
    if step is None:
        raise newer(f"has a step {quoted(stored.name)}")
    learned = {name: _read_array(archive, stored.arrays[name]) for name in step.learns}
    if any(array.shape[:1] != (width,) for array in learned.values()):
        raise ValueError("inconsistent arrays")
    return replace(step, learned=learned)


def _with_terms(step: NumberStep, manifest: Manifest) -> NumberStep:
    if not isinstance(step, RemoveEffects):
        return step
    step, terms = replace(step, terms=manifest.removed), manifest.removed
    if not (
        tuple(term.column for term in terms) == step.asked.remove
        and all(len(x.centres) == max(len(x.levels) - 1, 1) and x.scale > 0 for x in terms)
        and [x.shape[1:] for x in step.learned.values()] == [(step.lost_freedom,)] * 2 + [()] * 2
    ):
        raise ValueError("inconsistent arrays")
    return step


def _read_array(archive: zipfile.ZipFile, member: str) -> Any:
    """From the member's own bytes, so that a header cannot ask for more memory than they fill."""
    stream = io.BytesIO(archive.read(member))
    np.lib.format.read_magic(stream)
    shape, fortran, dtype = np.lib.format.read_array_header_1_0(stream)
    if dtype.kind not in "if":
        raise ValueError("not numbers")
    array = np.frombuffer(stream.read(), dtype).reshape(shape, order="F" if fortran else "C")
    if not np.isfinite(array).all():
        raise ValueError("not finite")
    return array


def _read_original(archive: zipfile.ZipFile, file: StoredOriginal | None) -> Original | None:
    return Original(file.name, archive.read(file.member), file.options, file.ids) if file else None


def _with_data(archive: zipfile.ZipFile, manifest: Manifest, model: Model) -> Model:
    frame = from_parquet(archive.read(layout.DATA))
    if manifest.annotations:
        frame.attrs[ANNOTATIONS] = manifest.annotations
    return with_rows(model, frame, manifest, archive.namelist(), partial(_read_array, archive))


def from_parquet(data: bytes) -> pd.DataFrame:
    """The table that `writing.to_parquet` stored as `data`, unless it would unpack too large."""
    stored = pyarrow.parquet.ParquetFile(pa.BufferReader(data))
    about = stored.metadata
    unpacked = sum(about.row_group(i).total_byte_size for i in range(about.num_row_groups))
    check_saved_bytes(max(unpacked, 8 * about.num_rows * about.num_columns))
    frame: pd.DataFrame = stored.read().to_pandas()
    return frame
