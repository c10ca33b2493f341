"""The rules about what cells mean, in the order in which their suggestions are offered."""

from pca_core.suggesting import answer_scales, cells, censored_cells, label_spellings

CELL_RULES = (
    answer_scales.answer_scales,
    cells.missing_codes,
    censored_cells.below_limit,
    censored_cells.above_limit,
    censored_cells.undetermined_cycles,
    censored_cells.not_detected,
    censored_cells.blank_counts,
    label_spellings.label_spellings,
)
