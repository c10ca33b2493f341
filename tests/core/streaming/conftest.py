import pytest

from pca_core.streaming.cluster import connected


@pytest.fixture(scope="module")
def client():
    with connected(None) as cluster:
        yield cluster.client
