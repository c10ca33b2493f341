"""Whether each column is analysed, colours the picture or is set aside, and moving one."""

from dataclasses import replace
from enum import StrEnum

from pca_core.base.notes import counted, named, quoted
from pca_core.demos import DEMOS
from pca_core.fitting.needs import Need
from pca_core.preparing.suggested_recipe import made_from_the_data, reasons_set_aside
from pca_ui.state.roles import EXCLUSIVE_ROLES
from pca_ui.state.study import Study

_MOST_REASONS, _MOST_NAMES = 4, 3


class Place(StrEnum):
    ANALYSED = "Analysed"
    COLOUR = "Colour"
    ASIDE = "Set aside"


_NEEDS = {Place.COLOUR: (Need.ROWS,)}


def on_offer(study: Study) -> list[Place]:
    return [x for x in Place if not study.lacks(*_NEEDS.get(x, ()))]


def set_aside(study: Study) -> dict[str, str]:
    """Map each column that is neither a feature nor the label to the reason."""
    reasons = study.remember("set aside", lambda: reasons_set_aside(study.frame, study.recipe))
    corrected = (name for one in study.applied for name in one.former_features if name in reasons)
    return reasons | dict.fromkeys(corrected, "corrected")


def places(study: Study) -> dict[str, Place]:
    """List the label, then the columns that are set aside, then the features."""
    label, added = study.recipe.label, made_from_the_data(study.recipe)
    found = {label: Place.COLOUR} if label and label not in added else {}
    found |= dict.fromkeys(set_aside(study), Place.ASIDE)
    return found | {x: Place.ANALYSED for x in study.recipe.features or () if x not in found}


def moved(study: Study, name: str, place: Place) -> Study:
    """Move the column `name`. A label that it pushed out returns when it leaves."""
    recipe, former = study.recipe, study.view.former_label
    label, features = recipe.label, set(recipe.features or ()) - {name}
    if place is Place.COLOUR:
        if label and label != name and label in study.dormant.features:
            features.add(label)
        elif label != name:
            former = label
        label = name
    elif label == name:
        is_free = former in study.frame and former not in {*features, name}
        label, former = former if is_free else None, None
    changes: dict[str, str | None] = {"label": label}
    if place is Place.ANALYSED:
        features.add(name)
        changes |= {role: None for role in EXCLUSIVE_ROLES if getattr(recipe, role) == name}
    asked = replace(study, dormant=study.dormant.without(name)) if place is Place.ASIDE else study
    after = asked.with_features(features, **changes)
    colour = study.view.colour if label == recipe.label else None
    return after.with_view(former_label=former, colour=colour)


def summary(study: Study) -> str:
    """Say what is analysed, what colours it, and what was set aside and why."""
    sentences = [_subject(study), _analysed(study)]
    by_reason: dict[str, list[str]] = {}
    for name, reason in set_aside(study).items():
        by_reason.setdefault(reason, []).append(name)
    groups = list(by_reason.items())
    parts = [f"{named(names, _MOST_NAMES)} ({reason})" for reason, names in groups[:_MOST_REASONS]]
    if rest := sum(len(names) for _, names in groups[_MOST_REASONS:]):
        parts.append(f"{rest:,} more")
    return " ".join([*sentences, f"Set aside: {'; '.join(parts)}." if parts else ""]).strip()


def _subject(study: Study) -> str:
    dataset = study.dataset
    if dataset.demo:
        return DEMOS[dataset.demo][1]
    missing = dataset.memo.get("missing", lambda: int(dataset.frame.isna().to_numpy().sum()))
    return (
        f"{dataset.subject} has {counted(len(dataset.frame), 'row')}"
        f"{' and ' + counted(missing, 'missing cell') if missing else ''}."
    )


def _analysed(study: Study) -> str:
    chosen = len(study.recipe.features or ())
    if not study.has_result:
        return f"{counted(chosen, 'column')} chosen."
    analysis = study.analysis
    count = len(set(analysis.encoder.sources))
    of = (
        f"{count:,} of the {chosen:,} chosen columns"
        if count < chosen
        else counted(count, "column")
    )
    colour = study.view.colour_column(analysis) if Place.COLOUR in on_offer(study) else None
    coloured = f", coloured by {quoted(colour)}" if colour else ""
    return f"{of} {'is' if count == 1 else 'are'} analysed{coloured}."
