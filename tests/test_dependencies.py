"""What the source imports is declared, and not merely brought along by another package."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

ROOT = Path(__file__).parents[1]


def canonical(requirement):
    return re.match(r"[\w.-]+", requirement)[0].lower().replace("_", "-")


def imported_packages():
    files = (x for name in ("pca_core", "pca_ui", "pages") for x in (ROOT / name).rglob("*.py"))
    for file in (ROOT / "app.py", *files):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield node.module.partition(".")[0]


def test_every_import_is_a_declared_dependency():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    listed = project["dependencies"] + project["optional-dependencies"]["large"]
    declared = {*map(canonical, listed), "distributed"}  # An extra of Dask.
    owners = packages_distributions()
    others = set(imported_packages()) - {*sys.stdlib_module_names, "pca_core", "pca_ui"}
    assert [x for x in others if declared.isdisjoint(map(canonical, owners[x]))] == []
