"""Between a Study and a saved analysis."""

from contextlib import suppress
from dataclasses import replace

import pca_core as pc
from pca_core.base.columns import numeric_names
from pca_core.base.notes import quoted
from pca_core.base.stored_defaults import completed
from pca_core.exporting.saved.manifest import Original, Saved
from pca_core.fitting.restore import absent_columns, restore
from pca_ui.state.dataset import WITHOUT_DATA, Dataset
from pca_ui.state.dormant.choices import Dormant
from pca_ui.state.pending import Restoring
from pca_ui.state.results import Results
from pca_ui.state.sources import FeatureSheet, SampleSheet, Source
from pca_ui.state.study import Study
from pca_ui.state.upgrade import upgraded
from pca_ui.state.view import View

_DORMANT, _REFUSED = "dormant", "It does not suit this table."


def to_saved(study: Study) -> Saved:
    dataset, source = study.dataset, study.dataset.source
    table, view = dataset.table, study.view.model_dump(mode="json")
    # A refusal may quote a cell, and the file may be saved without its data.
    choices = [
        x.replace(reason=_REFUSED) if x.waits_for_table else x for x in study.dormant.choices
    ]
    view[_DORMANT] = study.dormant.replace(choices=choices).model_dump(mode="json")
    original = Original(source.name, source.data, source.options).if_only(table) if source else None
    about = (table.options, dataset.name, table.notes, view)
    return Saved(study.exported, study.kept, *about, original, level=study.view.level)


def from_saved(file: Source) -> Study:
    """Open the study in a saved `file`: on its original file, where it holds that."""
    saved, notice = upgraded(pc.load_analysis(file.data))
    study = _opened(file, saved)
    return replace(study, notice=f"{study.notice} {notice}".strip())


def _opened(file: Source, saved: Saved) -> Study:
    if not isinstance(analysis := saved.model, pc.Analysis):
        dataset = Dataset.within(file, saved)
        return Study(dataset, analysis.recipe, Results(None, WITHOUT_DATA), view_of(saved))
    if original := saved.original:
        # A later release may read the file in another way. Then the stored table is the one.
        with suppress(pc.DataError):
            dataset = Dataset.read(
                Source(original.name, original.data, original.options), saved.options
            )
            if samples := saved.samples:
                dataset = dataset.joined(
                    SampleSheet.of(Source(samples.name, samples.data), *samples.ids)
                )
            if features := saved.features:
                source = Source(features.name, features.data, features.options)
                dataset = dataset.described(FeatureSheet.of(source, features.ids[0]))
            else:
                dataset = _as_described_in(saved, dataset)
            return _resumed(saved, dataset, restore(analysis, dataset.frame))
    return _resumed(saved, _as_described_in(saved, Dataset.within(file, saved)), analysis)


def with_table(saved: Saved, name: str, data: bytes) -> Study | Restoring:
    """Give a model that was saved without data the file that it was fitted on."""
    dataset = Dataset.read(source := Source(name, data, saved.options.replace(encoding=None)))
    # Unicode is never a wrong guess. Any other may differ from the one that named the columns.
    is_unicode = (dataset.table.options.encoding or "utf").startswith("utf")
    if not is_unicode and absent_columns(saved.model, dataset.frame):
        with suppress(pc.DataError):
            as_then = replace(source, options=saved.options)
            dataset, source = Dataset.read(as_then), as_then
    # What was a number then must be one now, however this release would guess it.
    texts = set(saved.model.measured_columns) & set(dataset.frame) - set(
        numeric_names(dataset.frame)
    )
    if texts:
        numbers = (*source.options.number_columns, *sorted(texts))
        dataset = Dataset.read(
            replace(source, options=source.options.replace(number_columns=numbers))
        )
    # Another table is refused below, with a better reason than the join's.
    with suppress(pc.DataError):
        dataset = _as_described_in(saved, dataset)
    lacking = absent_columns(saved.model, dataset.frame)
    if lacking and len(lacking) < len(saved.model.recipe.features or ()):
        return Restoring(dataset, lacking)
    return _resumed(saved, dataset, restore(saved.model, dataset.frame))


def with_samples(saved: Saved, dataset: Dataset, name: str, data: bytes) -> Study:
    """Give it the sample information that its table, `dataset`, was joined to."""
    dataset = dataset.joined(SampleSheet.of(Source(name, data)))
    return _resumed(saved, dataset, restore(saved.model, dataset.frame))


def _as_described_in(saved: Saved, dataset: Dataset) -> Dataset:
    """With the feature information that the `saved` model itself keeps, if any."""
    if (information := saved.model.feature_information) is None:
        return dataset
    return dataset.described(FeatureSheet.stored(information))


def view_of(saved: Saved) -> View:
    """The look that `saved` had in the app, less any field that this release does not know."""
    known = {name: value for name, value in saved.view.items() if name in View.model_fields}
    return View(**completed(View, {"components": saved.components, "level": saved.level} | known))


def _resumed(saved: Saved, dataset: Dataset, analysis: pc.Analysis) -> Study:
    dormant = Dormant(**saved.view.get(_DORMANT, {}))
    study = replace(Study.of(dataset, analysis, view_of(saved)), dormant=dormant)
    if (label := saved.model.recipe.label) == analysis.recipe.label:
        return study
    return replace(
        study,
        notice=f"This table has no column {quoted(label)}, which was the label. Add it under "
        "More information.",
    )
