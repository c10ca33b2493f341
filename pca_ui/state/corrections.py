"""Apply the certain corrections to a Study, as a Review chooses them, and take one back."""

from contextlib import suppress
from dataclasses import replace

import pca_core as pc
from pca_core.suggesting.review import Review
from pca_core.suggesting.suggestion import Suggestion
from pca_ui.state.dataset import Dataset
from pca_ui.state.dormant.choices import ROLES
from pca_ui.state.sources import Source
from pca_ui.state.study import Study
from pca_ui.state.transfer_settings import reread
from pca_ui.state.view import View


def started(dataset: Dataset) -> Study:
    """Start a study on a file's `dataset`, with the result that `analyse` gives."""
    if (source := dataset.source) is None:
        return Study.suggested_for(dataset)
    review = _review(dataset, source, pc.Recipe(), ()).with_certain()
    if not review.applied:
        return Study.suggested_for(dataset)
    study = Study.of(_dataset(review, source), review.fitted, View(applied=review.records))
    # Features that a correction named must not be suggested afresh, as untouched ones are.
    untouched = ROLES[1:] if review.recipe.features else ROLES
    return replace(study, suggested={role: getattr(study.recipe, role) for role in untouched})


def with_certain(study: Study) -> Study:
    """Apply those that a change has brought to light. None is ever applied twice."""
    view, source = study.view, study.dataset.source
    known = {record.reason for record in view.applied}
    is_new = any(one.certain and one.reason not in known for one in study.corrections)
    if source is None or view.from_release_1 or not is_new:
        return study
    review = _review(study.dataset, source, study.asked, study.applied, *view.dismissed, *known)
    review = review.with_certain()
    made = [one for one in review.applied if one.reason not in known]
    # Where the study's own choices then give no result, they stay questions.
    with suppress(pc.DataError):
        after = study
        if review.options != source.options:
            after = reread(study, _dataset(review, source))
        for one in made:
            after = after.accepting(one) if one.recipe or one.former_features else after
        after = after.with_view(applied=(*after.view.applied, *(x.record for x in made)))
        return after if after.dataset is study.dataset else with_certain(after)
    return study


def dismissing(study: Study, suggestion: Suggestion) -> Study:
    """Turn `suggestion` down, or take it back if it was applied."""
    records = [one.record for one in study.applied if one.record]
    reasons = [record.reason for record in records]
    if suggestion.reason in reasons:
        place = reasons.index(suggestion.reason)
        # What came after another table was about that table.
        gone = records[place:] if records[place].reshapes else [records[place]]
        if (source := study.dataset.source) and any(record.reading for record in gone):
            options = source.options
            for record in reversed(gone):
                options = record.options_without(options)
            study = reread(study, Dataset.read(replace(source, options=options)))
        recipe = study.asked
        for record in (record for record in reversed(gone) if record in study.view.applied):
            recipe = record.recipe_without(recipe)
        if recipe != study.asked:
            features = recipe.features and study.dataset.columns(recipe).in_order(recipe.features)
            study = study.with_recipe(recipe.for_fit(features=features))
        study = study.with_view(applied=[x for x in study.view.applied if x not in gone])
    return with_certain(study.dismissing(suggestion))


def _review(
    dataset: Dataset,
    source: Source,
    recipe: pc.Recipe,
    applied: tuple[Suggestion, ...],
    *dismissed: str,
) -> Review:
    samples = dataset.sheet.table if dataset.sheet else None
    review = Review(source.data, source.options, recipe, samples, applied, frozenset(dismissed))
    about = dataset.feature_sheet.table if dataset.feature_sheet else None
    return replace(review, feature_information=about).knowing(dataset.unjoined, dataset.suggestions)


def _dataset(review: Review, source: Source) -> Dataset:
    dataset = Dataset.of(source.name, review.own_table, replace(source, options=review.options))
    dataset.memo.get("suggestions", lambda: review.found)
    return dataset
