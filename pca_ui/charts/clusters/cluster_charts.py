"""Clusters: the rows in their colours, Ward's tree, and what sets each apart."""

from dataclasses import replace
from typing import Literal

import numpy as np

from pca_core.base.columns import has_row_names
from pca_core.base.deferred import hierarchy
from pca_core.base.notes import counted
from pca_core.results.clusters.cluster_request import FoundClusters
from pca_core.results.groups.group_codes import Grouping, thin
from pca_core.results.variables.loadings import leading_by_turns
from pca_ui.charts import style
from pca_ui.charts.figure import Axis, Figure, Guide, Line, Mark, Panel
from pca_ui.charts.rows.cloud import Cloud, hover_names, plane_points
from pca_ui.charts.rows.projection import plane
from pca_ui.charts.variables.feature_charts import heat_map
from pca_ui.state.study import Study

_HEIGHT = 440
_MOST_BRANCHES = 200
# How many names fit under the tree. More are listed beside it, at so many pixels each.
_MOST_UNDER, _MOST_BESIDE, _LINE = 40, 120, 15
_MOST_FEATURES = 15


def figures(study: Study, finding: FoundClusters) -> list[Figure]:
    """For the report."""
    found = finding.clustering
    tree = [dendrogram(finding)] if found.method == "ward" else []
    if found.count == 1:
        return tree
    return [coloured_rows(study, finding), *tree, differences(finding)]


def coloured_rows(study: Study, finding: FoundClusters) -> Figure:
    """The fitted rows on the View's axes."""
    analysis, found = finding.analysis, finding.clustering
    axes = study.view.axes(analysis)
    points = plane_points(analysis, axes)
    drawn = thin(points, found.labels, style.MOST_VECTOR_POINTS)
    name, rows = found.name_in(analysis), analysis.rows[drawn]
    groups = Grouping(name, [str(x + 1) for x in range(found.count)], found.labels - 1, found.count)
    names = hover_names(analysis, rows)
    cloud = Cloud(points[drawn], drawn, len(points), rows + 1, names, name, groups, None, None)
    said = [f"Showing {len(drawn):,} of {len(points):,} rows."] if len(drawn) < len(points) else []
    if found.count > 1 and not set(range(found.components)) <= set(axes):
        said.append("Clusters that overlap here may be separate on other components.")
    panel = plane(analysis, axes, cloud.marks())
    legend: Literal["right", "none"] = "right" if found.count > 1 else "none"
    return Figure([panel], "The rows by cluster", _HEIGHT, " ".join(said), legend, name)


def dendrogram(finding: FoundClusters) -> Figure:
    """Ward's last merges, in the clusters' colours below the cut."""
    analysis, found = finding.analysis, finding.clustering
    tree, count = found.tree, len(found.tree) + 1
    # Each node's cluster, or 0 where it joins several.
    owners = np.zeros(2 * count - 1, dtype=int)
    owners[found.leaves] = found.labels
    for node, (left, right) in enumerate(tree[:, :2].astype(int), start=count):
        owners[node] = owners[left] if owners[left] == owners[right] else 0
    colours = (style.INK, *style.COLOURS)
    drawn = hierarchy.dendrogram(
        tree, _MOST_BRANCHES, "lastp", no_plot=True, link_color_func=lambda x: colours[owners[x]]
    )
    # SciPy sets its leaves at 5, 15, 25... A gap after each link breaks the line.
    links = np.stack([(np.array(drawn["icoord"]) - 5) / 10, drawn["dcoord"]], axis=2)
    links = np.pad(links, ((0, 0), (0, 1), (0, 0)), constant_values=np.nan)
    has_names = has_row_names(analysis.frame, analysis.recipe.id_column)
    is_named = count <= (_MOST_BESIDE if has_names else _MOST_UNDER) and not found.is_grouped
    if is_sideways := is_named and count > _MOST_UNDER:
        links = links[:, :, ::-1]
    marks: list[Mark] = [
        Line(links[np.array(drawn["color_list"]) == colour].reshape(-1, 2), colour, width=1.3)
        for colour in dict.fromkeys(drawn["color_list"])
    ]
    caption = "Rows that join at a small distance are alike. A long branch is a distinct cluster."
    if found.count > 1:
        heights = np.append(0, tree[:, 2])[-found.count :][:2]
        cut = counted(found.count, "cluster")
        marks.append(Guide("x" if is_sideways else "y", float(heights.mean()), cut))
    if count > _MOST_BRANCHES:
        caption += f" Only the top {_MOST_BRANCHES} branches are drawn."
    elif has_names and count > _MOST_BESIDE:
        caption += f" Names are shown for up to {_MOST_BESIDE} rows."
    names = analysis.row_names(analysis.rows[drawn["leaves"]]) if is_named else []
    leaves, distance = Axis(names=names, grid=False), Axis("Ward's distance", from_zero=True)
    if is_sideways:
        distance = replace(distance, limits=(0, 1.04 * tree[-1, 2] or 1))
        panel = Panel(marks, distance, replace(leaves, limits=(-1, count), reversed=True))
        return Figure([panel], "The dendrogram", 100 + _LINE * count, caption)
    return Figure([Panel(marks, leaves, distance)], "The dendrogram", _HEIGHT, caption)


def differences(finding: FoundClusters) -> Figure:
    """Each cluster's leading features, taken in turn."""
    table = finding.profiles.differences
    shown = table.iloc[leading_by_turns(table.to_numpy(), _MOST_FEATURES)]
    figure = heat_map(shown, "SDs", "What sets each cluster apart", signed=True, digits=1)
    caption = "Each cluster's mean minus the other rows', in standard deviations (SDs)."
    if len(shown) < len(table):
        caption += f" Showing the top {len(shown)} of {len(table):,} features."
    return replace(figure, caption=caption)
