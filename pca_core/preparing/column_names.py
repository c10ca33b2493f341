"""What a column's name says of it. A name is one sign, so the numbers must agree with it."""

import re
from collections import Counter
from collections.abc import Collection

# The best name for a label comes first.
CLASS_WORDS = (
    *("class", "target", "label", "species", "diagnosis", "condition", "group", "treatment"),
    *("cultivar", "variety", "outcome", "cluster", "category", "type", "batch", "sex", "gender"),
)
# Recorded in most studies, and the subject of few.
BACKGROUND_WORDS = ("sex", "gender")
# The values of a column that only splits the rows for a model.
SPLIT = re.compile(r"(train|test)(ing)?( set)?|val(id|idation)?|cal(ibration)?|hold ?out|dev")
_NUMBERED = r"(no|nr|num|number|code|index|idx|id)"
ID = re.compile(r"(.* )?(id|ids|uuid|identifier|zip|zipcode|postcode|fips)|id \D.*|row ?names?")
# As "studyid". Words end so too, as German salts do, so alone it is only a doubt.
ENDS_AS_AN_ID = re.compile(
    r"(?!.*(ac|lip|flu|liqu|hum|sol|val|cov|a|o|chlor|fluor|brom|sulf|ox|glycer|pept|hybr)id$)"
    r"(.* )?\w+(id|code?)|(id|obs|seq)(no|nr|num)|seqn?|nr"
)
# As "villnum". An amount is named so too, and a table may be sorted by it.
ENDS_AS_A_NUMBER = re.compile(r".+(num|number|no|nr)")
CODE = re.compile(r"(.* )?code")
COUNTER = re.compile(
    r"((sample|subject|patient|participant|respondent|case|record|row|obs|observation|serial|run)"
    r" ?)?(no|nr|num|number|code|index|idx|)|unnamed( \d+)?|index level \d|key"
)
DATE = re.compile(r"(.* )?(date|datetime|timestamp)|date .*")
# What a study repeats or is laid out in. A word that may be an amount, as "school", is not here.
DESIGN = re.compile(
    r"(block|bloc|bloque|blk|replicate|replication|replica|repetition|rep|repl|wiederholung|plot"
    r"|subplot|parcela|parcelle|site|station|transect|quadrat|location|region|district|county|zone"
    r"|state|country|stratum|batch|plate|well|run|trial|session|wave|visit|round|cage|tank|pen|pot"
    r"|herd|farm|firm|store|hospital|clinic|centre|center|lab|operator|assessor|judge|panelist"
    r"|panellist|rater|subject|subj|patient|participant|person|individual|animal|sample|pair)"
    rf"( ?{_NUMBERED})?"
)
COUNT = re.compile(
    r"(.* )?(count|counts|cnt|total|age|years|days|hours|size|score|mm|cm|km|kg|mg|ml)( .*)?"
    r"|(n|nb|num|no|number|anzahl|nombre|numero) .+"
)
# "Weight", "sample weight" and "final weight" are more often what something weighs.
SURVEY_WEIGHT = re.compile(
    r"(.* )?(survey|sampling|design|post ?strat\w*|raking|raked) ?(weight|wght|wgt|wt)s?"
    r"|(p|d|an)weight|pspwght|fnlwgt|perwt|hhwt|pwgtp|wt(mec|int)\dyr|wtss\w*|w fstuwt"
)
PLURAL = re.compile(r".*[^isu]s")
_YEAR = r"(year|yr|yyyy|jahr|año|ano|anno|année|annee|jaar|rok|år)"
YEAR_WITHIN = re.compile(rf"(.* )?{_YEAR}( .*)?|.*year|time|season|date")
# Each with the lowest and the highest whole number that it can have.
CALENDAR = {
    re.compile(rf"(model |fiscal |calendar )?{_YEAR}"): (0, 2200),
    re.compile(r"month( of year)?|mnth|mth|monat|mes|mês|mese|mois|maand"): (0, 12),
    re.compile(r"quarter|qtr|quartal|trimestre|season"): (0, 4),
    re.compile(r"week( of year)?|woche|semana|semaine"): (0, 53),
    re.compile(r"week ?day|day ?of ?week|dow|wday"): (0, 7),
    re.compile(r"(julian )?day( of (month|year))?|doy|yday|mday|tag|día|dia|jour|giorno"): (0, 366),
    re.compile(r"hour( of day)?|stunde|hora|heure"): (0, 24),
    re.compile(r"minute"): (0, 59),
}
_AXIS = r"(.* )?({})( (dd|deg|degrees|decimal|m|n|s|e|w|wgs ?84))*"
LATITUDE = re.compile(_AXIS.format("lat|latitude|latitud|latitudine|breitengrad"))
LONGITUDE = re.compile(_AXIS.format("lon|long|lng|longitude|longitud|longitudine|längengrad"))
GRID = re.compile(
    r"(.* )?(easting|northing|rechtswert|hochwert)( .*)?"
    r"|[xy] ?(coo|coord|coordinate|utm)( .*)?|(coord|coordinate|utm) ?[xyen]"
)
# What the programs for forms add, each with its highest value.
BOOKKEEPING = {
    re.compile(r".+ complete"): 2.0,
    re.compile(r"finished"): 1.0,
    re.compile(r"duration in seconds|lastpage|interviewtime|redcap .+"): float("inf"),
    re.compile(r".+ (first click|last click|page submit|click count)"): float("inf"),
}
_ERROR = re.compile(
    r"\b(([12] ?)?(err|error|errors|sd|se|sem|std|stdev|stderr|sigma|σ|unc|uncertainty|fehler)"
    r"|[12]s|std (dev|err|error)|standard (deviation|error))\b|^e\b"
)
_FEWEST_OF_A_SERIES = 4


def words_of(name: str) -> str:
    """Turn 'SampleID' and 'sample_id' both into 'sample id'."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name.replace("±", " err "))
    return " ".join(re.findall(r"[^\W_]+", spaced)).lower()


def is_error_of_another(words: str, others: Collection[str]) -> bool:
    """Say whether `words`, less a word for an error, name one of the `others`."""
    return bool(_ERROR.search(words)) and " ".join(_ERROR.sub(" ", words).split()) in others


def in_a_series(names: Collection[str]) -> set[str]:
    """Find the names that differ from several others only in their digits, as items and pixels do.

    V1 and "column 1" say nothing of the kind.
    """
    stems = {name: re.sub(r"[\W\d_]+", "", name).lower() for name in names}
    counts = Counter(stems.values())
    series = {x for x, count in counts.items() if count >= _FEWEST_OF_A_SERIES}
    series -= {"x", "v", "column", "var"}
    return {name for name, stem in stems.items() if stem in series}
