"""Each field of a Recipe and of ReadOptions describes itself, and everything else follows that."""

import argparse
import re
from pathlib import Path

import pytest

import pca_core as pc
from pca_core.base.fields import fields_of
from pca_core.base.stored_defaults import model_in
from pca_core.preparing.choices import CHOICES
from pca_ui.command import flags
from pca_ui.command.parser import _parser
from pca_ui.state.differences import name_change
from pca_ui.state.dormant.by_column import Columns, steps_resting, steps_waking
from pca_ui.state.dormant.choices import Choices, Dormant
from pca_ui.state.setup import Origin, Setup

RECIPE = fields_of(pc.Recipe)


@pytest.mark.parametrize("kind", [pc.Recipe, pc.ReadOptions])
def test_every_field_describes_itself(kind):
    assert list(fields_of(kind)) == list(kind.model_fields)
    untitled = {name for name, about in fields_of(kind).items() if not about.title}
    found = {"chosen_missing", "detection_limits", "has_halved_cells", "combination"}
    assert untitled <= {"suggest", *found}


def test_a_field_that_can_hold_a_column_says_what_is_lost_with_it():
    for name, field in pc.Recipe.model_fields.items():
        part = model_in(field.annotation)
        if part:
            names_columns = not {"column", "columns"}.isdisjoint(part.model_fields)
        else:
            names_columns = bool(re.search(r"\bstr\b", str(field.annotation)))
        if names_columns and not RECIPE[name].options and name != "component_names":
            assert RECIPE[name].columns, name


def test_a_setting_names_its_step():
    for choice in CHOICES.values():
        for number in (x for step in choice.options.values() for x in step.parameters):
            assert RECIPE[number.field].tunes == choice.field


def test_undo_tells_the_two_encodings_apart():
    def setup(text, categories):
        options, recipe = pc.ReadOptions(encoding=text), pc.Recipe(encoding=categories)
        return Setup(origin=Origin(options=options), found=options, recipe=recipe)

    first, other = setup("utf-8", "famd"), list(CHOICES["encoding"].options)[-1]
    assert name_change(first, setup("cp1252", "famd")).what == "Text encoding"
    assert name_change(first, setup("utf-8", other)).what == "Encoding of categories"


def test_absent_columns_leave_every_kind_of_field_and_return():
    rule = pc.RowFilter("gone", ["x"])
    recipe = pc.Recipe(
        weights="gone",
        reversed_items=["a", "gone"],
        row_filters=[rule, rule.replace(column="a")],
        relative_sd={"rows": rule},
        column_transforms=[{"columns": ["a", "gone"], "transform": "log"}],
    )
    every = Columns({"a": None, "gone": None}, frozenset(), frozenset())
    choices = steps_resting(Choices(recipe, Dormant()), every.without({"gone"}))
    left, lost = choices.recipe, choices.dormant.choices
    assert "gone" not in left.to_json()
    assert (left.reversed_items, left.row_filters[0].column) == (("a",), "a")
    assert (left.column_transforms[0].columns, len(lost)) == (("a",), 5)
    same = recipe.replace(row_filters=recipe.row_filters[::-1], suggest=left.suggest)
    assert steps_waking(choices, every, "", is_new=False) == Choices(same, Dormant())


def test_flags_of_several_values_reach_their_fields():
    line = "fit a.csv --smoothing 5 2 1 --relative-sd kind=QC 20 --pivot a,b c d --item-range 1 5"
    given = _parser("fit").parse_args(line.split())
    recipe = pc.Recipe(**flags.recipe_changes(given))
    assert (recipe.smoothing.derivative, recipe.relative_sd.rows.values) == (1, ("QC",))
    assert (recipe.item_range, flags.reading_options(given).pivot.samples) == ((1, 5), ("a", "b"))


def test_every_flag_in_the_manual_of_the_command_exists():
    (commands,) = (x for x in _parser("fit")._actions if isinstance(x, argparse._SubParsersAction))
    known = {flag for x in commands.choices.values() for flag in x._option_string_actions}
    pages = (Path(__file__).parents[2] / "docs").rglob("*.md")
    lines = (x for page in pages for x in page.read_text(encoding="utf-8").splitlines())
    shown = {f for x in lines if "pca-workbench fit" in x for f in re.findall(r"--[a-z-]+", x)}
    assert shown
    assert shown <= known
