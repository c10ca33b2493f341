"""The script's templates. Users' text goes through their filter `py`."""

import jinja2

from pca_core.base.literals import literal

TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("pca_core.exporting", "."),
    trim_blocks=True,
    keep_trailing_newline=True,
    undefined=jinja2.StrictUndefined,
)
TEMPLATES.filters["py"] = literal
