"""The literature of each method, cited where a methods paragraph first names it."""

import json
import re
from importlib.resources import files
from typing import NamedTuple


class Work(NamedTuple):
    """`term` is a pattern for the method's name. `source` follows the authors and the year."""

    term: str
    authors: str
    year: int
    source: str

    @property
    def surnames(self) -> list[str]:
        return self.authors.replace("& ", "").split(", ")[::2]

    @property
    def citation(self) -> str:
        names = self.surnames
        return f"{' and '.join(names) if len(names) < 3 else f'{names[0]} et al.'}, {self.year}"

    @property
    def reference(self) -> str:
        return f"{self.authors} ({self.year}). {self.source}."


def outside_quotes(text: str) -> str:
    """Blank out the user's own words, keeping every position, so that no search can match them."""
    return re.sub("“[^”]*”", lambda quote: "_" * len(quote[0]), text)


def with_citations(paragraph: str) -> tuple[str, list[str]]:
    """Cite each method that `paragraph` names. Return it, and the references in order."""
    used = []
    listed = files("pca_core.exporting").joinpath("references.json").read_text("utf-8")
    for work in (Work(**entry) for entry in json.loads(listed)):
        ours = outside_quotes(paragraph)
        if not (named := re.search(work.term, ours)):
            continue
        used.append(work.reference)
        if re.search(rf"{work.surnames[0]}[^()]*{work.year}", ours):
            continue
        # A citation joins the brackets that hold or follow the name.
        brackets = re.compile(r"( \()?[^()]*(?=\))").match(ours, named.end())
        at = (brackets or named).end()
        citation = f"; {work.citation}" if brackets else f" ({work.citation})"
        if brackets and named[0] == work.surnames[0]:
            citation = f", {work.year}"
        paragraph = paragraph[:at] + citation + paragraph[at:]
    return paragraph, sorted(used)
