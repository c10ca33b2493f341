"""The report: one HTML file that needs no network, with the app's own charts."""

from functools import partial
from os import PathLike
from pathlib import Path

import jinja2
import numpy as np
import pandas as pd
from markupsafe import Markup
from plotly.offline import get_plotlyjs

import pca_core as pc
from pca_core.base.notes import Caution
from pca_core.exporting.doubts import doubt_sentence
from pca_core.exporting.files import write_files
from pca_core.exporting.methods import methods_paragraph
from pca_core.results.catalogue import Also
from pca_core.results.finding import Finding
from pca_core.results.resampling import is_quick
from pca_core.results.retention.evidence import Evidence
from pca_core.results.variables.rotation_tables import rotated_components
from pca_core.results.variables.supplementary import has_supplementary
from pca_core.results.wording import correlations_note, files_sentence, recommend
from pca_core.suggesting.review import input_files
from pca_ui.charts.catalogue import MOST_COMPONENTS, leading_features, loadings
from pca_ui.charts.figure import Figure
from pca_ui.charts.finding_figures import FIGURES
from pca_ui.charts.outliers.distance_chart import outlier_chart
from pca_ui.charts.plotly_figure import draw
from pca_ui.charts.retention.scree import error_curve, scree
from pca_ui.charts.rows.projection import circle, projection
from pca_ui.charts.style import MOST_VECTOR_POINTS
from pca_ui.charts.variables.supplementary_marks import supplementary_kinds
from pca_ui.server.locations import STATIC, chart_extras
from pca_ui.state import further
from pca_ui.state.study import Study
from pca_ui.state.view import View

_MOST_TABLE_ROWS = 30
_WORST_ROWS = 10
_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(STATIC), autoescape=True, undefined=jinja2.StrictUndefined
)
_TEMPLATES.tests["caution"] = lambda note: isinstance(note, Caution)


def write_report(
    analysis: pc.Analysis,
    path: str | PathLike[str],
    components: int | None = None,
    *,
    name: str = "data",
    also: Also = (),
) -> None:
    """Write the report as one HTML file.

    Args:
        analysis: The result.
        path: Where to write.
        components: How many are kept. None means 2, or as many as are rotated.
        name: What the report calls the data set.
        also: Further results: their names, or each one's options by its name.
    """
    table, path = pc.Table(analysis.source, pc.ReadOptions(), ()), Path(path)
    kept = analysis.kept_count(components) if analysis.recipe.rotation else components or 2
    study = Study.detached(name, table, analysis, View(components=kept))
    study = further.requiring(study, also)
    write_files(path.parent, {path.name: lambda: build_report(study)}, input_files(analysis))


def build_report(study: Study) -> bytes:
    """The HTML file, with the figures as `study`'s View has them."""
    analysis, kept, parallel = study.exported, study.kept, study.parallel
    if parallel is None and is_quick(analysis):
        parallel = pc.parallel_analysis(analysis)
    validation = study.validation
    if not analysis.recipe.matrix:
        # What the reading needs is run here, so that the charts and the methods show it too.
        evidence = Evidence.of(analysis.unrotated, kept, parallel, validation)
        parallel, validation = evidence.parallel, evidence.validation
    variables = pc.describe_variables(analysis, min(kept, MOST_COMPONENTS))
    rotated = analysis.components.rotated
    weights = variables.pattern if rotated else variables.eigenvectors
    findings = further.exported(study)
    page = _TEMPLATES.get_template("report.html.jinja").render(
        name=study.dataset.name,
        analysis=analysis,
        kept=kept,
        cell=_cell,
        plotly=Markup(get_plotlyjs()),
        sampled=files_sentence(analysis),
        chart_extras=Markup(chart_extras()),
        embedded=partial(_embedded, in_doubt=bool(analysis.doubts)),
        doubt=doubt_sentence(analysis),
        words=pc.summarise(analysis, kept, parallel, validation),
        scree=scree(study, parallel),
        recommendation=recommend(analysis, parallel, validation)[1],
        validation=validation and error_curve(analysis, validation),
        variance=analysis.variance_table().head(max(kept, 15)),
        features=loadings(study),
        eigenvectors=weights.loc[leading_features(study)],
        rotated=rotated_components(analysis) if rotated else None,
        rows=None if analysis.recipe.matrix else _about_rows(study),
        supplementary=_about_supplementary(study) if has_supplementary(analysis) else None,
        notes=(
            *study.dataset.table.notes,
            *analysis.notes,
            *filter(None, [correlations_note(analysis)]),
        ),
        methods=methods_paragraph(
            analysis,
            kept,
            study.dataset.name,
            parallel,
            study.dataset.table.options,
            validation,
            findings.values(),
        ),
        further=[_section(study, name, finding) for name, finding in findings.items()],
    )
    return page.encode()


def _about_rows(study: Study) -> dict[str, object]:
    analysis = study.analysis
    outliers = study.outliers
    worst = outliers.worst(min(outliers.flag_count, _WORST_ROWS))
    names = pd.Index(analysis.row_names(analysis.rows[worst]), name="row")
    table = outliers.table.iloc[worst].set_axis(names).set_axis(["T²", "Q"], axis=1)
    if study.filled is not None:
        table["Filled cells"] = study.filled[worst]
    return {
        # Few enough points to be vectors, which print sharply.
        "plane": projection(study, MOST_VECTOR_POINTS, height=460),
        "outliers": outliers,
        "reading": study.outlier_reading,
        "chart": outlier_chart(study, MOST_VECTOR_POINTS),
        "worst": table,
    }


def _about_supplementary(study: Study) -> dict[str, object]:
    analysis = study.analysis
    found = pc.describe_supplementary(analysis, min(study.kept, MOST_COMPONENTS))
    names = [f"{column}: {level}" for column, level in found.centres.index]
    tables = {
        "Each number's correlation with each component": found.correlations.join(found.counts),
        "Each category's mean scores": found.centres.set_axis(pd.Index(names, name="category")),
    }
    has_arrows = analysis.rank > 1 and supplementary_kinds(study)[0]
    return {
        "circle": circle(study, 520) if has_arrows else None,
        "tables": [(t, x.head(_MOST_TABLE_ROWS), len(x)) for t, x in tables.items() if len(x)],
        "formats": [*["{:.4g}"] * found.correlations.shape[1], "{:,}"],
    }


def _section(study: Study, name: str, finding: Finding) -> dict[str, object]:
    return {
        "title": study.view.further.request(name).title,
        "reading": finding.reading(),
        "figures": FIGURES[name](study, finding) if name in FIGURES else [],
        "tables": finding.summaries(),
        "apa": Markup(table.html()) if (table := finding.apa_table()) else "",
    }


def _cell(value: object) -> object:
    if isinstance(value, float | np.floating):
        return "–" if np.isnan(value) else f"{value:.4g}"
    return f"{value:,}" if isinstance(value, int | np.integer) else value


def _embedded(figure: Figure, *, in_doubt: bool) -> Markup:
    """Plotly writes `<` as an escape inside its JSON, so no text can end the script."""
    drawn = draw(
        figure, in_doubt=in_doubt, template="plotly_white", font_family="system-ui, sans-serif"
    )
    config = {"displaylogo": False, "responsive": True, "showSendToCloud": False}
    return Markup(drawn.to_html(full_html=False, include_plotlyjs=False, config=config))
