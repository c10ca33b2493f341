"""Bring the manifest of another release to the form that this one reads."""

from collections.abc import Callable
from typing import Any

from pca_core.base.errors import DataError
from pca_core.base.notes import named
from pca_core.base.settings import Settings
from pca_core.exporting.saved.manifest import EIGENVALUES, EIGENVECTORS, FORMAT, FORMAT_VERSION
from pca_core.preparing.choices import CHOICES
from pca_core.preparing.recipe import Recipe
from pca_core.reading.options import ReadOptions

Json = dict[str, Any]
# For each member that has moved since: the name that it has in the file.
Moved = dict[str, str]


def migrate(manifest: Any) -> tuple[Json, Moved]:
    """`manifest`, as parsed from JSON, in the current version. Raises DataError if it is newer."""
    if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
        raise ValueError("another program's manifest")
    if manifest["format_version"] > FORMAT_VERSION:
        raise newer(f"has format version {manifest['format_version']!s:.20}")
    moved: Moved = {}
    while manifest["format_version"] < FORMAT_VERSION:
        manifest, more = _MIGRATIONS[manifest["format_version"]](manifest)
        moved |= more
    recipe = _known_fields(manifest["recipe"], Recipe)
    for field, choice in CHOICES.items():
        if field in recipe and recipe[field] not in choice.options:
            raise newer(f"uses {named([recipe[field]])} as its {field}")
    options = _known_fields(manifest["read_options"], ReadOptions)
    if original := manifest.get("original"):
        given = _known_fields(original.get("options", {}), ReadOptions)
        manifest = manifest | {"original": original | {"options": given}}
    return manifest | {"recipe": recipe, "read_options": options}, moved


def newer(sign: str) -> DataError:
    """The refusal of a file that shows this `sign` of a later release."""
    return DataError(
        f"This analysis {sign}, which this PCA Workbench does not know. It was saved by a newer "
        "release: upgrade to open it."
    )


def _known_fields(stored: Json, kind: type[Settings]) -> Json:
    """A later release's option can be passed over only where it is off."""
    if unknown := [name for name in stored if name not in kind.model_fields and stored[name]]:
        raise newer(f"uses {named(unknown)}")
    return {name: value for name, value in stored.items() if name in kind.model_fields}


def _from_version_1(old: Json) -> tuple[Json, Moved]:
    """Version 1 had six fixed arrays, and its steps followed from the Recipe."""
    recipe = old["recipe"]
    steps: list[tuple[str, dict[str, str]]]
    steps = [(name, {}) for name in ("row_normalisation", "transform") if recipe[name] != "none"]
    steps.append(("selection", {"positions": "kept.npy"}))
    if recipe["missing"] != "drop":
        steps.append(("missing", {"fill": "fill.npy"}))
    steps.append(("scaling", {"centre": "centre.npy", "scale": "scale.npy"}))
    new = old | {"format_version": 2, "steps": [{"name": n, "arrays": a} for n, a in steps]}
    return new, {EIGENVALUES: "eigenvalues.npy", EIGENVECTORS: "eigenvectors.npy"}


# Each takes a manifest of its version to the next.
_MIGRATIONS: dict[int, Callable[[Json], tuple[Json, Moved]]] = {1: _from_version_1}
