"""Exact principal component analysis of tables as people have them. See docs/library.md."""

from typing import TYPE_CHECKING, Any

from pca_core.base.errors import DataError
from pca_core.demos import load_demo
from pca_core.exporting.saved.reader import load_analysis
from pca_core.exporting.saved.writer import save_analysis
from pca_core.exporting.script.parts import read_cleaned
from pca_core.exporting.script.writer import write_script
from pca_core.exporting.tables import write_results, write_tables
from pca_core.fitting.analysis import Analysis, fit
from pca_core.preparing.recipe import Recipe, RowFilter
from pca_core.preparing.suggested_recipe import suggest_recipe
from pca_core.reading.feature_information import join_features
from pca_core.reading.options import ReadOptions
from pca_core.reading.sample_information import join_samples
from pca_core.reading.table import Table, read_table
from pca_core.results.clusters.clusters import cluster
from pca_core.results.clusters.heat_map_order import order_matrix
from pca_core.results.features.feature_tests import compare_features
from pca_core.results.groups.permanova import compare_groups
from pca_core.results.outliers.distances import find_outliers
from pca_core.results.outliers.new_outliers import check_new_rows
from pca_core.results.overview.summary import summarise
from pca_core.results.prediction.prediction import predict_column, training_data
from pca_core.results.questionnaire.adequacy import sampling_adequacy
from pca_core.results.retention.cross_validation import cross_validate
from pca_core.results.retention.parallel_analysis import parallel_analysis
from pca_core.results.rows.row_measures import describe_rows
from pca_core.results.trends.trends import follow_rows
from pca_core.results.variables.descriptions import describe_components
from pca_core.results.variables.loadings import describe_variables
from pca_core.results.variables.rotation import rotate
from pca_core.results.variables.supplementary import describe_supplementary
from pca_core.streaming.fit_files import fit_files
from pca_core.suggesting.practice import usual_practice
from pca_core.suggesting.review import analyse

if TYPE_CHECKING:
    from pca_core.estimator import WorkbenchPCA

__all__ = [
    "Analysis",
    "DataError",
    "ReadOptions",
    "Recipe",
    "RowFilter",
    "Table",
    "WorkbenchPCA",
    "analyse",
    "check_new_rows",
    "cluster",
    "compare_features",
    "compare_groups",
    "cross_validate",
    "describe_components",
    "describe_rows",
    "describe_supplementary",
    "describe_variables",
    "find_outliers",
    "fit",
    "fit_files",
    "follow_rows",
    "join_features",
    "join_samples",
    "load_analysis",
    "load_demo",
    "order_matrix",
    "parallel_analysis",
    "predict_column",
    "read_cleaned",
    "read_table",
    "rotate",
    "sampling_adequacy",
    "save_analysis",
    "suggest_recipe",
    "summarise",
    "training_data",
    "usual_practice",
    "write_results",
    "write_script",
    "write_tables",
]


def __getattr__(name: str) -> Any:
    """scikit-learn is slow to import, so it waits until its estimator is asked for."""
    if name != "WorkbenchPCA":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from pca_core.estimator import WorkbenchPCA

    return WorkbenchPCA
