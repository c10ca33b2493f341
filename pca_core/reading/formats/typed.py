"""What the formats that declare their columns' names and types have in common."""

import numpy as np
import pandas as pd
import pyarrow as pa

from pca_core.base.columns import label_of


def as_text(values: pd.Series) -> pa.Array:
    """Values of any type as a column of text, in which a missing one is empty."""
    codes, distinct = pd.factorize(values)
    texts = pa.array([*map(label_of, distinct.tolist()), ""], pa.large_string())
    return pa.DictionaryArray.from_arrays(np.where(codes < 0, len(distinct), codes), texts)
