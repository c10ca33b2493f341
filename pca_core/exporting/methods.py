"""A methods paragraph: each step's own sentence, then the solver's and the result's."""

import re
from collections.abc import Iterable, Iterator
from importlib.metadata import version

from pca_core.base.notes import counted, named, quoted
from pca_core.base.version import VERSION
from pca_core.exporting.doubts import doubt_sentence
from pca_core.exporting.references import outside_quotes
from pca_core.fitting.analysis import Analysis
from pca_core.fitting.needs import Need
from pca_core.preparing.suggested_recipe import supplementary_columns
from pca_core.reading.known_exports import EXPORTS
from pca_core.reading.options import ReadOptions
from pca_core.results import phrases
from pca_core.results.finding import Finding
from pca_core.results.optional import only_with
from pca_core.results.retention.cross_validation import CrossValidation
from pca_core.results.retention.parallel_analysis import ParallelAnalysis
from pca_core.results.variables.rotation_tables import presenting_sentences
from pca_core.results.wording import sample_note
from pca_core.suggesting.review import options_of
from pca_core.suggesting.suggestion import MethodsNote

_SOLVER = "The components come from an exact symmetric eigendecomposition in double precision."
_SEED = re.compile(r", seed \d+(?=[,)])| \(seed \d+\)")


def methods_paragraph(
    analysis: Analysis,
    components: int,
    name: str,
    parallel: ParallelAnalysis | None = None,
    options: ReadOptions | None = None,
    validation: CrossValidation | None = None,
    further: Iterable[Finding] = (),
    *,
    detailed: bool = False,
) -> str:
    """Describe the analysis of the data set `name`, as `options` read it, with `components` kept.

    It is what a paper would print. The `detailed` version adds what an exact repeat needs: the
    solver, the divisors and signs, the random seeds and the libraries' versions.
    """
    sentences = [
        doubt_sentence(analysis),
        *(
            _on_rows(analysis, name, options or options_of(analysis))
            or _on_a_matrix(analysis, name)
        ),
        *(_computation(analysis) if detailed else ()),
        *phrases.sentences(analysis, phrases.SAMPLE_OF_FILES),
        f"We kept {counted(components, 'component')}, explaining "
        f"{analysis.cumulative_ratio.iloc[components - 1]:.1%} of the total variance.",
        *presenting_sentences(analysis, components),
    ]
    if parallel:
        draws = phrases.CHANCE_DRAWS(analysis)
        sentences += [
            f"Parallel analysis ({parallel.draws} {draws}, 95th percentile, seed "
            f"{parallel.seed}) suggested {parallel.components}.",
            sample_note(analysis, parallel.rows),
        ]
    if validation:
        sentences += [
            f"Cross-validation ({validation.folds} folds of rows, each held-out cell predicted "
            f"from its row's other cells, one-standard-error rule, seed {validation.seed}) "
            f"suggested {'at least ' if validation.cut_short else ''}{validation.components}.",
            sample_note(analysis, validation.rows),
        ]
    if parallel or validation:
        sentences.append(phrases.ROWS_KEPT_TOGETHER(analysis))
    sentences += [finding.methods() for finding in further]
    software = f"The analysis used PCA Workbench {VERSION}"
    if detailed:
        numpy, pandas, scipy = map(version, ("numpy", "pandas", "scipy"))
        software += f", with NumPy {numpy}, pandas {pandas} and SciPy {scipy}"
    paragraph = " ".join(filter(None, [*sentences, f"{software}."]))
    return paragraph if detailed else _without_seeds(paragraph)


def _without_seeds(paragraph: str) -> str:
    for seed in reversed(list(_SEED.finditer(outside_quotes(paragraph)))):
        paragraph = paragraph[: seed.start()] + paragraph[seed.end() :]
    return paragraph


def _computation(analysis: Analysis) -> list[str]:
    return [_SOLVER, analysis.convention.sentence(), *phrases.sentences(analysis, phrases.IN_PARTS)]


@only_with(Need.ROWS)
def _on_rows(analysis: Analysis, name: str, options: ReadOptions) -> list[str]:
    recipe, facts = analysis.recipe, analysis.facts()
    outside = supplementary_columns(analysis.frame, recipe) if recipe.supplementary else []
    return [
        f"Principal component analysis was run on {phrases.FITTED_ROWS(analysis)} of "
        f"{quoted(name)}, with {counted(analysis.n_features, 'feature')}.",
        *_on_several_files(options),
        *reading_sentences(options),
        *(note for note in analysis.notes if isinstance(note, MethodsNote)),
        *(step.sentence(facts) for step in analysis.pipeline.steps),
        f"We treated {named(outside, 20)} as supplementary, with no influence on the components."
        if outside
        else "",
    ]


def _on_several_files(options: ReadOptions) -> Iterator[str]:
    if not (done := options.combination):
        return
    if done.files > 1 and options.several_files == "rows":
        yield f"The rows of {done.files:,} files were combined into one table."
    elif done.files > 1:
        how = "on a shared axis" if done.by_axis else "and their values were matched by id"
        yield f"Each of {done.files:,} files was one sample, {how}."
    if done.interpolated_files:
        yield f"We interpolated {counted(done.interpolated_files, 'file')} linearly to that axis."
    if done.lost_points:
        yield f"We left out {counted(done.lost_points, 'point')} that not every file reached."
    for name, key in done.sheets:
        yield f"Sample information from {quoted(name)} was joined by its column {quoted(key)}."


def _on_a_matrix(analysis: Analysis, name: str) -> list[str]:
    rows = f", from {counted(analysis.n_rows, 'observation')}" if analysis.n_rows else ""
    return [
        f"Principal component analysis was run on the correlation or covariance matrix in "
        f"{quoted(name)}, with {counted(analysis.n_features, 'variable')}{rows}.",
        f"Features were {analysis.pipeline.scaling.meaning}.",
    ]


def reading_sentences(options: ReadOptions) -> list[str]:
    """For the reading options that change numbers, as opposed to finding them."""
    sentences = options.cell_sentences()
    if options.transpose:
        sentences.append("The table was transposed, because its samples were in columns.")
    if pivot := options.pivot:
        sentences.append(
            f"The long table was pivoted by {named(pivot.samples)} and {quoted(pivot.variable)}, "
            f"taking the {pivot.repeats} of any repeated values."
        )
        if options.pivot_rows:
            sentences.append(f"Only rows with {named(options.pivot_rows)} were used.")
        if options.unit_column:
            sentences.append("Each variable was expressed in one unit.")
    if options.hidden == "omit":
        sentences.append("The sheet's hidden rows and columns were left out.")
    if options.export:
        sentences.append(f"Metadata in the {EXPORTS[options.export].title} was left out.")
    return sentences
