"""Text on a printed page: its fonts, its width, and its line breaks. Lengths are in points."""

import re
import unicodedata
from dataclasses import dataclass, field
from functools import cache

from matplotlib import font_manager
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from pca_core.base.notes import named

# Journals ask for Arial or Helvetica. The last comes with Matplotlib.
_FAMILIES = ("Arial", "Helvetica", "Liberation Sans", "DejaVu Sans")
# The least that journals accept.
SMALLEST = 5.0
LINE = 1.2
_WORD = re.compile(r"[^ _]+[ _]*|[ _]+")


@cache
def _installed() -> dict[str, str]:
    """Each family's upright file, with the plainest first."""
    fonts = [
        font
        for font in font_manager.fontManager.ttflist
        # The Last Resort font has a box for every character, and emoji are bitmaps.
        if font.style == "normal" and "Last Resort" not in font.name and "Emoji" not in font.name
    ]
    fonts.sort(key=lambda x: ("Sans" not in x.name, len(x.name), x.name, x.weight == 400))
    return {font.name: font.fname for font in fonts}


@cache
def _usual_families() -> list[str]:
    best = next(name for name in _FAMILIES if name in _installed())
    return list(dict.fromkeys([best, _FAMILIES[-1]]))


@cache
def _characters(family: str) -> frozenset[int]:
    return frozenset(font_manager.get_font(_installed()[family]).get_charmap())


@cache
def _family_with(character: str) -> str | None:
    return next((name for name in _installed() if ord(character) in _characters(name)), None)


@dataclass
class Lettering:
    """The fonts of one page, and what could not be printed on it as it was asked for."""

    size: float
    families: list[str] = field(default_factory=lambda: list(_usual_families()))
    # For each chart: the sentence on any points outside its limits.
    cut_off: list[str] = field(default_factory=list)
    _unprintable: dict[str, None] = field(default_factory=dict)
    _notes: dict[str, None] = field(default_factory=dict)

    def font(self, size: float | None = None, face: str = "") -> FontProperties:
        """`face` is "bold", "italic" or empty."""
        return FontProperties(
            family=list(self.families),
            size=size or self.size,
            weight="bold" if face == "bold" else "normal",
            style="italic" if face == "italic" else "normal",
        )

    def line(self, text: object) -> str:
        """`text` as one line. A font is sought for each of its characters."""
        visible = (" " if unicodedata.category(x) in ("Cc", "Cs", "Cn") else x for x in str(text))
        line = " ".join("".join(visible).split())
        for character in dict.fromkeys(line):
            if any(ord(character) in _characters(family) for family in self.families):
                continue
            if family := _family_with(character):
                self.families.append(family)
            elif unicodedata.category(character) != "Cf":
                self._unprintable[line] = None
        return line

    def width(self, text: str, size: float | None = None, face: str = "") -> float:
        """Measure the longest line of `text`."""
        font = self.font(size, face)
        measure = text_to_path.get_text_width_height_descent
        return max((float(measure(x, font, False)[0]) for x in text.split("\n") if x), default=0)

    def wrapped(self, text: object, room: float, size: float | None = None, face: str = "") -> str:
        """On as many lines as it needs to be no wider than `room`."""
        lines = [""]
        # Names are often joined by underscores, after which a break reads well.
        for word in _WORD.findall(self.line(text)):
            fits = self.width(word.strip(), size, face) <= room
            for part in [word] if fits else word:
                if lines[-1] and self.width((lines[-1] + part).strip(), size, face) > room:
                    lines.append("")
                lines[-1] += part
        return "\n".join(filter(None, map(str.strip, lines)))

    def shortened(self, text: object, room: float, size: float | None = None) -> str:
        """One line. The middle goes, since names often differ only at their ends."""
        short = line = self.line(text)
        keep = len(line)
        while keep > 2 and (width := self.width(short, size)) > room:
            keep = max(2, min(keep - 1, int(keep * room / width)))
            short = f"{line[: keep - keep // 2]}…{line[-(keep // 2) :]}"
        if short != line:
            self.note("Long names are shortened. A wider figure or a smaller font has more room.")
        return short

    def note(self, sentence: str) -> None:
        self._notes[sentence] = None

    def forget_notes(self) -> None:
        """Drop the notes of a layout that was only a trial."""
        self._notes.clear()

    @property
    def notes(self) -> tuple[str, ...]:
        if not self._unprintable:
            return tuple(self._notes)
        return (
            f"No installed font has every character of {named(self._unprintable, 3)}, so boxes "
            "are printed in their place. Save as SVG, which takes its fonts from the program "
            "that opens it, or install a font for that script, such as Noto Sans.",
            *self._notes,
        )
