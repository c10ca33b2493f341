"""A command loads only what its job needs. The benchmarks have the times."""

import subprocess
import sys

import pytest

import pca_core as pc

SLOW = {"bs4", "docx", "jinja2", "lxml", "matplotlib", "plotly", "sklearn", "streamlit"}
SLOW |= {"scipy.optimize", "scipy.stats"}


def loaded_by(code, *arguments):
    script = f"import sys; {code}; print(*sys.modules)"
    printed = subprocess.check_output([sys.executable, "-c", script, *arguments], text=True)
    return set(printed.splitlines()[-1].split())


def loaded_by_command(*arguments):
    return loaded_by("from pca_ui.cli import main; assert main(sys.argv[1:]) == 0", *arguments)


@pytest.mark.parametrize("flag", ["--help", "--version"])
def test_help_needs_no_library_of_numbers(flag):
    assert not loaded_by_command(flag) & {"numpy", "pandas", "pydantic"}


def test_a_plain_fit_loads_nothing_that_draws_or_writes(tmp_path):
    pc.load_demo("wine").frame.to_csv(file := tmp_path / "wine.csv", index=False)
    loaded = loaded_by_command("fit", file)
    assert "pandas" in loaded
    assert not loaded & SLOW


def test_the_collector_passes_loaded_code_by_and_still_collects_a_commands_garbage(tmp_path):
    pc.load_demo("wine").frame.to_csv(file := tmp_path / "wine.csv", index=False)
    code = """import gc; from pca_ui.cli import main; main(sys.argv[1:]); import pandas
assert gc.isenabled()
assert not any(x is pandas.DataFrame for x in gc.get_objects())"""
    assert "pandas" in loaded_by(code, "fit", file)


def test_threads_may_be_the_first_to_need_scipy_all_at_once():
    code = """from concurrent.futures import ThreadPoolExecutor
from pca_core.base import deferred as d
sys.setswitchinterval(1e-4)
parts = d.special, d.optimize, d.distance, d.hierarchy, d.sparse
names = "fdtrc", "brentq", "pdist", "linkage", "csr_array"
assert all(map(callable, ThreadPoolExecutor(5).map(getattr, parts, names)))"""
    assert "scipy.optimize" in loaded_by(code)


def test_the_server_starts_before_pandas_is_loaded():
    assert not loaded_by("import app") & {"pandas", "scipy"}


def test_the_first_page_needs_neither_matplotlib_nor_scikit_learn():
    loaded = loaded_by("from pca_ui import warm_up; warm_up.start(); warm_up.wait()")
    assert "pca_ui.panels.page_frame" in loaded
    assert not loaded & {"matplotlib", "sklearn"}
