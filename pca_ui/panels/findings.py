"""How a panel gets its further result, and binds its options."""

from typing import Any

import streamlit as st

from pca_ui.panels import session, text
from pca_ui.state import further
from pca_ui.state.study import Study


def finding(study: Study, name: str) -> Any:
    """The Finding under the View's options, with a progress bar. None once it has said why not.

    Having been looked at, it goes into the exports, unless it was taken out there.
    """
    request = further.in_force(study, name)
    if reason := request.obstacle(study.analysis, study.kept):
        st.info(text.markdown(reason), icon=":material/info:")
        return None
    bar = st.empty()
    with st.empty(), st.spinner(f"{request.title}…"):
        found = further.finding(study, name, lambda done: bar.progress(min(done, 1.0)))
    bar.empty()
    if name not in (*study.view.exported, *study.view.not_exported):
        session.change_quietly(study, lambda now: further.exporting(now, name, True))
    return found


def option(study: Study, name: str, field: str, in_force: object = None) -> dict[str, Any]:
    """Widget arguments for one `field` of the Request `name`, as `session.view_field` gives."""
    value = getattr(further.in_force(study, name), field) if in_force is None else in_force
    return session.bound(
        f"{name}_{field}", value, lambda now, new: further.asking(now, name, **{field: new})
    )


def settled(study: Study, name: str, **in_force: object) -> Study:
    """With the options `in_force` for the Request `name`, as where a column has gone."""
    request = study.view.further.request(name)
    if all(getattr(request, field) == value for field, value in in_force.items()):
        return study
    session.change_quietly(study, lambda now: further.asking(now, name, **in_force))
    return further.asking(study, name, **in_force)
