"""The files that particular programs write. Each is one entry; its patterns match whole names."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

_NOTHING = "(?!)"
_MAXQUANT_FLAGS = "Reverse|(Potential )?contaminant|Only identified by site"


class Flag(NamedTuple):
    """A row with one of these `cells` in one of these `columns` is no data."""

    columns: str
    cells: str
    meaning: str


@dataclass(frozen=True)
class Export:
    """A file is one if it has each of `columns`, any of `tally_rows`, or the `table_mark`."""

    title: str
    # What reading it as such does, in the user's words.
    effect: str
    columns: tuple[str, ...] = ()
    samples_in_columns: bool = False
    # The first of these that names any column names the samples.
    samples: tuple[str, ...] = ()

    # Left out: rows by their first cell, flagged rows, and columns.
    tally_rows: str = _NOTHING
    flags: tuple[Flag, ...] = ()
    bookkeeping: str = _NOTHING
    # Columns that stay in the table to describe the samples, and are no features.
    describing: str = _NOTHING

    # A column that is one part of a sample's total. The pattern's group is the total's name.
    parts: str = _NOTHING

    # The line after which the table starts, and those above it that describe the samples.
    table_mark: str | None = None
    sample_lines: str = _NOTHING
    # The name of such lines whose cells each say what they hold, as in "tissue: liver".
    keyed_lines: str | None = None

    # The fields that were otherwise under `format_version` 1, by which old studies are read.
    version_1: dict[str, Any] = field(default_factory=dict)


EXPORTS = {
    "geo": Export(
        "GEO series matrix",
        "Its columns become the samples, and their titles and characteristics become labels.",
        samples_in_columns=True,
        table_mark="!series_matrix_table_begin",
        sample_lines=r"!Sample_(title|source_name|characteristics)(?:_ch\d)?",
        keyed_lines="characteristics",
        version_1={"keyed_lines": None},
    ),
    "maxquant": Export(
        "MaxQuant table",
        "Only the intensity columns are samples, and decoys and contaminants are left out.",
        columns=("(Majority protein|Protein) IDs|Proteins", "(LFQ |Reporter )?intensity .+"),
        samples_in_columns=True,
        samples=(
            "LFQ intensity .+",
            r"Reporter intensity corrected \d+ .+",
            "Reporter intensity corrected .+",
            "Intensity .+",
        ),
        flags=(Flag(f"Decoy|{_MAXQUANT_FLAGS}", r"\+", "+"),),
        parts=r"(.*intensity.*)___\d+",
        version_1={"flags": (Flag(_MAXQUANT_FLAGS, r"\+", "+"),), "parts": _NOTHING},
    ),
    "star": Export(
        "table of STAR counts",
        "Its columns become the samples, and the tallies of unassigned reads are left out.",
        samples_in_columns=True,
        tally_rows="N_(unmapped|multimapping|noFeature|ambiguous)",
    ),
    "htseq": Export(
        "table of HTSeq counts",
        "Its columns become the samples, and the tallies of unassigned reads are left out.",
        samples_in_columns=True,
        tally_rows="_*(no_feature|too_low_aQual|not_aligned|alignment_not_unique)|__ambiguous",
    ),
    "qiime": Export(
        "QIIME feature table",
        "Its columns become the samples, and any taxonomy is left out.",
        columns=("#(OTU|Feature|ASV)[ _]?ID",),
        samples_in_columns=True,
    ),
    "plink": Export(
        "PLINK raw file",
        "Only the genotypes are analysed: the family ids go, and sex and phenotype can colour.",
        columns=("#?FID", "IID", "PAT", "MAT", "SEX", "PHENOTYPE"),
        bookkeeping="#?FID|PAT|MAT|.+_HET",
        describing="IID|SEX|PHENOTYPE",
        version_1={"bookkeeping": "#?FID|PAT|MAT"},
    ),
    "qualtrics": Export(
        "Qualtrics export",
        "Only the answers are analysed, not previews, spam, or the platform's times and positions.",
        columns=("StartDate|RecordedDate", "ResponseId", "Progress|Finished|Duration.+seconds.?"),
        bookkeeping=(
            "(Start|End|Recorded)Date|Status|IPAddress|Recipient(Last|First)Name|RecipientEmail"
            "|External(Data)?Reference|Location(Latitude|Longitude|Accuracy)|DistributionChannel"
            "|UserLanguage|Q_(Re[a-z]+|Ballot|Duplicate|Total|URL).*|.+_DO(_.+)?"
            "|.+_(First.Click|Last.Click|Page.Submit|Click.Count)"
        ),
        describing="ResponseId|Progress|Finished|Duration.+seconds.?",
        flags=(
            # The codes are sums of 1 for a preview, 2 for a test, 8 for spam, and the source.
            Flag("Status", "1|2|8|9|12|17|40|.*(Preview|Test|Spam)", "as a preview, test or spam"),
            Flag("DistributionChannel", "preview|test", "as a preview or test"),
        ),
        version_1={"flags": ()},
    ),
}
