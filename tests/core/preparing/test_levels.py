"""Many ids take a short cut, which must give what the long way does."""

import numpy as np
import pandas as pd
import pytest

from pca_core.base.columns import as_categories


@pytest.mark.parametrize("last", ["z", "z  z", " z", "z\t", "z\n", "e\u0301", "", "a", "9"])
@pytest.mark.parametrize("pattern", ["s{:03}", "s{}", "{}", "2020-01-01 {:03}"])
@pytest.mark.parametrize("is_sorted", [True, False])
def test_levels_do_not_depend_on_the_type_of_the_column(pattern, last, is_sorted):
    cells = [*map(pattern.format, range(10, 310)), last]
    typed = pd.Categorical(cells, sorted(cells) if is_sorted else cells)
    codes, levels = as_categories(pd.Series(typed))
    # Objects never take the short cut.
    slow_codes, slow_levels = as_categories(pd.Series(np.array(cells, object), dtype=object))
    assert (codes.tolist(), levels) == (slow_codes.tolist(), slow_levels)
