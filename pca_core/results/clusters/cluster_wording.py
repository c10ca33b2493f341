"""Clusters in words."""

import numpy as np

from pca_core.base.notes import Notes, counted, joined, named, quoted
from pca_core.fitting.analysis import Analysis
from pca_core.results import phrases
from pca_core.results.clusters import cluster_count, clusters
from pca_core.results.clusters.cluster_profiles import Profiles
from pca_core.results.clusters.clusters import METHOD_NAMES, Clustering
from pca_core.results.resampling import SEED

NOT_TESTED = (
    "The clusters are not tested: they were made to differ, so a test on the same data would find "
    "a difference even in noise."
)
# In standard deviations.
_NOTABLE_DIFFERENCE = 0.5
_MOST_NAMED_FEATURES = 4


def verdict(found: Clustering) -> str:
    """Whether there are clear clusters, and how that stands to the number in force."""
    where = f"on {counted(found.components, 'principal component')}"
    chosen = f"the {found.count} that you chose"
    if found.suggested is None:
        said = f"There are no clear clusters {where}: no clear gap separates the rows"
        return f"{said}, so {chosen} may be an arbitrary split." if found.count > 1 else f"{said}."
    said = f"The rows fall into {found.suggested} clusters {where}, with fewer rows between them."
    if found.count == found.suggested:
        return said
    return f"{said} Shown here: {chosen if found.count > 1 else 'all rows as one'}."


def cluster_lines(analysis: Analysis, found: Clustering, profiles: Profiles) -> Notes:
    """One for each cluster, unless there is only one."""
    lines, name = [], found.name_in(analysis)
    for code, (_, column) in enumerate(profiles.differences.items()):
        gaps = column.to_numpy()
        order = np.argsort(-np.abs(gaps), kind="stable")[:_MOST_NAMED_FEATURES]
        order = order[np.abs(gaps[order]) >= _NOTABLE_DIFFERENCE]
        number, up = order < analysis.n_numbers, gaps[order] > 0
        sides = {
            "higher": number & up,
            "lower": number & ~up,
            "more often": ~number & up,
            "less often": ~number & ~up,
        }
        apart = "; ".join(
            f"{word} {named(column.index[order[side]])}"
            for word, side in sides.items()
            if side.any()
        )
        typical = named(analysis.row_names(analysis.rows[profiles.typical[code]]))
        lines.append(
            f"{_called(name, 'Cluster')} {code + 1} ({counted(found.sizes[code], 'row')}): "
            f"{apart or 'no single feature sets it far apart'}. Most typical: {typical}."
        )
    return tuple(lines)


def overlap_sentence(analysis: Analysis, found: Clustering, profiles: Profiles) -> str:
    """Each cluster's commonest group of the label. Empty where there is no such label."""
    if profiles.overlap is None:
        return ""
    cluster = _called(found.name_in(analysis), "cluster")
    parts = (
        f"{quoted(counts.idxmax())} in {cluster} {number} ({counts.max():,} of {counts.sum():,})"
        for number, counts in profiles.overlap.iterrows()
    )
    return f"The most common group of {quoted(analysis.recipe.label)} is {joined(parts, 8)}."


def _called(column: str, word: str) -> str:
    """Beside a column named "cluster", the plain `word` would mean that column's clusters."""
    return word if column == "cluster" else f"{quoted(column)} ="


def limits(analysis: Analysis, found: Clustering) -> Notes:
    """What was sampled, grouped or left out."""
    notes, sampled = [], len(analysis.fitted) > clusters.MOST_SAMPLED
    sample = f"a random sample of {clusters.MOST_SAMPLED:,} rows"
    if found.is_grouped and found.method == "ward":
        notes.append(
            f"With so many rows, k-means first put them into "
            f"{counted(len(found.tree) + 1, 'small group')}, which Ward's method then merged."
        )
    if sampled:
        notes.append(
            f"The k-means centres and the suggested number come from {sample}. Every row then "
            "went to its nearest centre."
        )
    notes += phrases.sentences(analysis, phrases.CLUSTERS)
    if analysis.supplementary:
        notes.append("Supplementary rows are in no cluster.")
    return tuple(notes)


def methods_sentences(analysis: Analysis, found: Clustering) -> str:
    """For the methods paragraph."""
    how = (
        "as R's ward.D2"
        if found.method == "ward"
        else f"the best of {clusters.STARTS} k-means++ starts, seed {SEED}"
    )
    sizes = joined((f"{size:,}" for size in found.sizes), clusters.MOST_CLUSTERS)
    outcome = f"We used {found.count} clusters, of {sizes} rows, which were described, not tested."
    sentences = (
        f"The rows were clustered by {METHOD_NAMES[found.method]} ({how}), on the Euclidean "
        f"distances between their scores on {counted(found.components, 'principal component')}.",
        *limits(analysis, found),
        "A search for valleys of low density between Ward's clusters, judged against "
        f"{cluster_count.DRAWS} uniform random data sets (seed {SEED}), suggested "
        f"{found.suggested or 'no clear'} clusters.",
        outcome if found.count > 1 else "The rows were not divided into clusters.",
    )
    return " ".join(sentences)
