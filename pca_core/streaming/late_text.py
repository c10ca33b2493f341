"""Type the columns that are empty in the first rows, where a later row has text in one."""

from collections import Counter
from functools import partial

import pandas as pd
import pyarrow as pa

from pca_core.base.columns import as_categories
from pca_core.reading.column_types import ColumnTyper
from pca_core.streaming.cluster import Cluster
from pca_core.streaming.files import Files
from pca_core.streaming.part_reader import Reading
from pca_core.streaming.parts import Part


def with_late_text(files: Files, cluster: Cluster) -> Files:
    """Make one more pass, and take as text the untyped columns whose cells mostly are."""
    names = files.reading.untyped
    count = partial(_lead_of_text, files.with_texts(names).reading, names)
    lead = Counter[str]()
    for own in cluster.each("Typing", count, files.parts):
        lead.update(own)
    return files.with_texts({name for name in names if lead[name] > 0})


def _lead_of_text(reading: Reading, names: frozenset[str], part: Part) -> Counter[str]:
    """Count each column's cells in the pieces where it is text, less those where it is numbers."""
    lead, typer = Counter[str](), ColumnTyper(reading.options)
    for piece in reading.pieces(part):
        for name in names:
            codes, levels = as_categories(piece.frame[name])
            cells = pa.array(levels, pa.string()).take(codes[codes >= 0])
            if len(cells):
                is_text = isinstance(typer.typed(name, cells), pd.Categorical)
                lead[name] += len(cells) if is_text else -len(cells)
    return lead
