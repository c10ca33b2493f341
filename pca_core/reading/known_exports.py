"""The files that particular programs write. Each is one entry; its patterns match whole names."""

from dataclasses import dataclass

_NOTHING = "(?!)"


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

    # Left out: rows by their first cell, rows with + in one of these columns, and columns.
    tally_rows: str = _NOTHING
    flag_columns: str = _NOTHING
    bookkeeping: str = _NOTHING
    # Columns that stay in the table to describe the samples, and are no features.
    describing: str = _NOTHING

    # The line after which the table starts, and those above it that describe the samples.
    table_mark: str | None = None
    sample_lines: str = _NOTHING


EXPORTS = {
    "geo": Export(
        "GEO series matrix",
        "Its columns become the samples, and their titles and characteristics become labels.",
        samples_in_columns=True,
        table_mark="!series_matrix_table_begin",
        sample_lines=r"!Sample_(title|source_name|characteristics)(?:_ch\d)?",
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
        flag_columns="Reverse|(Potential )?contaminant|Only identified by site",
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
        bookkeeping="#?FID|PAT|MAT",
        describing="IID|SEX|PHENOTYPE",
    ),
    "qualtrics": Export(
        "Qualtrics export",
        "Only the answers are analysed, not the platform's own progress, times and positions.",
        columns=("StartDate|RecordedDate", "ResponseId", "Progress|Finished|Duration.+seconds.?"),
        bookkeeping=(
            "(Start|End|Recorded)Date|Status|IPAddress|Recipient(Last|First)Name|RecipientEmail"
            "|External(Data)?Reference|Location(Latitude|Longitude|Accuracy)|DistributionChannel"
            "|UserLanguage|Q_(Re[a-z]+|Ballot|Duplicate|Total|URL).*|.+_DO(_.+)?"
            "|.+_(First.Click|Last.Click|Page.Submit|Click.Count)"
        ),
        describing="ResponseId|Progress|Finished|Duration.+seconds.?",
    ),
}
