"""What one row is, such as a patient, in the singular and the plural."""

import re
from dataclasses import dataclass

from pca_ui.state.study import Study

_OF_DEMOS = {
    "wine": "wine",
    "bank": "call",
    "iris": "flower",
    "breast_cancer": "biopsy",
    "digits": "image",
}
_IRREGULAR = {"person": "people", "child": "children", "man": "men", "woman": "women"}
_IRREGULAR |= {"mouse": "mice", "leaf": "leaves", "spectrum": "spectra"}
_IRREGULAR |= {word: word for word in ("fish", "sheep", "species", "series")}


@dataclass(frozen=True)
class Noun:
    one: str
    many: str

    @classmethod
    def of(cls, text: str) -> "Noun":
        """Read "patient", or "larva/larvae" where the plural is given."""
        one, _, many = (part.strip() for part in text.partition("/"))
        return cls(one, many or _plural(one))

    def counted(self, count: int) -> str:
        return f"{count:,} {self.one if count == 1 else self.many}"


def row_noun(study: Study) -> Noun:
    """Return the user's word, or else the demo's, or else "row". It needs no escaping."""
    return Noun.of(study.view.row_noun or _OF_DEMOS.get(study.dataset.demo or "", "row"))


def _plural(noun: str) -> str:
    start, space, last = noun.rpartition(" ")
    if last in _IRREGULAR:
        return start + space + _IRREGULAR[last]
    if re.search("[^aeiou]y$", noun):
        return f"{noun[:-1]}ies"
    return noun + ("es" if noun.endswith(("s", "x", "z", "ch", "sh")) else "s")
