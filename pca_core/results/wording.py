"""Single sentences about the statistics, which themselves hold no words."""

from pca_core.base.notes import Caution, Notes, counted, joined
from pca_core.fitting.analysis import Analysis
from pca_core.fitting.model import Model
from pca_core.results import phrases
from pca_core.results.retention.bootstrap import close_to_the_next
from pca_core.results.retention.cross_validation import CrossValidation
from pca_core.results.retention.parallel_analysis import ParallelAnalysis
from pca_core.results.retention.retention_rules import rule_counts
from pca_core.results.weighted_statistics import worth_sentence

_PREDICTS = "in cross-validation, that many are needed to predict held-out cells best"


def p_value_text(p: float, *, apa: bool = False, smallest: float = 0.001) -> str:
    """Write "p = 0.0123", or a bound below `smallest`. APA's form is "p = .012"."""
    if p < smallest:
        text = f"p < {smallest:g}"
    elif apa:
        text = "p > 0.999" if p > 0.999 else f"p = {p:.3f}"
    else:
        text = f"p = {p:.3g}"
    return text.replace(" 0.", " .") if apa else text


def sample_note(analysis: Analysis, rows: int) -> str:
    """That a resampling used only this many `rows`. Empty if it used all."""
    if rows == analysis.n_rows:
        return ""
    return f"It used a random sample of {rows:,} of the {analysis.n_rows:,} rows."


def weights_note(analysis: Analysis) -> str:
    """For a test or an interval: that it is weighted. Empty without weights."""
    return phrases.WEIGHTS_USED(analysis).format(worth_sentence(analysis))


def unweighted_note(analysis: Analysis, what: str) -> str:
    """That `what`, a plural such as "Suggestions", ignore the weights. Empty without any."""
    return phrases.WEIGHTS_UNUSED(analysis).format(what)


def correlations_note(model: Model, what: str = "The correlations and cos²") -> str:
    """Whose `what` are shown. Empty where they are those of the features themselves."""
    whose = phrases.CORRELATIONS_OF(model)
    return whose and f"{what} are those of {whose}."


def recommend(
    model: Model, parallel: ParallelAnalysis | None, validation: CrossValidation | None = None
) -> tuple[int, str]:
    """A number of components, and the reason. Each test misses some, so the larger count wins."""
    if parallel and validation:
        return _by_both(model, parallel.components, validation)
    if validation:
        if not validation.components:
            return 0, "Cross-validation finds no component that clearly helps to predict cells."
        return validation.components, f"{_keep(validation)}: {_PREDICTS}."
    if parallel is None:
        counts = sorted(rule_counts(model).values())
        count = max(counts[len(counts) // 2], 1)
        return count, (
            f"Keep about {counted(count, 'component')}: the median of the quick rules, which do "
            "not allow for chance."
        )
    null = phrases.CHANCE(model)
    if parallel.components == 0:
        return 0, f"Parallel analysis finds no component: PC1 is no larger than in {null}."
    return parallel.components, (
        f"Keep {counted(parallel.components, 'component')}: parallel analysis finds that many "
        f"larger than in {null}."
    )


def _keep(validation: CrossValidation) -> str:
    least = "at least " if validation.cut_short else ""
    return f"Keep {least}{counted(validation.components, 'component')}"


def _by_both(model: Model, larger: int, validation: CrossValidation) -> tuple[int, str]:
    """`larger` is the count of parallel analysis."""
    useful, null = validation.components, phrases.CHANCE(model)
    if larger == useful == 0:
        return (
            0,
            "Neither parallel analysis nor cross-validation distinguishes a component from noise.",
        )
    if larger == useful:
        return useful, f"{_keep(validation)}: parallel analysis and cross-validation agree."
    if useful > larger:
        cause = "strong earlier components" if larger else "noise in the other columns"
        why = phrases.DRIFT(model) or f"But {cause} can hide a real component from that test."
        return useful, (
            f"{_keep(validation)}: {_PREDICTS}. Parallel analysis finds {larger or 'none'}, since "
            f"PC{larger + 1} is no larger than in {null}. {why}"
        )
    why = (
        f"tries no more than {useful}"
        if validation.cut_short
        else f"finds {useful or 'none'}: a component that is weak, or involves few features, can "
        "be larger than chance and still not help to predict held-out cells"
    )
    return larger, (
        f"Keep {counted(larger, 'component')}: parallel analysis finds that many larger than in "
        f"{null}. Cross-validation {why}."
    )


def close_components(analysis: Analysis, components: int) -> Notes:
    """A caution, where some of the first `components` cannot be told from their neighbours."""
    if rotated := analysis.components.rotated:
        # Those within the rotation are mixed on purpose.
        said = (
            f"The eigenvalues of PC{rotated}, which was rotated, and PC{rotated + 1}, which was "
            "not, are too close to tell apart. Another sample could give other rotated components."
        )
        return (Caution(said),) if rotated - 1 in close_to_the_next(analysis, rotated) else ()
    if not (close := close_to_the_next(analysis, components)):
        return ()
    name = analysis.components.mention
    pairs = joined((f"{name(i)} from {name(i + 1)}" for i in close), 4)
    return (
        Caution(
            f"The eigenvalues are too close to tell {pairs}. Another sample could swap or mix "
            "such neighbours, so read them together, not one by one."
        ),
    )
