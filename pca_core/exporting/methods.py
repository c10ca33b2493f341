"""A methods paragraph: each step's own sentence, then the solver's and the result's."""

from importlib.metadata import version

from pca_core.base.notes import counted, quoted
from pca_core.base.version import VERSION
from pca_core.fitting.analysis import Analysis
from pca_core.interpreting.parallel import ParallelAnalysis
from pca_core.interpreting.sentences import sample_note


def methods_paragraph(
    analysis: Analysis, components: int, name: str, parallel: ParallelAnalysis | None = None
) -> str:
    """For `components` kept, of the data set `name`, with `parallel` analysis if it was run."""
    convention, facts = analysis.convention, analysis.facts()
    part = "all" if analysis.n_rows == len(analysis.frame) else f"{analysis.n_rows:,} of the"
    sentences = [
        f"Principal component analysis was run on {part} "
        f"{counted(len(analysis.frame), 'row')} of {quoted(name)}, with "
        f"{counted(analysis.n_features, 'feature')}.",
        *(step.sentence(facts) for step in analysis.pipeline.steps),
        "The components come from an exact symmetric eigendecomposition in double precision. "
        f"Following {convention.title}, {convention.describe()}.",
        f"We kept {counted(components, 'component')}, with "
        f"{analysis.cumulative_ratio.iloc[components - 1]:.2%} of the total variance.",
    ]
    if parallel:
        sentences += [
            f"Parallel analysis ({parallel.draws} column permutations, 95th percentile, seed "
            f"{parallel.seed}) suggested {parallel.components}.",
            sample_note(analysis, parallel.rows),
        ]
    sentences.append(
        f"Software: PCA Workbench {VERSION}, NumPy {version('numpy')}, pandas "
        f"{version('pandas')}, SciPy {version('scipy')}."
    )
    return " ".join(filter(None, sentences))
