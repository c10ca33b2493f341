"""A study's further results: their options, their remembered findings, and which are exported."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from pca_core.base.errors import DataError
from pca_core.results.catalogue import NAMES, Also, asked_for
from pca_core.results.finding import Finding, Request
from pca_core.results.resampling import Progress
from pca_core.results.rows.row_request import RowTable
from pca_ui.state.study import Study


def in_force(study: Study, name: str) -> Request:
    """The View's Request. An index whose component is no longer kept is on the first."""
    request = study.view.further.request(name, study.view.exported)
    if name == "outliers":
        # Its page and its chart have one level, which is the View's.
        return request.replace(level=study.view.level)
    is_gone = isinstance(request, RowTable) and request.component > study.kept
    return request.replace(component=1) if is_gone else request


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
    chosen = [name for name in NAMES if name in study.view.exported]
    return {name: in_force(study, name) for name in available(study, chosen)}


def exported(study: Study) -> dict[str, Finding]:
    return {name: finding(study, name) for name in requests(study)}


def requiring(study: Study, also: Also) -> Study:
    """With `also` in the exports. One that cannot be had raises DataError."""
    further, names = asked_for(also)
    for name in names:
        if reason := further.request(name).obstacle(study.analysis, study.kept):
            raise DataError(reason)
    level = further.outliers.level if "outliers" in names else study.view.level
    return study.with_view(further=further, exported=names, level=level)


def asking(study: Study, name: str, **options: Any) -> Study:
    """With other `options` for the Request `name`."""
    further = study.view.further
    return study.with_view(
        further=further.replace(**{name: further.request(name).replace(**options)})
    )


def exporting(study: Study, name: str, wanted: bool) -> Study:
    """With `name` in the exports, or out of them."""
    view = study.view
    inside, outside = ({*names} - {name} for names in (view.exported, view.not_exported))
    (inside if wanted else outside).add(name)
    return replace(study, view=view.replace(exported=sorted(inside), not_exported=sorted(outside)))
