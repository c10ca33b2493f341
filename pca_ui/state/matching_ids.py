"""Tell whether an uploaded table is information on the open study's samples or features."""

from collections.abc import Collection, Sized
from contextlib import suppress

import pca_core as pc
from pca_core.base.columns import label_of, numeric_names
from pca_core.reading.feature_information import information_of
from pca_core.reading.sample_information import distinct_ids, id_columns, ids_in, shared_ids
from pca_ui.state.dataset import Dataset
from pca_ui.state.pending import Matching
from pca_ui.state.sources import FeatureSheet, SampleSheet, Source

_FEWEST_IDS = 3


def matching(dataset: Dataset, source: Source, table: pc.Table) -> Matching | None:
    """Offer `table`, read from `source`, if it names most samples or features and can be joined."""
    own = set(numeric_names(dataset.unjoined.frame))
    # With most of the same measurements it is more of the same, such as next month's table.
    if not own or 2 * len(own.intersection(table.frame.columns)) > len(own):
        return None
    for match in (_of_samples, _of_features):
        with suppress(pc.DataError):
            if found := match(dataset, source, table):
                return found
    return None


def _of_samples(dataset: Dataset, source: Source, table: pc.Table) -> Matching | None:
    frame = dataset.unjoined.frame
    on, samples_on = id_columns(frame, table.frame, None, None)
    ids = distinct_ids(frame[on])
    shared = set(map(label_of, shared_ids(ids, distinct_ids(table.frame[samples_on]))))
    # Whole numbers coincide by chance, so they need a second sign.
    is_chance = on in numeric_names(frame) and on.casefold() != samples_on.casefold()
    if is_chance or not _are_most(shared, ids):
        return None
    sheet = SampleSheet(source, table, on, samples_on, table.options)
    dataset.joined(sheet)
    return Matching(sheet, int(ids_in(frame[on]).isin(shared).sum()))


def _of_features(dataset: Dataset, source: Source, table: pc.Table) -> Matching | None:
    sheet = FeatureSheet(source, table, None, table.options)
    information = information_of(dataset.described(sheet).frame)
    names = set(numeric_names(dataset.unjoined.frame))
    shared = names.intersection(() if information is None else information.index)
    return Matching(sheet, len(shared)) if _are_most(shared, names) else None


def _are_most(shared: Collection[str], ids: Sized) -> bool:
    """Tell whether most `ids` are `shared`, and are more than the running numbers of any table."""
    running = set(map(str, range(2 * len(ids) + 1)))
    return len(shared) >= _FEWEST_IDS and 2 * len(set(shared) - running) > len(ids)
