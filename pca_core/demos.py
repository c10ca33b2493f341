"""Example data: four sets that come with scikit-learn, and UCI's Bank Marketing."""

import hashlib
import io
import os
import zipfile
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from pca_core.base.errors import DataError
from pca_core.base.notes import quoted
from pca_core.preparing.recipe import Recipe
from pca_core.reading.table import read_table

BANK_URL = "https://archive.ics.uci.edu/static/public/222/bank+marketing.zip"
BANK_FILE = "bank-additional-full.csv"
BANK_SHA256 = "74adfc578bf77a7ff4bb1ba4a9f8709d9e3c6907342959c2c8416847e0afb4d8"
BANK_RECIPE = Recipe(
    # `duration` is left out: it is known only after the call, and gives the outcome away.
    features=(
        *("age", "job", "marital", "education", "default", "housing", "loan", "contact", "month"),
        *("day_of_week", "campaign", "pdays", "previous", "poutcome", "emp.var.rate"),
        *("cons.price.idx", "cons.conf.idx", "euribor3m", "nr.employed", "year"),
    ),
    label="y",
    tidy_labels=True,
    month_columns=("month",),
    start_year=2008,
    encoding="dummy",
    scaling="minmax",
)
DEMOS = {
    "wine": ("Wine", "Chemistry of 178 wines from three cultivars (Forina et al., UCI)."),
    "bank": ("Bank", "41,188 marketing calls (Moro, Cortez and Rita, 2014; UCI; CC BY 4.0)."),
    "iris": ("Iris", "150 flowers of three species (Anderson; Fisher, 1936)."),
    "breast_cancer": ("Breast cancer", "569 biopsies (Wolberg, Street and Mangasarian, UCI)."),
    "digits": ("Digits", "1,797 images of 8 by 8 pixels (Alpaydin and Kaynak, UCI)."),
}
_DOWNLOAD_TIMEOUT_SECONDS = 5


@dataclass(frozen=True, eq=False)
class Demo:
    frame: pd.DataFrame
    recipe: Recipe


def load_demo(name: str) -> Demo:
    """One of wine, bank, iris, breast_cancer and digits. Bank is downloaded on first use."""
    name = name.lower().replace(" ", "_").replace("-", "_")
    if name not in DEMOS:
        raise DataError(f"There is no demo {quoted(name)}. Choose one of {', '.join(DEMOS)}.")
    if name == "bank":
        return Demo(read_table(bank_bytes()).frame, BANK_RECIPE)

    from sklearn import datasets  # Slow to import, and only the demos need it.

    bunch = getattr(datasets, f"load_{name}")(as_frame=True)
    classes = pd.Categorical([str(bunch.target_names[code]) for code in bunch.target])
    recipe = Recipe(
        features=tuple(bunch.data.columns),
        label="class",
        # Pixels share a unit, and standardising would blow up the nearly blank corners.
        scaling="none" if name == "digits" else "standard",
    )
    return Demo(bunch.data.assign(**{"class": classes}), recipe)


def fits_bank_recipe(frame: pd.DataFrame) -> bool:
    wanted = {*(BANK_RECIPE.features or ()), "y", "duration"} - {"year"}
    return set(frame.columns.tolist()) == wanted


def bank_bytes() -> bytes:
    """From the folder named by PCA_WORKBENCH_DATA, else from the cache, else from UCI."""
    folder = os.environ.get("PCA_WORKBENCH_DATA")
    if folder and (path := Path(folder, BANK_FILE)).is_file():
        data = path.read_bytes()
        if hashlib.sha256(data).hexdigest() != BANK_SHA256:
            raise DataError(
                f"{quoted(path)} is not the published Bank file: its checksum differs. "
                "Replace it, or upload it as your own data."
            )
        return data

    import pooch

    try:
        cached = pooch.retrieve(
            BANK_URL,
            known_hash=BANK_SHA256,
            fname=BANK_FILE,
            path=pooch.os_cache("pca-workbench"),
            downloader=_download_and_unpack,
        )
    except (OSError, ValueError, KeyError, zipfile.BadZipFile) as error:
        cause = "could not be reached" if isinstance(error, OSError) else "sent a different file"
        raise DataError(
            f"The Bank data could not be downloaded: UCI {cause}. Get it from {BANK_URL}, unzip "
            f"it and the bank-additional.zip inside, and upload {BANK_FILE}."
        ) from error
    return Path(cached).read_bytes()


def _download_and_unpack(url: str, output_file: str, _pooch: object) -> None:
    """The checksum is the table's, not the archive's, so unpack before pooch checks it."""
    import pooch

    download = io.BytesIO()
    pooch.HTTPDownloader(timeout=_DOWNLOAD_TIMEOUT_SECONDS)(url, download, None)
    inner = io.BytesIO(zipfile.ZipFile(download).read("bank-additional.zip"))
    Path(output_file).write_bytes(zipfile.ZipFile(inner).read(f"bank-additional/{BANK_FILE}"))
