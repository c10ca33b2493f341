"""The parts of SciPy and scikit-learn that we use. Each is imported when it is first needed.

Together they take longer to import than most analyses take to run.
"""

import importlib
import threading
from types import ModuleType
from typing import Any

# These parts import each other in circles. Two threads that began at once would see half a module.
_IMPORTING = threading.RLock()


class _Deferred:
    def __init__(self, name: str) -> None:
        self._name = name
        self._module: ModuleType | None = None

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):  # Tools that look for `__wrapped__` or the like import nothing.
            raise AttributeError(name)
        if self._module is None:
            with _IMPORTING:
                self._module = importlib.import_module(self._name)
        return getattr(self._module, name)


distance = _Deferred("scipy.spatial.distance")
fft = _Deferred("scipy.fft")
hierarchy = _Deferred("scipy.cluster.hierarchy")
optimize = _Deferred("scipy.optimize")
signal = _Deferred("scipy.signal")
sparse = _Deferred("scipy.sparse")
sparse_linalg = _Deferred("scipy.sparse.linalg")
spatial = _Deferred("scipy.spatial")
special = _Deferred("scipy.special")

sklearn_cluster = _Deferred("sklearn.cluster")
sklearn_decomposition = _Deferred("sklearn.decomposition")
sklearn_exceptions = _Deferred("sklearn.exceptions")
sklearn_impute = _Deferred("sklearn.impute")
sklearn_linear_model = _Deferred("sklearn.linear_model")
sklearn_pairwise = _Deferred("sklearn.metrics.pairwise")

# A `sparse.csr_array`, for annotations.
Sparse = Any
