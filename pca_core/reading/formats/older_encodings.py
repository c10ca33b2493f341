"""A few accents fit several encodings, so show how a name was read, and how else it could be."""

import re
from itertools import islice, pairwise

from pca_core.base.notes import Caution, quoted
from pca_core.reading.draft import Draft
from pca_core.reading.formats.text_encoding import WESTERN, accented_lines, detected_encoding

# The commonest first.
_CANDIDATES = (
    *(WESTERN, "windows-1250", "mac-roman", "cp850"),
    *("windows-1251", "cp932", "gb18030", "cp949", "big5hkscs", "euc-jp"),
)
_MOST_ALTERNATIVES = 3
# No byte of a two-byte character is one of these, so a cell is whole in every encoding.
_CELL = re.compile(rb"""[^\r\n\t,;"<>]+""")
_LONGEST_NAME = 40
_GARBLED = re.compile(
    r"[\x80-\u02ff\u2010-\u2122]{4}"  # Another script, as a run of accents.
    r"|[ÂÃ][\x80-\xbf\u0152-\u2122]"  # UTF-8.
    r"|[^\W\d_][‚ƒ„†‡ˆ‰‹”˜›§¨¬¯¶¸¤¦¹³¾¿·]+[^\W\d_]"  # A sign inside a word.
    r"|[a-z][\u0400-\u04ff\u3040-\ud7a3]+[a-z]"  # Another script inside a Latin word.
    r"|[\x80-\x9f\u2500-\u259f\ue000-\uf8ff\uff61-\uff9f]"  # Hardly used in names.
)


def note_the_guess(draft: Draft, data: bytes, encoding: str) -> None:
    """Unless `data` was Unicode, add a note to `draft`, and the alternatives to its signs."""
    if encoding.startswith("utf"):
        return
    sample = accented_lines(data)
    cells = (cell[0] for cell in _CELL.finditer(sample) if not cell[0].isascii())
    name = next(cells, b"")
    shown = _shown(name, encoding)
    note = (
        f"Read as {encoding}, which gives {quoted(shown)}. If the accents look wrong, choose "
        "another encoding."
    )
    is_usual = encoding == WESTERN and not _looks_garbled(sample, encoding)
    draft.notes += (note if is_usual else Caution(note),)

    candidates = dict.fromkeys((detected_encoding(sample), *_CANDIDATES))
    others = draft.signs.encodings
    for other in sorted(candidates, key=lambda candidate: _looks_garbled(sample, candidate)):
        reading = _shown(name, other)
        is_new = reading not in (shown, *others.values())
        if len(others) < _MOST_ALTERNATIVES and is_new and _decodes(data, other):
            others[other] = reading


def _shown(cell: bytes, encoding: str) -> str:
    """The cell or, of a long one, the part with the first accent."""
    text = cell.decode(encoding, "replace").strip()
    accent = next((i for i, character in enumerate(text) if not character.isascii()), 0)
    start = max(accent - _LONGEST_NAME // 2, 0) if len(text) > _LONGEST_NAME else 0
    return text[start : start + _LONGEST_NAME]


def _looks_garbled(sample: bytes, encoding: str) -> bool:
    text = sample.decode(encoding, "replace")
    pairs = islice(pairwise(text), 5000)
    capital_inside = any(a.islower() and b.isupper() and not b.isascii() for a, b in pairs)
    return capital_inside or bool(_GARBLED.search(text))


def _decodes(data: bytes, encoding: str) -> bool:
    try:
        data.decode(encoding)
    except UnicodeError:
        return False
    return True
