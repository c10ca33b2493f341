"""The rules about what cells mean, in the order in which their suggestions are offered."""

from pca_core.suggesting import cells, worded_scales

CELL_RULES = (cells.missing_codes, worded_scales.worded_scales)
