"""What to do with the marks that a format keeps beside its cells."""

from typing import Annotated, Literal

from pca_core.base.fields import About
from pca_core.base.settings import Settings


class Naming(Settings):
    """How columns were made from the files' names, so that new files get the same."""

    # How many folders a name includes, as north/jan.csv does one.
    folders: int = 0
    # The number of each part that is a group, and whether its closing digits are dropped.
    parts: tuple[tuple[int, bool], ...] = ()


class Combination(Settings):
    """What the reader did to make one table of several files."""

    files: int
    # Of files that are one sample each: whether an axis matched their values, or else ids.
    by_axis: bool = False
    interpolated_files: int = 0
    lost_points: int = 0
    # Each file of sample information, with its column of ids.
    sheets: tuple[tuple[str, str], ...] = ()
    naming: Naming | None = None


class FormatOptions(Settings):
    """The part of the ReadOptions that only some formats have a use for."""

    # A sheet's hidden rows and columns. None leaves them out, and stays None where there are none.
    hidden: Annotated[
        Literal["omit", "read"] | None,
        About(
            "Hidden rows and columns",
            "--hidden",
            "whether to read a sheet's hidden rows and columns (default: omit)",
            options=("omit", "read"),
            moves_rows=True,
        ),
    ] = None
    # Whether the suggested Recipe takes the weights that the file declares.
    file_weights: Annotated[
        Literal["use", "ignore"],
        About("The file's weights", "--file-weights", "whether to use an SPSS file's WEIGHT BY"),
    ] = "use"
    # Whether each of several files is more rows, or one sample. None stays None for one file.
    several_files: Annotated[
        Literal["rows", "samples"] | None,
        About(
            "Several files",
            "--several-files",
            "whether each file holds more rows, or is one sample",
            options=("rows", "samples"),
            moves_rows=True,
        ),
    ] = None
    # Found by the reader, for the methods and for new files.
    combination: Annotated[Combination | None, About(None)] = None
    # Of the rules for labelled data, exports, stacked and transposed tables. A study keeps its own.
    format_version: Annotated[Literal[1, 2], About("Version of the format rules")] = 2
