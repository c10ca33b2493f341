"""Example data: four classic tables, UCI's Bank Marketing, and simulations."""

import hashlib
import io
import os
import time
import zipfile
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from pca_core.base.errors import DataError
from pca_core.base.notes import quoted
from pca_core.preparing.recipe import Recipe
from pca_core.preparing.suggested_recipe import suggest_recipe
from pca_core.reading.formats.archives import ARCHIVE_ERRORS
from pca_core.reading.table import read_table
from pca_core.simulated import SIMULATIONS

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
    **{name: (demo.title, demo.description) for name, demo in SIMULATIONS.items()},
}
# UCI's tables (CC BY 4.0), with the values and names that scikit-learn gives them. Importing it
# would take longer than the rest of the app's start.
_TABLES = Path(__file__).with_name("demo_tables")
_LONGEST_SILENCE_SECONDS = 15
_PAUSES_BEFORE_TRYING: tuple[float, ...] = (0, 0.5, 2)


@dataclass(frozen=True, eq=False)
class Demo:
    frame: pd.DataFrame
    recipe: Recipe


def load_demo(name: str) -> Demo:
    """One of wine, bank, iris, breast_cancer and digits. Bank is downloaded on first use.

    Or a simulated table, not yet prepared: questionnaire, spectra, species, counts,
    metabolites, compositions or time_series.
    """
    name = name.lower().replace(" ", "_").replace("-", "_")
    if name not in DEMOS:
        raise DataError(f"There is no demo {quoted(name)}. Choose one of {', '.join(DEMOS)}.")
    if simulation := SIMULATIONS.get(name):
        frame = simulation.frame()
        return Demo(frame, suggest_recipe(frame, label=simulation.label))
    if name == "bank":
        return Demo(read_table(bank_bytes()).frame, BANK_RECIPE)

    types = defaultdict(lambda: "float64", {"class": "str"})
    frame = pd.read_csv(_TABLES / f"{name}.csv", dtype=types).astype({"class": "category"})
    recipe = Recipe(
        features=tuple(frame.columns.drop("class")),
        label="class",
        # Pixels share a unit, and standardising would blow up the nearly blank corners.
        scaling="none" if name == "digits" else "standard",
    )
    return Demo(frame, recipe)


def fits_bank_recipe(frame: pd.DataFrame) -> bool:
    wanted = {*(BANK_RECIPE.features or ()), "y", "duration"} - {"year"}
    return set(frame.columns.tolist()) == wanted


def bank_bytes() -> bytes:
    """From the folder named by PCA_WORKBENCH_DATA, else from the cache, else from UCI."""
    folder = os.environ.get("PCA_WORKBENCH_DATA")
    if folder and (path := Path(folder, BANK_FILE)).is_file():
        data = path.read_bytes()
        if not _is_bank(data):
            raise DataError(
                f"{quoted(path)} is not the published Bank file: its checksum differs. "
                "Replace it, or upload it as your own data."
            )
        return data

    import pooch

    cached = Path(pooch.os_cache("pca-workbench"), BANK_FILE)
    with suppress(OSError):
        if _is_bank(data := cached.read_bytes()):
            return data
    data = _download_bank()
    # The cache only saves time. A copy that is written in part fails its checksum above.
    with suppress(OSError):
        cached.parent.mkdir(parents=True, exist_ok=True)
        cached.write_bytes(data)
    return data


def _is_bank(data: bytes) -> bool:
    return hashlib.sha256(data).hexdigest() == BANK_SHA256


def _download_bank() -> bytes:
    """The checksum is the table's, not that of the two archives round it."""
    archive = _download(BANK_URL)
    with suppress(KeyError, *ARCHIVE_ERRORS):
        inner = io.BytesIO(zipfile.ZipFile(archive).read("bank-additional.zip"))
        if _is_bank(data := zipfile.ZipFile(inner).read(f"bank-additional/{BANK_FILE}")):
            return data
    raise _download_failed("sent a different file")


def _download(url: str) -> io.BytesIO:
    import pooch

    failure: OSError | None = None
    for pause in _PAUSES_BEFORE_TRYING:
        time.sleep(pause)
        download = io.BytesIO()
        try:
            pooch.HTTPDownloader(timeout=_LONGEST_SILENCE_SECONDS)(url, download, None)
        except OSError as error:
            failure = error
        else:
            return download
    response = getattr(failure, "response", None)
    cause = (
        "could not be reached, or stopped answering"
        if response is None
        else f"answered with error {response.status_code}"
    )
    raise _download_failed(f"{cause} ({len(_PAUSES_BEFORE_TRYING)} tries)") from failure


def _download_failed(cause: str) -> DataError:
    return DataError(
        f"The Bank data could not be downloaded: UCI {cause}. Get it from {BANK_URL}, unzip it "
        f"and the bank-additional.zip inside, and upload {BANK_FILE}."
    )
