"""What files' names say: their order, which are no data, and the groups that they spell."""

import re
from collections.abc import Sequence
from itertools import takewhile
from pathlib import PurePath
from string import digits
from urllib.parse import unquote

from pca_core.reading.format_options import Naming

# What writers and file managers keep for themselves. It is never rows of the table.
RECORDS = re.compile(
    r"_(SUCCESS|(common_|spark_)?metadata|delta_log|(started|committed)_\w+)|__MACOSX|.*\.crc"
    r"|\._.*|\.(DS_Store|git\w*)|Thumbs\.db|desktop\.ini|.*_\$folder\$"
)
# What a copy adds to its original's name, or changes in it.
COPY_ENDING = re.compile(r"( \(\d+\)|( -)? copy)?(\.[a-z][^.]*)*(\.\d)?~?$", re.IGNORECASE)
_EXTENSION = re.compile(r"(\.[a-z]\w{0,6})?(\.(gz|bz2|xz|zst|zip))?$", re.IGNORECASE)
_BREAK = re.compile(r"([_\-/ ]+|(?<!\d)\.|\.(?!\d))")


def natural_key(name: str) -> tuple[str, str]:
    """Sort part-2 before part-10, whatever the machine's locale."""
    return re.sub(r"\d+", lambda x: x[0].zfill(20), name), name


def stem(name: str) -> str:
    return _EXTENSION.sub("", name, 1)


def shared_start(lists: Sequence[Sequence[str]]) -> list[str]:
    return [x[0] for x in takewhile(lambda x: len(set(x)) == 1, zip(*lists, strict=False))]


def sample_names(names: Sequence[str]) -> list[str]:
    """Drop the extension, and an ending that all share, as in a/quant.sf and b/quant.sf."""
    pieces = [_BREAK.split(stem(name))[::-1] for name in names]
    shared = min(len(shared_start(pieces)), min(map(len, pieces)) - 1)
    start = shared - shared % 2 if len(names) > 1 else 0
    short = ["".join(x[start:][::-1]) for x in pieces]
    return short if len(set(short)) == len(names) else list(names)


def naming_of(names: Sequence[str]) -> Naming:
    """Find the parts of the names that some files share and others do not."""
    found: dict[int, bool] = {}
    for number, cells in enumerate(zip(*map(_parts, names), strict=False), 1):
        # In ctrl1, ctrl2 and drug1, the letters are the group.
        for is_cut, labels in ((False, cells), (True, [x.rstrip(digits) for x in cells])):
            if all(labels) and 1 < len(set(labels)) < len(names):
                found.setdefault(number, is_cut)
    return Naming(folders=_depth(names), parts=tuple(found.items()))


def name_parts(names: Sequence[str], naming: Naming) -> dict[str, list[str]]:
    """Make a column of each of the parts. A name that is too short has a gap there."""
    # Without their folders, the numbers would name other parts.
    if _depth(names) < naming.folders:
        return {}
    parts = [dict(enumerate(_parts(name), 1)) for name in names]
    return {
        f"name part {number}": [x.get(number, "").rstrip(digits if is_cut else "") for x in parts]
        for number, is_cut in naming.parts
    }


def with_folders(names: Sequence[str], folder: PurePath, naming: Naming) -> list[str]:
    """Put the end of their `folder` before the `names`, where `naming` has longer ones."""
    lacking = naming.folders - _depth(names)
    start = folder.parts[-lacking:] if lacking > 0 else ()
    return ["/".join((*start, name)) for name in names]


def _parts(name: str) -> list[str]:
    return _BREAK.split(stem(re.sub(r"[^/]*=[^/]*/", "", name)))[::2]


def _depth(names: Sequence[str]) -> int:
    return max(name.count("/") for name in names)


def folder_keys(name: str) -> dict[str, str]:
    """Give the cells that the file's folders, such as site=north, stand for."""
    pairs = re.findall(r"([^/=]+)=([^/]*)/", name)
    return {key: unquote(value).replace("__HIVE_DEFAULT_PARTITION__", "") for key, value in pairs}


def partitions(names: Sequence[str]) -> dict[str, list[str]]:
    """Make a column of each of the `folder_keys`."""
    cells = list(map(folder_keys, names))
    keys = dict.fromkeys(key for own in cells for key in own)
    return {unquote(key): [own.get(key, "") for own in cells] for key in keys}
