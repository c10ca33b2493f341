"""Where the scripts are: beside the package in a checkout, inside it in a wheel."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
ROOT = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent
APP = ROOT / "app.py"
SHELL = _PACKAGE / "shell.py"
STATIC = _PACKAGE / "static"


def page_script(name: str) -> Path:
    return ROOT / "pages" / f"{name}.py"


def chart_extras() -> str:
    """The styles and scripts, as HTML, that a page with charts needs: the app's or the report's."""
    names = ("charts.html", "labels.js", "painting.js", "narrow.js", "legend_keys.js")
    extras, *scripts = ((STATIC / name).read_text("utf-8") for name in names)
    return f"{extras}<script>{''.join(scripts)}</script>"
