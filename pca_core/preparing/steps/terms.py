"""How a script writes a statistic of the fitted rows."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Terms:
    """Each method takes an expression for a DataFrame, and gives one for its statistic.

    With supplementary rows, the script's `fitted` marks the others. With weights, it has the
    functions of weighted.py.jinja.
    """

    weighted: bool = False
    supplementary: bool = False

    def fitted(self, frame: str = "features") -> str:
        return f"{frame}.loc[fitted]" if self.supplementary else frame

    def mean(self, frame: str = "features") -> str:
        own = self.fitted(frame)
        return f"weighted_mean({own})" if self.weighted else f"{own}.mean()"

    def sd(self, ddof: int = 1, frame: str = "features") -> str:
        own = self.fitted(frame)
        return f"weighted_sd({own}, {ddof})" if self.weighted else f"{own}.std(ddof={ddof})"

    def quantile(self, level: float) -> str:
        own = self.fitted()
        return f"weighted_quantile({own}, {level})" if self.weighted else f"{own}.quantile({level})"

    def pairwise(self, matrix: str, frame: str = "features") -> str:
        """`matrix` is "cov" or "corr"."""
        own = self.fitted(frame)
        if self.weighted:
            return f"weighted_pairs({own})[{matrix!r}]"
        return f"{own}.{matrix}(min_periods=2).fillna(0)"

    def varying(self) -> str:
        """A line that drops the constant features."""
        return f"features = features.loc[:, {self.fitted()}.max() > {self.fitted()}.min()]"
