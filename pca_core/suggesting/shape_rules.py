"""The rules about which table a file holds, in the order in which their suggestions are offered."""

from pca_core.suggesting import cells, extra_rows, long_tables, nested_ranks, shapes

SHAPE_RULES = (
    shapes.several_tables,
    shapes.known_export,
    shapes.square_matrix,
    shapes.samples_in_columns,
    cells.merged_cells,
    long_tables.long_table,
    long_tables.mixed_units,
    shapes.annotation_rows,
    nested_ranks.nested_ranks,
    extra_rows.words_among_dates,
    extra_rows.rows_under_a_heading,
    shapes.summary_rows,
    shapes.numeric_header,
)
