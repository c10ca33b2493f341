"""The script for plain work, which needs only pandas, NumPy and scikit-learn."""

from collections.abc import Iterable

from pca_core.exporting.script.parts import MARKER, Script, cleaned_columns, column_list, render
from pca_core.exporting.script.read_csv_call import read_csv_arguments
from pca_core.fitting.analysis import Analysis
from pca_core.fitting.needs import Need
from pca_core.preparing.steps.step import Step
from pca_core.reading.options import ReadOptions
from pca_core.results.sheet import GUARD, inert

_NEEDS = (Need.ROWS, Need.EVERY_ROW, Need.PLAIN_COVARIANCE)


def standalone_script(
    analysis: Analysis, kept: int, data: bytes | None, options: ReadOptions
) -> Script | None:
    """Build it, or return None where a step has no few lines of pandas."""
    pipeline, components = analysis.pipeline, analysis.components
    if analysis.lacks(*_NEEDS) or components.standardised:
        return None
    facts = analysis.facts()
    code = {step: step.script(facts) for step in pipeline.steps}
    if None in code.values():
        return None

    def lines(steps: Iterable[Step]) -> str:
        return "\n".join(line for step in steps for line in code[step] or ())

    cleaned = cleaned_columns(facts.source, facts.used)
    texts = cleaned.select_dtypes("category").columns.tolist()
    arguments = data and read_csv_arguments(data, options, facts.source.columns.tolist(), cleaned)
    labels = (level for name in texts for level in cleaned[name].cat.categories)
    is_guarded = not arguments and any(inert(text) != text for text in (*cleaned, *labels))
    read = facts.source if arguments else cleaned
    derived = facts.frame.columns.difference(facts.source.columns, sort=False)
    fitted = set(analysis.encoder.numbers)
    text = render(
        "standalone",
        analysis,
        kept,
        arguments=arguments,
        marker=MARKER,
        texts=texts,
        text_types=dict.fromkeys(map(inert, texts), "str"),
        guard=GUARD if is_guarded else "",
        table_lines=lines(pipeline.table_steps),
        numeric=column_list(facts.numeric, [*read.columns, *derived], "table"),
        categorical=facts.categorical,
        row_lines=lines(pipeline.choosing_steps),
        constant=[name for name in facts.numeric if name not in fitted],
        feature_lines=lines([*(pipeline.number_steps if fitted else ()), pipeline.encoding]),
        scaling_lines=lines([pipeline.scaling]),
        convention=analysis.convention,
        reversed=[position for position in analysis.recipe.reversed_components if position < kept],
        names=components.names[:kept] if components.labels else None,
    )
    return Script(text, None if arguments else cleaned, stands_alone=True)
