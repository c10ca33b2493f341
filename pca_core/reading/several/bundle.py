"""Pack several files into one zip, the same on every machine, so that a source is always bytes."""

import io
import os
import unicodedata
import zipfile
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from pca_core.base.errors import DataError, NotATableError
from pca_core.base.limits import check_bytes
from pca_core.base.notes import quoted
from pca_core.reading.formats.archives import ARCHIVE_ERRORS, DAMAGED, table_names
from pca_core.reading.several.file_names import RECORDS, natural_key, shared_start, stem
from pca_core.reading.several.folder_contents import Paths, find_files, is_pattern, paths_in

FileSource = Paths | bytes
# A file that was passed over unread is an empty member, with one of these as its comment.
_PASSED_OVER = {
    b"hidden": "a name that starts with . or _ marks no data",
    b"superseded": "the table's log does not list it",
}
TOGETHER = "Taken together, the data"


class InputFiles(tuple[str, ...]):
    """Paths for a frame's `attrs`, which pandas copies deeply whenever a column is taken."""

    __slots__ = ()

    @property
    def shared_path(self) -> str:
        """The only file's path, or the folder that holds them all. Nothing, if there is none."""
        try:
            return os.path.commonpath(self)
        except ValueError:
            return ""

    def __deepcopy__(self, memo: object) -> "InputFiles":
        return self


def bundle(
    files: Iterable[tuple[str, bytes]], passed_over: Mapping[str, bytes] | None = None
) -> bytes:
    """Pack `files`, each a name and its bytes. Those of one name are numbered."""
    members = [(name, data, b"") for name, data in files]
    check_bytes(sum(len(data) for _, data, _ in members), TOGETHER)
    members += [(name, b"", cause) for name, cause in (passed_over or {}).items()]
    members = [(_portable(name), data, cause) for name, data, cause in members]
    taken = set[str]()
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        for name, data, cause in sorted(members, key=lambda x: (natural_key(x[0]), x[1])):
            free, number, (start, dot, end) = name, 1, name.partition(".")
            while free in taken:
                free = f"{start} ({(number := number + 1)}){dot}{end}"
            taken.add(free)
            member = zipfile.ZipInfo(free)
            member.create_system, member.comment = 3, cause
            archive.writestr(member, data)
    return out.getvalue()


def as_one_file(files: list[tuple[str, bytes]]) -> tuple[str, bytes]:
    """Give the only one of `files`, or their bundle under a name."""
    if len(files) == 1:
        return files[0]
    first = min((name for name, _ in files), key=natural_key)
    return f"{stem(first)} and {len(files) - 1:,} more.zip", bundle(files)


def unbundle(data: bytes) -> tuple[dict[str, bytes], dict[str, str]]:
    """Take the files out of a zip, in natural order. Also say why each other was passed over."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        names = [x for x in table_names(archive) if not any(map(RECORDS.fullmatch, x.split("/")))]
        causes = {x.filename: _PASSED_OVER.get(x.comment) for x in archive.infolist()}
        files = {_portable(name): archive.read(name) for name in names if not causes[name]}
    except ARCHIVE_ERRORS as error:
        raise NotATableError(DAMAGED) from error
    folder = "/".join(shared_start([name.split("/")[:-1] for name in files]))
    ordered = sorted(files, key=natural_key)
    inside = {name.removeprefix(f"{folder}/"): files[name] for name in ordered}
    return inside, {name: cause for name, cause in causes.items() if cause}


def file_bytes(source: FileSource, check: Callable[[int], None] = check_bytes) -> bytes:
    """Give the bytes of a file, or the bundle of several. `check` is given a file's size first."""
    return opened(source, check)[0]


def opened(
    source: FileSource, check: Callable[[int], None] = check_bytes
) -> tuple[bytes, InputFiles]:
    """Give the `file_bytes`, and the real path of each file in them."""
    if isinstance(source, bytes | bytearray | memoryview):
        return bytes(source), InputFiles()
    paths = paths_in(source)
    try:
        if is_one_file(paths):
            check(paths[0].stat().st_size)
            return paths[0].read_bytes(), InputFiles(map(os.path.realpath, paths))
        found = find_files(paths)
        check_bytes(sum(file.stat().st_size for file in found.files), TOGETHER)
        passed_over = {found.name_of(path): b"hidden" for path in found.hidden}
        passed_over |= {found.name_of(path): b"superseded" for path in found.superseded}
        files = ((found.name_of(x), x.read_bytes()) for x in found.files)
        return bundle(files, passed_over), InputFiles(map(os.path.realpath, found.files))
    except OSError as error:
        path = quoted(error.filename or paths[0], 200)
        raise DataError(f"{path} cannot be opened: {error.strerror}.") from error


def is_one_file(paths: list[Path]) -> bool:
    return len(paths) == 1 and not paths[0].is_dir() and not is_pattern(paths[0])


def _portable(name: str) -> str:
    """Undo macOS's split accents, and replace what is no text in a name."""
    return unicodedata.normalize("NFC", name.encode(errors="replace").decode())
