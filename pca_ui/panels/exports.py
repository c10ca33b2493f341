"""The files to take home. Each is built only when its button is pressed."""

from functools import partial

import streamlit as st

from pca_core.base.limits import check_saved_bytes
from pca_core.exporting.doubts import doubt_sentence
from pca_core.exporting.saved.writer import to_bytes
from pca_core.exporting.script.parts import CLEANED_FILE
from pca_core.exporting.script.writer import build_script
from pca_core.exporting.tables import result_sheets
from pca_core.exporting.workbook import to_workbook
from pca_core.results.catalogue import NAMES
from pca_core.results.finding import Finding
from pca_core.results.sheet import to_csv
from pca_ui.panels import session, widgets
from pca_ui.panels.questionnaire.item_panel import is_offered
from pca_ui.report import build_report, build_word_report
from pca_ui.report.sections import Subject
from pca_ui.state import further, own_data
from pca_ui.state.saved_analysis import to_saved
from pca_ui.state.study import Study


def further_results(study: Study) -> None:
    """Offer the further results. Those that were added to the report are on."""
    offered, view = further.available(study), study.view
    if not (is_offered(study) or "questionnaire" in view.exported):
        offered = [name for name in offered if name != "questionnaire"]

    def choose(study: Study, names: list[str]) -> Study:
        for name in set(names) ^ (set(view.exported) & set(offered)):
            study = further.exporting(study, name, name in names)
        return study

    st.pills(
        "Also in the tables, report, methods and script",
        offered,
        selection_mode="multi",
        format_func=lambda name: view.further.request(name).title,
        **session.bound("also", [name for name in offered if name in view.exported], choose),
    )
    for name in (name for name in NAMES if name in view.exported):
        if name in offered:
            widgets.caption(further.dormant_note(study, name))
            continue
        request = further.in_force(study, name)
        reason = request.obstacle(study.analysis, study.kept)
        widgets.caption(f"Left out of the exports for now: {request.title}. {reason}")


def _findings(study: Study) -> list[Finding]:
    with widgets.busy():
        return list(further.exported(study).values())


def tables(study: Study) -> None:
    analysis = study.exported
    sheets = result_sheets(analysis, study.kept, _findings(study))
    widgets.download(
        "All tables in one workbook",
        "tables.xlsx",
        partial(to_workbook, sheets, doubt_sentence(analysis)),
        type="primary",
    )
    if further.available(study, ["rows"]):
        _own_data(study)
    for name, sheet in sheets.items():
        with st.container(horizontal=True, vertical_alignment="center"):
            widgets.download(f"{name}.csv", f"{name}.csv", sheet.csv, width=190)
            large = "" if sheet.fits_a_sheet else " **Too large for a sheet:** take the CSV."
            size = f"{sheet.shape[0]:,}&nbsp;×&nbsp;{sheet.shape[1]:,}"
            st.markdown(f"{sheet.meaning} :gray[{size}]{large}")
    if not analysis.pipeline.can_be_undone:
        st.caption("There is no reconstruction, because one of the steps cannot be undone.")


def _own_data(study: Study) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        widgets.download(
            "Your data with the results",
            "data_with_results.csv",
            lambda: to_csv(own_data.with_results(study)),
        )
        if own_data.fits_a_sheet(study):
            widgets.download(
                "As a workbook", "data_with_results.xlsx", partial(own_data.as_workbook, study)
            )
        st.markdown(own_data.meaning(study))


def report(study: Study) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        word = partial(build_word_report, study)
        widgets.download("Word report", "report.docx", word, type="primary", width=190)
        st.markdown("Results, numbered tables, print figures, methods and references, to edit.")
    with st.container(horizontal=True, vertical_alignment="center"):
        widgets.download("HTML report", "report.html", partial(build_report, study), width=190)
        st.markdown("The same report with interactive charts. It opens offline.")
    st.subheader("Methods paragraph", anchor=False)
    if widgets.waits_for_tests(study, "Run the tests and write the paragraph"):
        return
    with widgets.busy("Writing…"):
        subject = Subject.of(study)
        paragraph = subject.methods()
    st.code(paragraph, language=None, wrap_lines=True)
    with st.expander("References"):
        st.code("\n\n".join(subject.references()), language=None, wrap_lines=True)
    with st.expander("Longer version, with the solver, seeds and software versions"):
        st.code(subject.methods(detailed=True), language=None, wrap_lines=True)


def script(study: Study) -> None:
    analysis = study.exported
    kept, source, requests = study.kept, study.dataset.source, further.requests(study)
    data, options = source.data if source else None, study.dataset.table.options
    with widgets.busy("Checking that the script reads the file as we did…"):
        built = study.remember(
            ("script", kept, analysis.doubts, *requests.items()),
            lambda: build_script(analysis, kept, data, options, requests),
        )
    with st.container(horizontal=True, vertical_alignment="center"):
        for name, build in built.files().items():
            widgets.download(name, name, build, type="primary")
        widgets.download("recipe.json", "recipe.json", analysis.recipe.to_json)
    start = f"`python reproduce.py {built.argument}`, with your own data,"
    if built.cleaned is not None:
        start = (
            "The script cannot start from your file, so take both of these. "
            f"`python reproduce.py {CLEANED_FILE}`"
        )
    tools = "only pandas, NumPy and scikit-learn" if built.stands_alone else "PCA Workbench"
    said = f"{start} prints the result, using {tools}."
    st.markdown(f"{said} The recipe is for `pca-workbench fit FILE --recipe recipe.json`.")
    st.code(built.text[:20_000], height=520)


def saved_analysis(study: Study) -> None:
    analysis = study.exported
    dataset = study.dataset
    st.markdown(
        "One file with the reading options, the recipe, the fitted model and your choices. To open "
        "it, upload it on Data."
    )
    include_data = st.toggle(
        "Include the data",
        True,
        key="include_data",
        persist_state="session",
        help="That is the table as it was read and joined, with all its columns, and no other "
        "sheet. Without it, the file still scores new rows. It then holds column names, category "
        "levels, means and the notes, but no row.",
    )
    if not include_data and (fill := analysis.pipeline.fill) and fill.keeps_rows:
        st.caption("Gaps are filled from the nearest rows, so it will score only complete rows.")
    if not include_data and analysis.recipe.correlation == "spearman":
        st.caption("To rank new rows it keeps each column's values, sorted apart from their rows.")
    check_saved_bytes(
        analysis.components.weights.nbytes + (8 * dataset.frame.size if include_data else 0)
    )
    build = partial(to_bytes, to_saved(study), include_data=include_data)
    widgets.download("analysis.pca", "analysis.pca", build, type="primary")
