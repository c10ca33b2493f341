"""Single sentences about the statistics, which themselves hold no words."""

from pca_core.base.notes import Caution, Notes, counted, joined, named
from pca_core.fitting.analysis import Analysis
from pca_core.fitting.model import Model
from pca_core.interpreting.parallel import ParallelAnalysis
from pca_core.interpreting.retention import rule_counts
from pca_core.interpreting.rotation import Rotation
from pca_core.interpreting.stability import close_to_the_next

# The usual size from which a correlation ties a feature to a component.
CLEAR = 0.4


def sample_note(analysis: Analysis, rows: int) -> str:
    """That a resampling used only this many `rows`. Empty if it used all."""
    if rows == analysis.n_rows:
        return ""
    return f"It used a seeded sample of {rows:,} of the {analysis.n_rows:,} rows."


def chance(model: Model) -> str:
    """What parallel analysis compares `model` with."""
    return "random data" if model.recipe.matrix else "shuffled data"


def recommend(model: Model, parallel: ParallelAnalysis | None) -> tuple[int, str]:
    """A number of components, and the reason in a sentence."""
    if parallel is None:
        counts = sorted(rule_counts(model).values())
        count = max(counts[len(counts) // 2], 1)
        return count, (
            f"Keep about {counted(count, 'component')}: the middle answer of the quick rules. "
            "Parallel analysis would settle it."
        )
    if parallel.components == 0:
        return 0, f"No component is larger than in {chance(model)}, so none is worth interpreting."
    return parallel.components, (
        f"Keep {counted(parallel.components, 'component')}: parallel analysis finds that many "
        f"larger than in {chance(model)}, and it is the only rule here that allows for chance."
    )


def close_components(analysis: Analysis, components: int) -> Notes:
    """A caution, where some of the first `components` cannot be told from their neighbours."""
    if not (close := close_to_the_next(analysis, components)):
        return ()
    name = analysis.components.name
    pairs = joined((f"{name(i)} from {name(i + 1)}" for i in close), 4)
    return (
        Caution(
            f"The eigenvalues are too close to tell {pairs}. Another sample could swap or mix "
            "such neighbours, so read them together, not one by one."
        ),
    )


def rotation_sentences(rotation: Rotation) -> list[str]:
    """For each rotated component, the features that go with it most, and clearly."""
    size = rotation.correlations.abs()
    homes, sentences = size.idxmax(axis=1), []
    for name, share in rotation.explained_ratio.items():
        members = size[name][(homes == name) & (size[name] >= CLEAR)]
        values = rotation.correlations[name][members.sort_values(ascending=False).index]
        sides = (named(side.index) for side in (values[values > 0], values[values < 0]))
        found = ", against ".join(filter(None, sides)) or "no feature clearly"
        sentences.append(f"{name} ({share:.1%}): {found}.")
    return sentences
