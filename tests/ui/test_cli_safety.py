"""The command spares its inputs, and ends cleanly when it is stopped or the disk is full."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import pca_core as pc
from pca_core.exporting.saved.reader import load_analysis
from pca_ui.cli import main
from tests.helpers import mixed

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Uses links, signals and /dev/full")
ENV = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2]), "PYTHONUNBUFFERED": ""}
SMALL_DISK = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    mixed().to_csv("data.csv", index=False)
    return tmp_path


def contents():
    return {str(path): path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def command(arguments, first="", flags=(), stdout=subprocess.DEVNULL):
    """The status and the one line of complaint. The code in `first` sets up the trouble."""
    code = f"import os, sys\n{first}\nfrom pca_ui.cli import main\nsys.exit(main())"
    done = subprocess.run(
        [sys.executable, "-B", *flags, "-c", code, *arguments.split()],
        env=ENV,
        stdout=stdout,
        stderr=subprocess.PIPE,
        text=True,
        # A shell's background job starts with Ctrl-C ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    assert len(done.stderr.splitlines()) == 1, done.stderr
    return done.returncode, done.stderr


@pytest.mark.parametrize(
    "arguments",
    [
        "scores.csv --out .",
        "out/../scores.csv --out new/..",
        "scores.csv --out here",
        "link.csv --out .",
        "hard.csv --out .",
        "data.csv --out out",
        "data.csv --samples variance.csv --out .",
        "data.csv --recipe reproduce.py --out .",
        "cleaned.csv --missing mean --out .",
    ],
)
def test_no_export_replaces_an_input(arguments, capsys):
    mixed().to_csv("scores.csv", index=False)
    mixed()[["id"]].assign(batch="a").to_csv("variance.csv", index=False)
    Path("cleaned.csv").write_text("a;b\n1,5;2 kg\n2,5;1 kg\n4;7 kg\nn.d.;3 kg\n")
    Path("reproduce.py").write_text(pc.Recipe().to_json())
    Path("out").mkdir()
    Path("out/scores.csv").symlink_to("../data.csv")
    Path("here").symlink_to(".")
    Path("link.csv").symlink_to("scores.csv")
    Path("hard.csv").hardlink_to("scores.csv")
    before = contents()
    assert main(["fit", *arguments.split()]) == 1
    out, err = capsys.readouterr()
    assert (out, len(err.splitlines())) == ("", 1)
    assert "would replace the input" in err
    assert contents() == before


def test_the_output_cannot_be_added_to_an_input():
    pc.save_analysis(pc.fit(mixed()), "a.pca")
    before = contents()
    with Path("data.csv").open("a") as data:
        assert "leads into the input" in command("project a.pca data.csv", stdout=data)[1]
    assert contents() == before


@pytest.mark.parametrize(
    ("number", "event", "name"),
    [
        (signal.SIGINT, "import", "pandas"),
        (signal.SIGINT, "open", "report.html"),
        (signal.SIGTERM, "open", "report.html"),
    ],
)
def test_being_stopped_gives_one_line_and_leaves_nothing(number, event, name):
    hook = (
        f"sys.addaudithook(lambda event, about: event == {event!r} "
        f"and str(about[0]).endswith({name!r}) and os.kill(os.getpid(), {int(number)}))"
    )
    before = contents()
    assert command("fit data.csv --out .", hook)[0] == 128 + number
    assert contents() == before


def test_a_full_disk_gives_one_line_and_keeps_the_earlier_files():
    Path("variance.csv").write_text("earlier")
    before = contents()
    status, line = command("fit data.csv --out .", SMALL_DISK)
    assert (status, "Free some space" in line) == (1, True)
    assert contents() == before


@pytest.mark.parametrize(
    ("arguments", "file", "flags"),
    [("fit data.csv", "/dev/full", []), ("--help", "cut_short.txt", ["-u"])],
)
def test_a_full_standard_output_gives_one_line(arguments, file, flags):
    with Path(file).open("w") as output:
        status, line = command(arguments, SMALL_DISK, flags, output)
    assert (status, "Cannot write the output" in line) == (1, True)


def test_the_saved_file_keeps_the_original():
    assert not main(["fit", "data.csv", "--out", "out"])
    original = load_analysis(Path("out/analysis.pca").read_bytes()).original
    assert (original.name, original.data) == ("data.csv", Path("data.csv").read_bytes())
