"""What a further result is: a Request for it, and the Finding that answers it."""

from collections.abc import Mapping
from typing import ClassVar, Self

import pandas as pd

from pca_core.base.notes import Notes
from pca_core.base.settings import Settings
from pca_core.fitting.analysis import Analysis
from pca_core.fitting.needs import Need
from pca_core.results.apa_table import ApaTable
from pca_core.results.resampling import Progress
from pca_core.results.sheet import Sheet


class Finding:
    """One further result, as every export needs it."""

    def reading(self) -> Notes:
        """What it says, for the report and the command."""
        raise NotImplementedError

    def methods(self) -> str:
        """Its part of the methods paragraph."""
        raise NotImplementedError

    def sheets(self) -> dict[str, Sheet]:
        """Its whole tables, by their files' names."""
        raise NotImplementedError

    def summaries(self) -> Mapping[str, pd.DataFrame]:
        """Short tables for the report, by their captions. Their indexes are not shown."""
        return {}

    def apa_table(self) -> ApaTable | None:
        """A table for a paper, which the report shows as it stands."""
        return None


class Request(Settings):
    """The options of one further result. Each has a default that needs no choice."""

    title: ClassVar[str]
    needs: ClassVar[tuple[Need, ...]] = (Need.ROWS,)

    def obstacle(self, analysis: Analysis, kept: int) -> str:
        """Say why it cannot be had for `kept` components, or nothing. It must be cheap."""
        return analysis.lacks(*self.needs) or self.own_obstacle(analysis, kept)

    def own_obstacle(self, analysis: Analysis, kept: int) -> str:
        """Say what else is in the way, where the fit meets the `needs`."""
        return ""

    def applicable(self, analysis: Analysis, kept: int) -> Self:
        """Return it with the default in place of each option that names something absent."""
        return self

    def for_script(self, analysis: Analysis) -> Self:
        """Return it with any `column` named, so that the table's other columns cannot matter."""
        return self

    def run(self, analysis: Analysis, kept: int, progress: Progress | None = None) -> Finding:
        """Only asked where there is no `obstacle`."""
        raise NotImplementedError
