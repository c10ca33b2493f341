"""A rotation in words."""

import numpy as np

from pca_core.base.notes import counted, joined
from pca_core.fitting.model import Model
from pca_core.fitting.presentation import METHODS
from pca_core.results import phrases

# From about here, an orthogonal rotation is commonly thought to misfit.
_NOTABLE_CORRELATION = 0.3
_MOST_PAIRS = 3


def rotation_summary(model: Model) -> list[str]:
    """What was rotated, and how the components then correlate. Nothing without a rotation."""
    if (rotation := model.recipe.rotation) is None:
        return []
    components, k = model.components, rotation.components
    sentences = [
        f"{METHODS[rotation.method].title} has rotated {counted(k, 'component')}, which "
        f"{'holds' if k == 1 else 'together still hold'} {model.cumulative_ratio.iloc[k - 1]:.1%} "
        "of the variance."
    ]
    if scores := phrases.ROTATED_SCORES(model):
        sentences.append(scores)
    if components.is_oblique:
        correlations = np.triu(components.correlations, 1)
        order = np.argsort(-np.abs(correlations), axis=None, kind="stable")[:_MOST_PAIRS]
        pairs = [divmod(int(place), k) for place in order]
        notable = [pair for pair in pairs if abs(correlations[pair]) >= _NOTABLE_CORRELATION]
        said = (
            f"{components.mention(i)} with {components.mention(j)} ({correlations[i, j]:z.2f})"
            for i, j in notable or pairs[:1]
        )
        which = ", most of all" if k > 2 else ":"
        sentences.append(f"They correlate{'' if notable else ' little'}{which} {joined(said)}.")
    return sentences
