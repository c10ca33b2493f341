"""The rules about which table a file holds, in the order in which their suggestions are offered."""

from pca_core.suggesting import cells, long_tables, shapes

SHAPE_RULES = (
    shapes.several_tables,
    shapes.known_export,
    shapes.square_matrix,
    shapes.samples_in_columns,
    cells.merged_cells,
    long_tables.long_table,
    shapes.annotation_rows,
    shapes.summary_rows,
    shapes.numeric_header,
)
