"""Stand in for a later release, whose defaults differ."""

from contextlib import ExitStack, contextmanager
from unittest.mock import patch

import pca_core as pc
from pca_core.results.groups.permanova_request import Groups

CHANGED = {
    pc.Recipe: {"missing": "median", "scaling": "none"},
    pc.ReadOptions: {"below_limit": "half"},
    Groups: {"permutations": 99},
}


def _starting_from(defaults, init):
    return lambda self, **fields: init(self, **defaults | fields)


@contextmanager
def other_defaults():
    """Pydantic makes every one of these through its `__init__`, however deep in a file."""
    with ExitStack() as stack:
        for kind, defaults in CHANGED.items():
            init = _starting_from(defaults, kind.__init__)
            stack.enter_context(patch.object(kind, "__init__", init))
        yield
