"""The report: one HTML file that needs no network, with the app's own charts."""

from os import PathLike
from pathlib import Path

import jinja2
import numpy as np
import pandas as pd
import plotly.graph_objects as go
from markupsafe import Markup
from plotly.offline import get_plotlyjs

import pca_core as pc
from pca_core.exporting.files import write_files
from pca_core.exporting.methods import methods_paragraph
from pca_core.interpreting.parallel import ParallelAnalysis
from pca_core.interpreting.resampling import is_quick
from pca_core.interpreting.variables import feature_positions, leading
from pca_core.notes import Caution, Notes
from pca_ui.charts.cloud import build_cloud
from pca_ui.charts.features import curves_figure, heat_map
from pca_ui.charts.layers import add_layers
from pca_ui.charts.outliers import outlier_figure, outlier_points
from pca_ui.charts.projection import plane_figure, plane_points
from pca_ui.charts.variance import scree_figure
from pca_ui.locations import STATIC
from pca_ui.view import View

# Few enough to be vectors, which print sharply.
_MOST_POINTS = 5_000
_MOST_TABLE_ROWS = 30
_MOST_COMPONENTS = 8
_WORST_ROWS = 10
_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(STATIC), autoescape=True, undefined=jinja2.StrictUndefined
)
_TEMPLATES.tests["caution"] = lambda note: isinstance(note, Caution)


def write_report(
    analysis: pc.Analysis, path: str | PathLike[str], components: int = 2, *, name: str = "data"
) -> None:
    """`name` is what the report calls the data set."""
    view, path = View(components=components), Path(path)
    write_files(path.parent, {path.name: lambda: build_report(analysis, view, name)})


def build_report(
    analysis: pc.Analysis,
    view: View,
    name: str,
    reading_notes: Notes = (),
    parallel: ParallelAnalysis | None = None,
) -> bytes:
    kept, axes = view.kept(analysis), view.axes(analysis)
    if parallel is None and is_quick(analysis):
        parallel = pc.parallel_analysis(analysis)
    scree = scree_figure(analysis, kept, view.target, parallel.threshold if parallel else None)
    cloud = build_cloud(analysis, plane_points(analysis, axes), view, _MOST_POINTS)
    plane = plane_figure(analysis, cloud, axes, view, height=460)
    layers = add_layers(plane, analysis, cloud, axes, view)

    variables = pc.describe_variables(analysis, min(kept, _MOST_COMPONENTS))
    shown = np.sort(leading(variables.eigenvectors.to_numpy(), _MOST_TABLE_ROWS))
    if (positions := feature_positions(analysis)) is None:
        correlations = variables.correlations.iloc[shown]
        features = heat_map(correlations, "Correlation", signed=True, limit=1, ink="#1f232b")
    else:
        features = curves_figure(positions, variables.correlations, "Correlation")

    outliers = pc.find_outliers(analysis, kept, view.level)
    far = build_cloud(analysis, outlier_points(analysis, outliers), view, _MOST_POINTS)
    worst = outliers.worst(min(outliers.flag_count, _WORST_ROWS))
    names = pd.Index(analysis.row_names(analysis.rows[worst]), name="row")
    page = _TEMPLATES.get_template("report.html.jinja").render(
        name=name,
        analysis=analysis,
        kept=kept,
        plotly=Markup(get_plotlyjs()),
        words=pc.summarise(analysis, kept, parallel),
        scree=_embedded(scree),
        variance=analysis.variance_table().head(max(kept, 15)),
        plane=_embedded(plane),
        plane_caption=f"{cloud.describe()} {layers}",
        features=_embedded(features),
        eigenvectors=variables.eigenvectors.iloc[shown],
        outliers=outliers,
        outlier_chart=_embedded(outlier_figure(far, outliers)),
        outlier_caption=far.describe(),
        worst=outliers.table.iloc[worst].set_axis(names).set_axis(["T²", "Q"], axis=1),
        notes=(*reading_notes, *analysis.notes),
        methods=methods_paragraph(analysis, kept, name, parallel),
    )
    return page.encode()


def _embedded(figure: go.Figure) -> Markup:
    """Plotly writes `<` as an escape inside its JSON, so no text can end the script."""
    figure.update_layout(template="plotly_white", font_family="system-ui, sans-serif")
    config = {"displaylogo": False, "responsive": True}
    return Markup(figure.to_html(full_html=False, include_plotlyjs=False, config=config))
