"""Between a Study and a saved analysis."""

from contextlib import suppress
from dataclasses import replace

import pca_core as pc
from pca_core.base.columns import numeric_names
from pca_core.base.notes import quoted
from pca_core.exporting.saved.manifest import Original, Saved
from pca_core.fitting.restoring import absent_columns, restore
from pca_ui.state.dataset import Dataset, SampleSheet, Source
from pca_ui.state.pending import Opened
from pca_ui.state.study import Study
from pca_ui.state.view import View


def to_saved(study: Study) -> Saved:
    dataset, source, sheet = study.dataset, study.dataset.source, study.dataset.sheet
    original = samples = None
    if source:
        original = Original(source.name, source.data, source.options)
    if source and sheet:
        samples = Original(sheet.source.name, sheet.source.data, ids=(sheet.on, sheet.samples_on))
    table, view = dataset.table, study.view.model_dump(mode="json", exclude_defaults=True)
    about = (table.options, dataset.name, table.notes, view)
    return Saved(study.exported, study.kept, *about, original, samples, level=study.view.level)


def from_saved(file: Source, saved: Saved, analysis: pc.Analysis) -> Study:
    """The study in the saved `file`, which held its data: on its original file where it can be."""
    if original := saved.original:
        # A later release may read the file in another way. Then the stored table is the one.
        with suppress(pc.DataError):
            dataset = Dataset.read(Source(original.name, original.data, original.options))
            if samples := saved.samples:
                dataset = dataset.joined(
                    SampleSheet.of(Source(samples.name, samples.data), *samples.ids)
                )
            return _resumed(saved, dataset, restore(analysis, dataset.frame))
    return _resumed(saved, Dataset.within(file, saved), analysis)


def with_table(opened: Opened, name: str, data: bytes) -> Study | Opened:
    """Give a model that was saved without data the file that it was fitted on."""
    saved = opened.saved
    dataset = Dataset.read(source := Source(name, data, saved.options.replace(encoding=None)))
    # What was a number then must be one now, however this release would guess it.
    texts = set(saved.model.measured_columns) & set(dataset.frame) - set(
        numeric_names(dataset.frame)
    )
    if texts:
        numbers = (*source.options.number_columns, *sorted(texts))
        dataset = Dataset.read(
            replace(source, options=source.options.replace(number_columns=numbers))
        )
    lacking = absent_columns(saved.model, dataset.frame)
    if lacking and len(lacking) < len(saved.model.recipe.features or ()):
        return replace(opened, dataset=dataset, lacking=lacking)
    return _resumed(saved, dataset, restore(saved.model, dataset.frame))


def with_samples(opened: Opened, dataset: Dataset, name: str, data: bytes) -> Study:
    """Give it the sample information that its table, `dataset`, was joined to."""
    dataset = dataset.joined(SampleSheet.of(Source(name, data)))
    return _resumed(opened.saved, dataset, restore(opened.saved.model, dataset.frame))


def _resumed(saved: Saved, dataset: Dataset, analysis: pc.Analysis) -> Study:
    known = {name: value for name, value in saved.view.items() if name in View.model_fields}
    study = Study.of(dataset, analysis, View(components=saved.components).replace(**known))
    if (label := saved.model.recipe.label) == analysis.recipe.label:
        return study
    return replace(
        study,
        notice=f"This table has no column {quoted(label)}, which was the label. Add it under "
        "Sample information.",
    )
