"""Reading options that hold only with another, as the footer rows do with their sheet."""

import json
from typing import Any

import pca_core as pc
from pca_core.base.fields import fields_of
from pca_ui.state.dormant.choices import Choice, Dormant

_OPTIONS = fields_of(pc.ReadOptions)


def with_option(options: pc.ReadOptions, name: str, value: Any) -> pc.ReadOptions:
    """Set one option. Those that went with its earlier value are guessed again."""
    stale = _following(name) if value != getattr(options, name) else []
    return options.replace(**dict.fromkeys(stale), **{name: value})


def options_sorted(
    before: pc.ReadOptions, found: pc.ReadOptions, options: pc.ReadOptions, dormant: Dormant
) -> tuple[pc.ReadOptions, Dormant]:
    """Keep what `with_option` cleared, and give back what went with the new value.

    Args:
        before: The options that were given.
        found: Those with their guesses filled in.
        options: The ones that are given now.
        dormant: The study's.
    """
    if options == pc.ReadOptions():
        return options, dormant
    changed = (x for x in _OPTIONS if _following(x) and getattr(options, x) != getattr(before, x))
    # The first is the user's, and any others were cleared with it.
    if (name := next(changed, None)) is None:
        return options, dormant
    title = (_OPTIONS[name].title or name).lower()
    for follower in _following(name):
        if (value := getattr(before, follower)) is not None and getattr(options, follower) is None:
            reason = f"It was set for another choice of {title}."
            reading = _reading(found.sheet, name, getattr(found, name))
            dormant = dormant.adding(
                Choice.of(follower, value, reason, is_reading_option=True, reading=reading)
            )
    reading = _reading(found.sheet, name, getattr(options, name))
    back = [x for x in dormant.choices if x.is_reading_option and x.reading == reading]
    return options.replace(**{x.field: x.value for x in back}), dormant.without(*back)


def _following(name: str) -> list[str]:
    return [field for field, about in _OPTIONS.items() if name in about.follows]


def _reading(sheet: str | None, name: str, value: Any) -> str:
    return json.dumps({"sheet": sheet, name: value})
