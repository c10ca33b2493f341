"""The Recipe fields that pick one step from a table. Controls and flags are made from these."""

from collections.abc import Mapping
from dataclasses import dataclass

from pca_core.preparing.steps.correlations import CORRELATIONS
from pca_core.preparing.steps.encoding import ENCODINGS
from pca_core.preparing.steps.imputation import FILLS
from pca_core.preparing.steps.normalisation import NORMALISATIONS
from pca_core.preparing.steps.scaling import SCALINGS
from pca_core.preparing.steps.step import Step
from pca_core.preparing.steps.time_steps import DIFFERENCINGS
from pca_core.preparing.steps.transforms import TRANSFORMS


@dataclass(frozen=True)
class Choice:
    field: str
    label: str
    options: Mapping[str, Step]


DIFFERENCES = Choice("differences", "Changes over time", DIFFERENCINGS)
NORMALISATION = Choice("row_normalisation", "Normalise each row", NORMALISATIONS)
TRANSFORM = Choice("transform", "Transform", TRANSFORMS)
CORRELATION = Choice("correlation", "Correlation", CORRELATIONS)
MISSING = Choice("missing", "Missing values", FILLS)
ENCODING = Choice("encoding", "Encoding of categories", ENCODINGS)
SCALING = Choice("scaling", "Scaling", SCALINGS)

# In the order in which their steps run.
CHOICES = {
    choice.field: choice
    for choice in (DIFFERENCES, NORMALISATION, TRANSFORM, CORRELATION, MISSING, ENCODING, SCALING)
}
