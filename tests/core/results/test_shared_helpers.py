import numpy as np
import pytest

from pca_core.results.component_matching import match_components
from pca_core.results.wording import p_value_text


@pytest.mark.parametrize(
    ("p", "plain", "apa"),
    [
        (0.0004, "p < 0.001", "p < .001"),
        (0.001, "p = 0.001", "p = .001"),
        (0.01234, "p = 0.0123", "p = .012"),
        (1.0, "p = 1", "p > .999"),
    ],
)
def test_a_p_value_is_written_one_way(p, plain, apa):
    assert (p_value_text(p), p_value_text(p, apa=True)) == (plain, apa)


def test_a_close_match_is_not_given_up_for_two_middling_ones():
    first, second, signs = match_components(np.array([[0.55, -0.9], [0.0, 0.55]]))
    assert (list(first), list(second), list(signs)) == ([0, 1], [1, 0], [-1, 1])
