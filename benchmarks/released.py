"""The first release, from git's history, to measure beside today's code."""

import io
import subprocess
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

RELEASE = "54d4e4e"


@contextmanager
def released() -> Iterator[Path]:
    """A folder that holds it. Python that is started there imports its packages."""
    command = ["git", "archive", RELEASE]
    archive = subprocess.run(
        command, cwd=Path(__file__).parents[1], capture_output=True, check=True
    )
    with tempfile.TemporaryDirectory() as folder:
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
            files.extractall(folder, filter="data")
        yield Path(folder)
