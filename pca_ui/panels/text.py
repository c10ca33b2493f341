"""Users' text, made literal for Markdown."""

import re

from pca_core.base.notes import quoted

_QUOTED = re.compile(r"“(.*?)”(?=[\s.,:;)]|$)")


def code(text: object) -> str:
    """A code span, inside which Markdown interprets nothing."""
    line = " ".join(str(text).split()) or " "
    fence = "`" * (1 + max(map(len, re.findall("`+", line)), default=0))
    return f"{fence} {line} {fence}" if "`" in line else f"{fence}{line}{fence}"


def name(text: object) -> str:
    return markdown(quoted(text))


def markdown(sentence: str) -> str:
    """A sentence from pca_core, which puts users' text in curly quotes."""
    parts = _QUOTED.split(sentence)
    return "".join(
        code(part) if i % 2 else re.sub(r"([!-/:-@\[-`{-~])", _escape, part)
        for i, part in enumerate(parts)
    )


def _escape(mark: re.Match[str]) -> str:
    return mark[1] if mark[1] in ".,;%'/+-?=()" else f"\\{mark[1]}"
