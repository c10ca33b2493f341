"""The script's lines for the table of rows."""

from pca_core.base.literals import literal
from pca_core.exporting.further.request import ScriptPart
from pca_core.exporting.further.row_columns import Column
from pca_core.exporting.identifying import identifying
from pca_core.fitting.analysis import Analysis
from pca_core.interpreting.filled import FILLED
from pca_core.interpreting.rows.ranking import ON_A_CUT, TIE
from pca_core.interpreting.rows.row_measures import ROUNDING

_MEASURES = f"""\
# The table of rows, with any supplementary ones.
def row_measures(ddof):
    along = prepared @ vectors[:, :kept]
    negligible = {ROUNDING} * (w @ z**2).sum() / len(z)
    q = ((prepared - along @ vectors[:, :kept].T) ** 2).sum(axis=1)
    q[q <= negligible] = 0
    whole = (along**2).sum(axis=1) + q
    cos2 = along**2 / np.where(whole > negligible, whole, np.nan)[:, None]
    parts = np.full(along.shape, np.nan)
    parts[is_fitted] = 100 * w[:, None] * shown**2 / (w @ shown**2)
    t2 = along**2 @ (1 / values[:kept]) * (len(z) - 1) / (len(z) - ddof)
    return [*scores.to_numpy(float)[:, :kept].T, *cos2.T, cos2.sum(axis=1), *parts.T, t2, q]

"""
_INDEX = f"""\
def as_index(score, groups):
    own = np.sort(score[is_fitted])
    span, shares = own[-1] - own[0], np.cumsum([0, *w[np.argsort(score[is_fitted])]]) / w.sum()
    # Scores that differ only by rounding are tied.
    rank = len(own) + 1 - np.searchsorted(own, score + {TIE} * span, "right")
    below = shares[np.searchsorted(own, score - {TIE} * span)]
    group = np.minimum((below * groups + {ON_A_CUT}).astype(int) + 1, groups)
    return [np.where(is_fitted, rank, np.nan), group, (score - own[0]) / span * 100]

"""


def rows_script(
    analysis: Analysis, columns: list[Column], headings: list[str], index: tuple[int, int] | None
) -> ScriptPart:
    """It saves the `columns` beside the ids. `index` is a component's position, and its groups."""
    kinds = {column.kind for column in columns}
    copied = identifying(analysis.recipe)
    lines = [
        _MEASURES,
        *([_INDEX] if index else []),
        "is_fitted = table.index.isin(rows.index)",
        f"listed = [table.index + 1, *(table[name] for name in {literal(copied)})]",
    ]
    if "cluster" in kinds:
        lines.append(
            'listed.append(pd.Series(members["cluster"], rows.index).reindex(table.index))'
        )
    if index:
        lines.append(f"listed += as_index(scores.iloc[:, {index[0]}].to_numpy(), {index[1]})")
    lines.append(f"listed += row_measures(ddof={analysis.convention.covariance_ddof})")
    if FILLED in kinds:
        numbers = numbers_in_script(analysis, list(analysis.encoder.numbers))
        lines.append(f"listed.append((~np.isfinite(table[{numbers}].astype(float))).sum(axis=1))")
    if "supplementary" in kinds:
        lines.append("listed.append((~is_fitted).astype(int))")
    lines += [
        f"headings = {literal(headings)}",
        'save("rows", pd.DataFrame(dict(zip(headings, map(np.asarray, listed)))))',
    ]
    return ScriptPart(lines, columns=copied)


def numbers_in_script(analysis: Analysis, names: list[str]) -> str:
    """An expression for the `names` of the numeric features, short if the script has them."""
    offered = analysis.pipeline.split_features(analysis.frame)[0]
    return "numeric" if names == offered else literal(names)
