"""The .pca file: a zip of JSON, plain arrays and, optionally, Parquet. See docs/saved-format.md."""

import io
import json
import zipfile
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
from pydantic import PositiveInt

from pca_core.analysis import Analysis, fit
from pca_core.columns import ANNOTATIONS, as_categories, categorical, numeric_names
from pca_core.eigen import Eigenpairs
from pca_core.errors import DataError
from pca_core.exporting.files import write_files
from pca_core.limits import check_saved_bytes
from pca_core.model import Model
from pca_core.notes import Caution, Notes
from pca_core.preparing.derive import YEAR
from pca_core.preparing.encoding import Category, Encoder
from pca_core.preparing.recipe import Recipe
from pca_core.reading.options import ReadOptions
from pca_core.reading.table import file_bytes
from pca_core.reading.unpacking import ARCHIVE_ERRORS
from pca_core.settings import Settings
from pca_core.version import VERSION

FORMAT, FORMAT_VERSION = "pca-workbench", 1
_MANIFEST, _DATA = "manifest.json", "data.parquet"
_ARRAYS = ("kept", "fill", "centre", "scale", "eigenvalues", "eigenvectors")


class _Note(Settings):
    text: str
    caution: bool


class _Manifest(Settings):
    format: str
    format_version: int
    written_by: str
    name: str
    read_options: ReadOptions
    recipe: Recipe
    components: PositiveInt
    view: dict[str, Any]
    n_rows: PositiveInt
    numeric: tuple[str, ...]
    categories: tuple[Category, ...]
    notes: tuple[_Note, ...]
    reading_notes: tuple[_Note, ...]
    annotations: tuple[str, ...]
    has_data: bool


@dataclass(frozen=True, eq=False)
class Saved:
    """`model` is a whole Analysis if the data was saved. `view` belongs to the app."""

    model: Model
    components: int
    options: ReadOptions = field(default_factory=ReadOptions)
    name: str = "data"
    reading_notes: Notes = ()
    view: dict[str, Any] = field(default_factory=dict)


def save_analysis(
    analysis: Analysis,
    path: str | PathLike[str],
    components: int | None = None,
    *,
    options: ReadOptions | None = None,
    include_data: bool = True,
) -> None:
    """`options` are the Table's, so that new files can be read as the fitted one was."""
    path = Path(path)
    saved = Saved(analysis, analysis.checked_count(components), options or ReadOptions(), path.stem)
    write_files(path.parent, {path.name: lambda: to_bytes(saved, include_data=include_data)})


def load_analysis(source: str | PathLike[str] | bytes) -> Saved:
    """Open a .pca file, given as a path or as bytes."""
    data = source if isinstance(source, bytes) else file_bytes(source, check_saved_bytes)
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        check_saved_bytes(sum(member.file_size for member in archive.infolist()))
        manifest = _read_manifest(archive)
        model = _read_model(archive, manifest)
        if manifest.has_data:
            model = restore(model, _read_data(archive, manifest))
    except DataError:
        raise
    except (*ARCHIVE_ERRORS, KeyError, pa.ArrowException) as error:
        raise DataError("This is not a saved analysis, or it is damaged or cut short.") from error
    count, notes = model.checked_count(manifest.components), _notes(manifest.reading_notes)
    return Saved(model, count, manifest.read_options, manifest.name, notes, manifest.view)


def is_saved_analysis(data: bytes) -> bool:
    """We write the manifest first, so its name follows the zip's first header."""
    return data.startswith(b"PK") and data[30:].startswith(_MANIFEST.encode())


def restore(model: Model, frame: pd.DataFrame) -> Analysis:
    """A saved model joined to the table that it was fitted on. Its own axes are kept."""
    # A label may have come from joined sample information, which the fit does not need.
    roles = {role: getattr(model.recipe, role) for role in ("label", "id_column")}
    absent = {role: None for role, name in roles.items() if name not in (*frame.columns, YEAR)}
    analysis = fit(frame, model.recipe.replace(**absent))
    values = model.pairs.values
    if not (
        (analysis.features, analysis.n_rows) == (model.features, model.n_rows)
        and np.allclose(analysis.pairs.values, values, rtol=0, atol=1e-9 * values[0])
        and np.allclose(analysis.centre, model.centre, rtol=1e-9, atol=1e-9 * model.scale)
    ):
        raise DataError("This is not the table that the saved analysis was fitted on.")
    return replace(analysis, pairs=model.pairs)


def to_bytes(saved: Saved, *, include_data: bool) -> bytes:
    model, encoder = saved.model, saved.model.encoder
    frame = model.source if include_data and isinstance(model, Analysis) else None
    manifest = _Manifest(
        format=FORMAT,
        format_version=FORMAT_VERSION,
        written_by=VERSION,
        name=saved.name,
        read_options=saved.options,
        recipe=model.recipe,
        components=saved.components,
        view=saved.view,
        n_rows=model.n_rows,
        numeric=encoder.numeric,
        categories=encoder.categories,
        notes=_stored(model.notes),
        # They can quote cells, which must not leave in a file that holds no data.
        reading_notes=() if frame is None else _stored(saved.reading_notes),
        annotations=() if frame is None else frame.attrs.get(ANNOTATIONS, ()),
        has_data=frame is not None,
    )
    arrays = (encoder.kept, encoder.fill, model.centre, model.scale, *vars(model.pairs).values())
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr(_MANIFEST, manifest.to_json(), zipfile.ZIP_DEFLATED)
        for name, array in zip(_ARRAYS, arrays, strict=True):
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)
        if frame is not None:
            archive.writestr(_DATA, _parquet(frame))
    # Never hand out a file that could not be opened again.
    check_saved_bytes(max(out.tell(), 0 if frame is None else 8 * frame.size))
    return out.getvalue()


def _parquet(frame: pd.DataFrame) -> bytes:
    """Whatever is no number is stored as the labels that the analysis made of it."""
    numeric = set(numeric_names(frame))
    frame = frame.copy(deep=False)
    for name in frame.columns.tolist():
        if name not in numeric:
            frame[name] = categorical(*as_categories(frame[name]))
    frame.attrs = {}
    # Parquet has one set of names for columns and index, so the index goes without.
    return frame.rename_axis([None] * frame.index.nlevels).to_parquet(write_statistics=False)


def _read_manifest(archive: zipfile.ZipFile) -> _Manifest:
    text = archive.read(_MANIFEST)
    header = json.loads(text)
    if not isinstance(header, dict) or header.get("format") != FORMAT:
        raise ValueError("another program's manifest")
    if (found := header["format_version"]) != FORMAT_VERSION:
        raise DataError(
            f"This analysis has format version {found!s:.20}, and this PCA Workbench reads version "
            f"{FORMAT_VERSION}. It was saved by a newer release: upgrade to open it."
        )
    return _Manifest.model_validate_json(text)


def _read_model(archive: zipfile.ZipFile, manifest: _Manifest) -> Model:
    kept, fill, centre, scale, values, vectors = (_read_array(archive, name) for name in _ARRAYS)
    if kept.dtype.kind != "i" or not np.isin(kept, range(len(manifest.numeric))).all():
        raise ValueError("unknown features")
    encoder = Encoder(manifest.recipe, manifest.numeric, kept, fill, manifest.categories)
    p = len(encoder.sources) if kept.ndim == 1 else 0
    shapes = [array.shape for array in (fill, centre, scale, values, vectors)]
    rank = np.count_nonzero(values > 0)
    if not (
        shapes == [kept.shape, (p,), (p,), (min(manifest.n_rows - 1, p),), (p, rank)]
        and all(len(category.levels) == len(category.shares) for category in encoder.categories)
        and (scale > 0).all()
        and np.allclose(np.linalg.norm(vectors, axis=0), 1)
    ):
        raise ValueError("inconsistent arrays")
    pairs, notes = Eigenpairs(values, vectors), _notes(manifest.notes)
    return Model(manifest.recipe, notes, manifest.n_rows, encoder, centre, scale, pairs)


def _read_array(archive: zipfile.ZipFile, name: str) -> Any:
    """From the member's own bytes, so that a header cannot ask for more memory than they fill."""
    stream = io.BytesIO(archive.read(f"{name}.npy"))
    np.lib.format.read_magic(stream)
    shape, fortran, dtype = np.lib.format.read_array_header_1_0(stream)
    if dtype.kind not in "if":
        raise ValueError("not numbers")
    array = np.frombuffer(stream.read(), dtype).reshape(shape, order="F" if fortran else "C")
    if not np.isfinite(array).all():
        raise ValueError("not finite")
    return array


def _read_data(archive: zipfile.ZipFile, manifest: _Manifest) -> pd.DataFrame:
    stored = pyarrow.parquet.ParquetFile(pa.BufferReader(archive.read(_DATA)))
    about = stored.metadata
    unpacked = sum(about.row_group(i).total_byte_size for i in range(about.num_row_groups))
    check_saved_bytes(max(unpacked, 8 * about.num_rows * about.num_columns))
    frame: pd.DataFrame = stored.read().to_pandas()
    if manifest.annotations:
        frame.attrs[ANNOTATIONS] = manifest.annotations
    return frame


def _stored(notes: Notes) -> tuple[_Note, ...]:
    return tuple(_Note(text=note, caution=isinstance(note, Caution)) for note in notes)


def _notes(stored: tuple[_Note, ...]) -> Notes:
    return tuple(Caution(note.text) if note.caution else note.text for note in stored)
