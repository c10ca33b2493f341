"""The sentences on a Prediction."""

from pca_core.base.notes import Notes, counted, named, quoted
from pca_core.fitting.analysis import Analysis
from pca_core.results import phrases
from pca_core.results.prediction.chance_test import FLIPS, level_for
from pca_core.results.prediction.folds import revealing_features
from pca_core.results.prediction.prediction import Prediction
from pca_core.results.prediction.target import Target, class_minimum

MEANINGS = {
    "R²": "R² is the share of the column's variance that is predicted. Guessing its mean gives 0.",
    "AUC": "AUC is how often two rows of different classes are put in the right order. Guessing "
    "gives 0.5.",
    "balanced accuracy": "Balanced accuracy is the share of a class's rows that are predicted "
    "correctly, averaged over the classes.",
}


def answer(found: Prediction) -> str:
    name, count = quoted(found.target.column), found.components
    if count is None:
        return (
            f"No number of components clearly predicts {name} better than chance. The best "
            f"held-out {found.measure} is {found.curve.max():.3f}, and all the features give "
            f"{found.all_features:.3f}. Guessing gives {found.chance:.3g}."
        )
    score = found.curve[count]
    if abs(score - found.all_features) <= found.margin:
        how = "about as well as"
    else:
        how = "at least as well as" if score > found.all_features else "less well than"
    subject = (
        "The first component predicts" if count == 1 else f"The first {count} components predict"
    )
    return (
        f"{subject} {name} {how} all the features: the held-out {found.measure} is {score:.3f}, "
        f"against {found.all_features:.3f}. Guessing gives {found.chance:.3g}."
    )


def remarks(analysis: Analysis, found: Prediction) -> Notes:
    """Say what was left out, sampled or kept together."""
    target, recipe = found.target, analysis.recipe
    name, revealing = quoted(target.column), revealing_features(recipe, target.column)
    rows = f"a random sample of {len(target):,} of the {analysis.n_rows:,} rows"
    least = class_minimum(target)
    notes = {
        f"Left out of the features, because they would give the answer away: {named(revealing)}. "
        "So these components differ from those of the analysis.": revealing,
        f"The prediction is of the changes in {name}.": (
            recipe.differences != "none" and target.column in analysis.numeric_columns
        ),
        f"The effect was removed from the features only, and is still in {name}.": recipe.adjust,
        f"The prediction used {rows}.": found.is_sampled,
        f"Left out {counted(target.missing, 'row')} with no {name}.": target.missing,
        f"Left out {counted(target.controls, 'pooled control')}.": target.controls,
        f"Left out the classes that lack {least}: {named(target.rare)}.": target.rare,
        _dependence(target): target.dependence.column,
        "In the folds, the unwanted effect was removed with no column kept, since keeping one can "
        "make even noise predict.": recipe.adjust and recipe.adjust.keep,
        phrases.REGRESSIONS(analysis): True,
        "The components are counted before rotation.": recipe.rotation,
    }
    return tuple(note for note, applies in notes.items() if note and applies)


def _dependence(target: Target) -> str:
    column = quoted(target.dependence.column)
    if target.dependence.in_time:
        return (
            f"The rows are a series by {column}, so contiguous blocks of time were held out. To "
            "beat chance, the changes from row to row had to be predicted too."
        )
    return f"Rows with the same {column} stayed in one fold ({target.n_units:,} subjects)."


def methods(analysis: Analysis, found: Prediction) -> str:
    target, count = found.target, found.components
    model, baseline = "linear regression", "ridge regression, tuned within each fold,"
    if target.classes:
        model = "logistic regression (L2 penalty, C = 1, balanced class weights)"
        baseline = "the same model"
    outcome = (
        "No number of components beat chance."
        if count is None
        else f"The fewest components within one standard error of the best score were {count} "
        f"({found.measure} {found.curve[count]:.3f}; all features {found.all_features:.3f})."
    )
    sentences = (
        f"We predicted {quoted(target.column)} by {model} on the standardised scores of the first "
        f"components, and by {baseline} on all standardised features. The {found.measure} is that "
        f"of the pooled held-out predictions in {found.folds.nunique()}-fold cross-validation "
        f"(seed {found.seed}), with the preprocessing and the PCA fitted again in each fold.",
        *remarks(analysis, found),
        f"Chance was tested at the {level_for(target):.0%} level by {FLIPS} random sign flips, "
        "allowing for the choice of the number of components.",
        outcome,
    )
    return " ".join(sentences)
