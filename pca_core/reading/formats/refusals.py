"""Files that would pass for a table, and are none. Each is named, with the way to a table."""

import re
from collections.abc import Mapping

from pca_core.base.errors import NotATableError

_GENOTYPES = (
    "Write the genotypes as a table with “plink2 {} --export A”, and use the .raw file. "
    "For very many variants, prune them first."
)
_ONE_SAMPLE = (
    "This is STAR's count file for one sample: its columns are strand settings, not samples. "
    "Take the column that suits your library from each sample's file, and put those side by side "
    "in one table, with the genes in the first column and the samples' names on top."
)
BINARY = {
    rb"\x6c\x1b[\x00\x01]": "This is a PLINK .bed file, not a table. "
    + _GENOTYPES.format("--bfile NAME"),
    rb"\x6c\x1b[\x02-\x04\x10\x11]": "This is a PLINK .pgen file, not a table. "
    + _GENOTYPES.format("--pfile NAME"),
    rb"BCF[\x02\x04]": "This is a BCF file of variants, not a table. "
    + _GENOTYPES.format("--bcf FILE"),
}
TEXT = {
    rb"(?i)\s*%%?MatrixMarket\s": (
        "This is a Matrix Market file, which lists a matrix's entries, not a table. Load it with "
        "scipy.io.mmread and pass that to pca_core.fit with the samples in the rows, or save it "
        "as a full table in CSV."
    ),
    rb"\s*(##fileformat=VCF|(##.*\n)*#CHROM\s+POS\s+ID\s+REF\s+ALT\s+QUAL\s+FILTER\s+INFO)": (
        "This is a VCF file of variants, not a table. " + _GENOTYPES.format("--vcf FILE")
    ),
    rb"\s*##gff-version": (
        "This is a GFF file, which locates genes and has no samples. Use a table of their counts."
    ),
    # Three samples would not have the same number of unmapped reads.
    rb"(.*\n)?N_unmapped[\t,; ](\d+)(?:[\t,; ]\2){2}\r?\nN_multimapping": _ONE_SAMPLE,
    rb"(#.*\n)*gene_id\t.*\bunstranded\tstranded_first\tstranded_second": _ONE_SAMPLE,
}
_START_BYTES = 2**16


def refuse_known(data: bytes | memoryview, refusals: Mapping[bytes, str]) -> None:
    """Raise NotATableError if `data` starts as one of the `refusals` does."""
    start = data[:_START_BYTES]
    for signature, message in refusals.items():
        if re.match(signature, start):
            raise NotATableError(message)
