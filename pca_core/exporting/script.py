"""A script that repeats the analysis with pandas, NumPy and scikit-learn alone.

Users' text reaches the script only through `literal`, never through a comment.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from os import PathLike

import numpy as np
import pandas as pd

from pca_core.base.columns import unique_names
from pca_core.base.version import VERSION
from pca_core.exporting.doubts import doubt_sentence
from pca_core.exporting.files import write_files
from pca_core.exporting.further.catalogue import Also, findings_of
from pca_core.exporting.further.request import Finding, ScriptPart
from pca_core.exporting.plain_reading import cleaned_columns, plain_arguments
from pca_core.exporting.presenting import rotation_source
from pca_core.exporting.spreadsheets import inert, to_csv
from pca_core.exporting.templates import TEMPLATES
from pca_core.fitting.analysis import Analysis
from pca_core.fitting.matrices import whole_matrix
from pca_core.fitting.rotating import ROUNDING
from pca_core.preparing import polychoric
from pca_core.preparing.pipeline import Pipeline
from pca_core.preparing.steps.step import Facts, Step
from pca_core.reading.options import ReadOptions
from pca_core.reading.table import file_bytes, read_table
from pca_core.suggesting.review import input_files

_MOST_LISTED_FEATURES = 30
CLEANED_FILE = "cleaned.csv"


@dataclass(frozen=True, eq=False)
class Script:
    """`cleaned` is the table that the script starts from, if it cannot start from the file."""

    text: str
    cleaned: pd.DataFrame | None

    def files(self) -> dict[str, Callable[[], bytes]]:
        files: dict[str, Callable[[], bytes]] = {"reproduce.py": self.text.encode}
        if (cleaned := self.cleaned) is None:
            return files
        return {**files, CLEANED_FILE: lambda: to_csv(cleaned)}


def write_script(
    analysis: Analysis,
    folder: str | PathLike[str],
    components: int | None = None,
    *,
    source: str | PathLike[str] | bytes | None = None,
    options: ReadOptions | None = None,
    also: Also = (),
) -> None:
    """Write reproduce.py, and cleaned.csv unless pandas alone can read the original file.

    Args:
        analysis: What the script repeats.
        folder: Where to write.
        components: How many scores it prints. None means all.
        source: The file that was read, as a path or as bytes. It is never written over.
        options: How it was read.
        also: Further results: their names, or each one's options by its name.
    """
    data = None if source is None else file_bytes(source)
    if data is not None:
        options = read_table(data, options).options
    kept = analysis.kept_count(components)
    script = build_script(analysis, kept, data, options, findings_of(analysis, kept, also))
    named = [source] if isinstance(source, str | PathLike) else []
    write_files(folder, script.files(), [*named, *input_files(analysis)])


def build_script(
    analysis: Analysis,
    components: int,
    data: bytes | None,
    options: ReadOptions | None,
    further: Iterable[Finding] = (),
) -> Script:
    """The script for `components` scores. `data` is the file, if any, as `options` read it."""
    if analysis.whole:
        return _files_script(analysis, components, options)
    parts: list[ScriptPart] = []
    for own in (finding.script() for finding in further):
        parts += [part for part in (*own.after, own) if part not in parts]
    if analysis.recipe.matrix:
        return _matrix_script(analysis, components, parts)
    pipeline, facts, source = analysis.pipeline, analysis.facts(), analysis.source
    read = [name for part in parts for name in part.columns]
    facts = replace(facts, used={*facts.used, *read})
    cleaned = cleaned_columns(source, list(facts.used))
    texts = cleaned.select_dtypes("category").columns.tolist()
    arguments = None
    if data is not None and options is not None:
        arguments = plain_arguments(data, options, source.columns.tolist(), cleaned)
    marker = unique_names([*cleaned.columns, "cleaned row"])[0][-1]
    levels = [level for name in texts for level in cleaned[name].cat.categories]
    guarded = not arguments and any(inert(text) != text for text in (*cleaned.columns, *levels))
    imports = {"import sys", *(["import re"] if guarded else [])}
    active = (step for step in pipeline.steps if step.script(facts) or step.field == "correlation")
    imports |= {line for step in active for line in step.imports}

    def lines(steps: Iterable[Step]) -> str:
        return "\n".join(line for step in steps for line in step.script(facts))

    every_line = lines(pipeline.steps)
    text = TEMPLATES.get_template("reproduce.py.jinja").render(
        version=VERSION,
        doubt=doubt_sentence(analysis),
        imports=sorted(imports | _imports(analysis, parts)),
        further=["\n".join(part.lines) for part in parts],
        arguments=arguments,
        marker=marker,
        text_types=dict.fromkeys(map(inert, texts), "str"),
        texts=texts,
        guarded=guarded,
        facts=facts,
        others=None if arguments else _other_columns(facts, cleaned),
        span=_span(facts) if arguments else None,
        table_lines=lines(pipeline.table_steps),
        row_lines=_row_lines(pipeline, facts),
        terms=facts.terms,
        uses=every_line.__contains__,
        latent=polychoric if facts.latent else None,
        number_lines=lines(pipeline.number_steps if analysis.numeric_columns else ()),
        encoding_lines=lines([pipeline.encoding]),
        scaling_lines=lines([pipeline.scaling]),
        components=components,
        **_presenting(analysis, components),
        convention=analysis.convention,
        share=float(analysis.explained_ratio.iloc[0]),
    )
    if arguments:
        return Script(text, None)
    numbers = pd.DataFrame({marker: np.arange(1, len(cleaned) + 1)})
    return Script(text, pd.concat([numbers, cleaned], axis=1))


def _row_lines(pipeline: Pipeline, facts: Facts) -> str:
    """The early lines see every row, as the core does, but after any differences."""
    first = [pipeline.differences] if pipeline.differences else []
    lines = [line for step in first for line in step.script(facts)]
    lines += [line for step in pipeline.steps for line in step.early_script(facts)]
    others = (step for step in pipeline.choosing_steps if step not in first)
    return "\n".join([*lines, *(line for step in others for line in step.script(facts))])


def _imports(analysis: Analysis, parts: list[ScriptPart]) -> set[str]:
    lines = {
        line for part in parts for line in ("import re", "from pathlib import Path", *part.imports)
    }
    pairs = "combinations(" in rotation_source(analysis)
    return lines | ({"from itertools import combinations"} if pairs else set())


def _presenting(analysis: Analysis, kept: int) -> dict[str, object]:
    """What presenting.py.jinja needs."""
    recipe, components = analysis.recipe, analysis.components
    return {
        "presenting": components is not analysis.solved,
        "rotation": recipe.rotation,
        "rotation_source": rotation_source(analysis),
        "rounding": ROUNDING,
        "reversed": [position for position in recipe.reversed_components if position < kept],
        "standardised": components.standardised,
        "names": components.names[:kept],
    }


def _matrix_script(analysis: Analysis, components: int, parts: list[ScriptPart]) -> Script:
    text = TEMPLATES.get_template("reproduce_matrix.py.jinja").render(
        version=VERSION,
        doubt=doubt_sentence(analysis),
        scaling=analysis.pipeline.scaling,
        imports=sorted({"import sys", *_imports(analysis, parts)}),
        further=["\n".join(part.lines) for part in parts],
        components=components,
        **_presenting(analysis, components),
        convention=analysis.convention,
    )
    return Script(text, whole_matrix(analysis.source).loc[analysis.features, analysis.features])


def _other_columns(facts: Facts, cleaned: pd.DataFrame) -> list[str] | None:
    """Thousands of names would bury the method, so the script lists the others where it can."""
    derived = [name for name in facts.frame.columns.tolist() if name not in facts.source]
    available, wanted = [*cleaned.columns.tolist(), *derived], set(facts.numeric)
    in_order = [name for name in available if name in wanted] == facts.numeric
    if not in_order or len(wanted) <= _MOST_LISTED_FEATURES:
        return None
    return [name for name in available if name not in wanted]


def _span(facts: Facts) -> tuple[str, str] | None:
    """The first and last of many numeric features, if they stand side by side in the file."""
    numeric, names = facts.numeric, facts.source.columns.tolist()
    if len(numeric) <= _MOST_LISTED_FEATURES or numeric[0] not in facts.source:
        return None
    start = names.index(numeric[0])
    return (numeric[0], numeric[-1]) if names[start : start + len(numeric)] == numeric else None


def _files_script(analysis: Analysis, components: int, options: ReadOptions | None) -> Script:
    text = TEMPLATES.get_template("reproduce_files.py.jinja").render(
        version=VERSION,
        doubt=doubt_sentence(analysis),
        recipe=analysis.recipe.model_dump_json(exclude_defaults=True),
        options=(options or ReadOptions())
        .replace(footer_rows=None)
        .model_dump_json(exclude_defaults=True),
        components=components,
    )
    return Script(text, None)
