"""The script's lines for the components' descriptions."""

from pca_core.base.literals import literal
from pca_core.exporting.further.request import ScriptPart
from pca_core.exporting.further.rows_script import numbers_in_script
from pca_core.fitting.analysis import Analysis
from pca_core.interpreting.descriptions import (
    FLAT,
    HEADINGS,
    ComponentDescriptions,
    outside_described,
)
from pca_core.preparing.steps.encoding import MISSING_LEVEL

_FUNCTIONS = f'''\
# Each component described. A test's size is Kish's, or less where heavy rows carry the column.
def f_test(explained, used, size):
    spare = size - used - 1 if size - used - 1 > 1e-9 else np.nan
    return special.betainc(spare / 2, used / 2, 1 - np.minimum(explained, 1))


def against_scores(x, known):
    """The correlations of x in the known rows, its own size, and Kish's."""
    u = w[known] / w[known].sum()
    x, y = x - u @ x, shown[known] - u @ shown[known]
    spread = np.where(u @ y**2 > {FLAT} * shown.var(axis=0), u @ y**2, np.nan)
    return (u * x) @ y / np.sqrt(u @ x**2 * spread), u @ x**2 / (u**2 @ x**2), 1 / (u @ u)


def record(kind, *cells):
    described[kind] += zip(names[:kept], *(np.broadcast_to(cell, kept) for cell in cells))


def describe_number(name, role, x):
    known = np.isfinite(x)
    r, size, kish = against_scores(x[known], known)
    size = kish if role == "feature" else min(size, kish)
    record("correlations", name, role, r, f_test(r**2, 1, size), known.sum(), size)


def describe_groups(name, role, column):
    known = column.notna().to_numpy()
    (codes, levels), u = pd.factorize(column[known]), w[known] / w[known].sum()
    shares = np.bincount(codes, u)
    means = np.array([np.bincount(codes, u * y) / shares for y in shown[known].T]).T
    explained, effect, used = 0, 0, len(levels) - 1
    for code, level in enumerate(levels):
        r, size, kish = against_scores(codes == code, known)
        explained += (1 - shares[code]) * r**2
        effect += (1 - shares[code]) / size
        level = int(level) if isinstance(level, float) and level.is_integer() else level
        size = np.clip(size, 1, kish)
        figures = means[code] - means.mean(axis=0), r * np.sqrt(size - 1), f_test(r**2, 1, size)
        record("categories", name, role, str(level), *figures, (codes == code).sum(), size)
    size = min(kish, used / effect)
    record("columns", name, role, explained, f_test(explained, used, size), known.sum(), size)


headings = {literal(HEADINGS)}
described = {{kind: [] for kind in headings}}'''
_SAVING = """\
for kind, by in [("correlations", "correlation"), ("columns", "r2"), ("categories", "v_test")]:
    if described[kind]:
        found = pd.DataFrame(described[kind], columns=headings[kind])
        found = found.sort_values(by, ascending=False, kind="stable")
        found = found.sort_values("component", key=lambda x: x.map(names.index), kind="stable")
        save(f"described_{kind}", found)"""


def descriptions_script(analysis: Analysis, found: ComponentDescriptions) -> ScriptPart:
    """It describes the same columns as `found`."""
    numbers, groupings, categorical = (
        [name for name in names if name not in found.left_out]
        for names in (*outside_described(analysis), analysis.encoder.categorical)
    )
    features = numbers_in_script(analysis, analysis.features[: analysis.n_numbers])
    lines = [
        _FUNCTIONS,
        f"for name, feature in zip({features}, z.T):",
        '    describe_number(name, "feature", feature)',
    ]
    calls = {
        'describe_number(name, "supplementary", rows[name].to_numpy(float))': numbers,
        f'describe_groups(name, "feature", rows[name].astype(object).fillna({MISSING_LEVEL!r}))': (
            categorical
        ),
        'describe_groups(name, "supplementary", rows[name])': groupings,
    }
    for call, names in calls.items():
        lines += [f"for name in {literal(names)}:", f"    {call}"] if names else []
    return ScriptPart([*lines, _SAVING], ["from scipy import special"], [*numbers, *groupings])
