"""What the Requests about a column of groups have in common."""

from typing import Any, ClassVar, Self

from pydantic import field_validator

from pca_core.fitting.analysis import Analysis
from pca_core.results.finding import Request
from pca_core.results.groups.compared_rows import ComparedRows, compared_rows
from pca_core.results.groups.dependence import AUTO, why_no_unit
from pca_core.results.groups.group_columns import column_in_force, why_not


class GroupRequest(Request):
    """With no `column`, the groups are the label's, or else those of the first column of groups."""

    is_test: ClassVar[bool] = False

    column: str | None = None

    def column_in(self, analysis: Analysis) -> str | None:
        return column_in_force(analysis, self.column, to_test=self.is_test)

    def own_obstacle(self, analysis: Analysis, kept: int) -> str:
        return why_not(analysis, self.column_in(analysis), to_test=self.is_test)

    def applicable(self, analysis: Analysis, kept: int) -> Self:
        is_dormant = self.column and why_not(analysis, self.column, to_test=self.is_test)
        return self.replace(column=None) if is_dormant else self

    def for_script(self, analysis: Analysis) -> Self:
        return self.replace(column=self.column_in(analysis))


class GroupTestRequest(GroupRequest):
    """The options are those of `compare_groups`."""

    is_test = True

    unit: str | None = AUTO
    leave_out: tuple[str, ...] = ()
    keep_controls: bool = False
    use_weights: bool = True

    @field_validator("leave_out", mode="before")
    @classmethod
    def _one_or_several(cls, given: object) -> object:
        names = [given] if isinstance(given, str | int) else given
        return tuple(names) if isinstance(names, list) else names

    def own_obstacle(self, analysis: Analysis, kept: int) -> str:
        reason = super().own_obstacle(analysis, kept) or why_no_unit(analysis, self.unit)
        return reason or (self.compared(analysis).obstacle if self.leave_out else "")

    def compared(self, analysis: Analysis) -> ComparedRows:
        """Find the rows that take part. There must be a column of groups."""
        column = str(self.column_in(analysis))
        return compared_rows(analysis, column, self.leave_out, self.keep_controls)

    def arguments(self, analysis: Analysis) -> dict[str, Any]:
        """Give the options in force. A group to leave out that the column lacks is dormant."""
        unticked = self.compared(analysis).unticked if self.leave_out else []
        return dict(self.replace(leave_out=unticked))
