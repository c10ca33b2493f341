"""Small pieces that several pages share."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

import numpy as np
import pandas as pd
import streamlit as st

from pca_core.base.errors import NotAvailableError
from pca_core.base.notes import counted, joined, needs_checking
from pca_core.exporting.script.parts import CLEANED_FILE
from pca_core.reading.several.bundle import as_one_file
from pca_core.results.resampling import Progress
from pca_ui.charts import style
from pca_ui.charts.figure import Figure
from pca_ui.charts.plotly_figure import draw
from pca_ui.charts.text_alternative import text_alternative
from pca_ui.panels import figure_maker, session
from pca_ui.panels.text import markdown
from pca_ui.server.internals import release_upload
from pca_ui.state import retention_tests
from pca_ui.state.study import Study
from pca_ui.state.tab_session import Change, TabSession

PREVIEW_ROWS = 200
PREVIEW_COLUMNS = 100
# In pixels.
_WIDEST_NAMES = 220
T = TypeVar("T")
# static/app.html makes it work.
_SAVE_PICTURE = '<div class="save-figure"><button>Save as PNG</button></div>'


def lead(sentence: str) -> None:
    """The one sentence under a page's title."""
    st.markdown(markdown(sentence))


def caption(sentence: str) -> None:
    if sentence.strip():
        st.caption(markdown(sentence))


def small_print(label: str, *paragraphs: str) -> None:
    """Put what holds for every result of a kind behind a help mark."""
    st.caption(markdown(label), help="\n\n".join(map(markdown, paragraphs)), width="content")


def info(reason: object) -> None:
    """Say why something cannot be shown."""
    st.info(markdown(str(reason)), icon=":material/info:")


def bullets(sentences: Iterable[str]) -> str:
    return "\n".join(f"- {markdown(sentence)}" for sentence in sentences)


def cautions(notes: Sequence[str]) -> None:
    """Only the notes that need checking."""
    found = [note for note in notes if needs_checking(note)]
    if found:
        body = markdown(found[0]) if len(found) == 1 else bullets(found)
        st.warning(body, icon=":material/warning:")


def plain_notes(notes: Sequence[str], otherwise: str) -> None:
    found = [note for note in notes if not needs_checking(note)]
    st.markdown(bullets(found) if found else otherwise)


def tabs(key: str, panels: Mapping[str, Callable[..., object]], *given: object) -> None:
    """Only the open tab's panel runs, with what is `given`. The browser tab remembers which."""
    labels, current = list(panels), session.open_tab(key)
    state = session.look(key, f"{key}_tab", current if current in labels else labels[0])
    for tab, panel in zip(st.tabs(labels, **state), panels.values(), strict=True):
        if tab.open:
            with tab:
                try:
                    panel(*given)
                except NotAvailableError as error:
                    info(error)


def popover(label: str, key: str, draw: Callable[[], None], **options: Any) -> None:
    """`draw` only while it is open, or its widgets would hand back the values of another study."""
    menu = st.popover(label, key=key, on_change="rerun", **options)
    if menu.open:
        with menu:
            draw()


def removable(line: str, key: str, remove: Change | None, label: str = "Remove this") -> None:
    """One `line` of a list, in Markdown, beside the button for any way to `remove` it."""
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.markdown(line, width="stretch")
        if remove:
            st.button(label, key=key, type="tertiary", on_click=session.change(remove))


@contextmanager
def busy(doing: str = "Computing…") -> Iterator[None]:
    """A spinner. Its slot is there on every run, so that what follows keeps its place."""
    with st.empty(), st.spinner(doing):
        yield


def chart(
    figure: Figure,
    key: str,
    lasso: Mapping[str, object] | None = None,
    of: Study | None = None,
    said: str | None = None,
    **selection: Any,
) -> None:
    """Draw `figure` over its caption, or over what is `said` in place of that.

    With `lasso`, a new value clears the browser's own. `of` is the study that it shows, if that
    is not the tab's.
    """
    in_doubt = session.in_doubt() if of is None else bool(of.corrections)
    ink = style.LIGHT_TEXT if st.context.theme.type == "dark" else style.DARK_TEXT
    lassoing = {} if lasso is None else {"dragmode": "lasso", "meta": lasso}
    drawn = draw(figure, ink, in_doubt=in_doubt, **lassoing)
    config = {"displaylogo": False, "toImageButtonOptions": {"filename": key, "scale": 4}}
    with st.container(gap=None, key=f"figure_{key}"):
        st.plotly_chart(drawn, key=key, config=config, alt=text_alternative(figure), **selection)
        if figure.panels[0].z is None:
            figure_maker.button(figure, key, of)
        else:
            st.html(_SAVE_PICTURE)
    caption(figure.caption if said is None else said)


def slow_chart(build: Callable[[], Figure], key: str) -> None:
    """Build a figure under a spinner, and draw it."""
    with busy("Drawing…"):
        figure = build()
    chart(figure, key)


def slow_result(
    study: Study, key: Hashable, label: str, compute: Callable[[Progress], T], *, unasked: bool
) -> T | None:
    """A result with a progress bar, which waits for a click on `label` unless `unasked`."""
    memo, slot = study.results.slow_memo, st.empty()
    if key not in memo and not (unasked or slot.button(label, icon=":material/play_arrow:")):
        return None
    doing = label if label.endswith("?") else f"{label}…"

    def run() -> T:
        with slot.container(horizontal=True, vertical_alignment="bottom"):
            bar = st.empty()
            if not unasked:
                # Any click ends this run, and the next one waits to be asked again.
                st.button("Stop", key=f"stop_{label}", icon=":material/stop:")
        return compute(lambda done: bar.progress(done, doing))

    result = memo.get(key, run)
    slot.empty()
    return result


def waits_for_tests(study: Study, label: str) -> bool:
    """Where the tests of how many to keep are very slow, wait for a click on `label`."""
    if not retention_tests.would_take_minutes(study):
        return False
    if st.button(label, icon=":material/play_arrow:"):
        return False
    st.caption("With so many polychoric correlations, the tests can take minutes.")
    return True


def table(
    frame: pd.DataFrame,
    alt: str,
    total_rows: int | None = None,
    **options: Any,
) -> None:
    """The first rows and columns, saying so where there are more."""
    shown = frame.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS].copy()
    for name in shown.select_dtypes("category"):
        # Or every level of a million ids would travel to the browser.
        shown[name] = shown[name].cat.remove_unused_categories()
    floats = shown.select_dtypes("float").items()
    formats = {str(name): st.column_config.NumberColumn(format=_format(x)) for name, x in floats}
    options.setdefault("column_config", formats)
    st.dataframe(shown, alt=alt, placeholder="–", **options)
    rows = total_rows or len(frame)
    if shown.shape != (rows, frame.shape[1]):
        sides = zip(shown.shape, (rows, frame.shape[1]), ("row", "column"), strict=True)
        cuts = (f"{n:,} of {counted(total, noun)}" for n, total, noun in sides if n < total)
        st.caption(f"Showing {joined(cuts)}.")


def _format(column: pd.Series) -> str | None:
    """Streamlit's own would round 0.0000268 to 0.00003, and a longer one would be cut off."""
    sizes = column[column != 0].abs()
    return "%.4e" if sizes.min() < 1e-3 else "%.7g" if sizes.max() < 1e6 else None


def numbers(format: str, names: Iterable[object], help: str | None = None) -> dict[str, Any]:
    return {str(name): st.column_config.NumberColumn(format=format, help=help) for name in names}


def names_column(names: pd.Series, *, pinned: bool = False) -> Any:
    """Fit the longest name. The grid would go by the first rows, and cut off the others."""
    longest = np.nanmax([len(str(names.name)), names.astype("str").str.len().max()])
    return st.column_config.Column(width=int(min(24 + 8 * longest, _WIDEST_NAMES)), pinned=pinned)


def download(label: str, file_name: str, build: Callable[[], bytes | str], **options: Any) -> None:
    """`build` runs only on the click, outside the session, so it must close over its inputs."""
    options = {"icon": ":material/download:", "key": f"download_{file_name}"} | options
    stem, _, suffix = file_name.rpartition(".")
    # A table has no room for a remark. The script looks for the cleaned table by its name.
    if suffix in ("csv", "json") and file_name != CLEANED_FILE and session.in_doubt():
        file_name = f"{stem}_IN_DOUBT.{suffix}"
    st.download_button(label, build, file_name, on_click="ignore", **options)


def uploader(
    label: str, key: str, take: Callable[[TabSession, str, bytes], object], **options: Any
) -> None:
    """Hand the file over, or the bundle of several, and empty the box."""
    turn = f"{key}_turn"
    widget_key = f"{key}_{st.session_state.setdefault(turn, 0)}"

    def uploaded() -> None:
        # A click while it is being read reports it again, as a file that was released.
        sent = st.session_state[widget_key]
        files = sent if isinstance(sent, list) else [sent]
        if files and all(hasattr(file, "name") for file in files):
            contents = [(file.name, file.getvalue()) for file in files]
            session.act(lambda tab: take(tab, *as_one_file(contents)))()
            st.session_state[turn] += 1
            for file in files:
                release_upload(file.file_id)

    st.file_uploader(label, key=widget_key, on_change=uploaded, **options)
