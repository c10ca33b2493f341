"""Find the variable of SPSS's WEIGHT BY, which pyreadstat does not report.

The offsets are those of the system file format in PSPP's developer guide.
"""

import struct

_LAYOUT_CODE, _WEIGHT_INDEX, _FIRST_RECORD = 64, 76, 176
_VARIABLE_RECORD, _RECORD_BYTES = 2, 32


def weight_position(data: bytes) -> int | None:
    """Return its position among the numeric variables of a file that is known to be whole."""
    order = "<" if data[_LAYOUT_CODE] else ">"
    (index,) = struct.unpack_from(f"{order}i", data, _WEIGHT_INDEX)
    start, numeric = _FIRST_RECORD, 0
    # The index counts records, of which a text variable has one for every eight bytes.
    for number in range(1, index + 1):
        record, width, has_label, missing_codes = struct.unpack_from(f"{order}4i", data, start)
        if record != _VARIABLE_RECORD:
            break
        if number == index and width == 0:
            return numeric
        numeric += width == 0
        start += _RECORD_BYTES
        if has_label:
            start += 4 + (struct.unpack_from(f"{order}i", data, start)[0] + 3) // 4 * 4
        start += 8 * abs(missing_codes)
    return None
