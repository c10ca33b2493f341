"""A study's further results: their options, their remembered findings, and which are exported."""

from collections.abc import Iterable
from typing import Any

from pca_core.base.errors import DataError
from pca_core.results.catalogue import NAMES, Also, asked_for
from pca_core.results.finding import Finding, Request
from pca_core.results.resampling import Progress
from pca_ui.state.study import Study

# The Requests that have control limits. They share the View's level.
_WITH_A_LEVEL = ("outliers", "time")


def chosen(study: Study, name: str) -> Request:
    """Return the Request as the user left it."""
    request = study.view.further.request(name, study.view.exported)
    return request.replace(level=study.view.level) if name in _WITH_A_LEVEL else request


def in_force(study: Study, name: str) -> Request:
    """Return the Request that the page and the exports use. An option may be dormant in it."""
    return chosen(study, name).applicable(study.analysis, study.kept)


def dormant_note(study: Study, name: str) -> str:
    """Say why a default stands in for one of the user's options, if one does."""
    request = chosen(study, name)
    if request == in_force(study, name):
        return ""
    reason = request.obstacle(study.analysis, study.kept)
    return reason and f"{request.title}: the default stands in until your choice applies. {reason}"


def finding(study: Study, name: str, progress: Progress | None = None) -> Finding:
    """Under the View's options. It is worked out once."""
    request, analysis, kept = in_force(study, name), study.analysis, study.kept
    return study.results.findings.get(
        (request, kept), lambda: request.run(analysis, kept, progress)
    )


def available(study: Study, names: Iterable[str] = NAMES) -> list[str]:
    """The names of those that can be had."""
    return [x for x in names if not in_force(study, x).obstacle(study.analysis, study.kept)]


def requests(study: Study) -> dict[str, Request]:
    """List those that go into the tables, the report, the methods paragraph and the script."""
    added = [name for name in NAMES if name in study.view.exported]
    return {name: in_force(study, name) for name in available(study, added)}


def exported(study: Study) -> dict[str, Finding]:
    return {name: finding(study, name) for name in requests(study)}


def requiring(study: Study, also: Also) -> Study:
    """With `also` in the exports. One that cannot be had raises DataError."""
    further, names = asked_for(also)
    for name in names:
        if reason := further.request(name).obstacle(study.analysis, study.kept):
            raise DataError(reason)
    given = (further.outliers, further.time)
    levels = {one.level for one in given if "level" in one.model_fields_set}
    if len(levels) > 1:
        raise DataError("A report has one level. Give the same for outliers and time, or only one.")
    level = levels.pop() if levels else study.view.level
    return study.with_view(further=further, exported=names, level=level)


def asking(study: Study, name: str, **options: Any) -> Study:
    """With other `options` for the Request `name`."""
    further = study.view.further
    return study.with_view(
        further=further.replace(**{name: further.request(name).replace(**options)})
    )


def exporting(study: Study, name: str, wanted: bool) -> Study:
    """With `name` in the exports, or out of them."""
    others = set(study.view.exported) - {name}
    return study.with_view(exported=sorted(others | {name} if wanted else others))
