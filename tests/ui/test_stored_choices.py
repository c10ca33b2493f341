"""Every choice is stored, and what an older file left out keeps its meaning."""

import io
import json
import shutil
import zipfile

import pytest
from numpy.testing import assert_allclose

import pca_core as pc
from pca_core.base.stored_defaults import STORED_DEFAULTS, model_in
from pca_core.base.version import VERSION
from pca_core.exporting.saved.writer import to_bytes
from pca_core.results.catalogue import Further
from pca_ui.server.home import Home
from pca_ui.state.record import Record
from pca_ui.state.saved_analysis import to_saved, view_of
from pca_ui.state.sources import SampleSheet, Source
from pca_ui.state.tab_session import TabSession
from pca_ui.state.workspace import Workspace
from tests.helpers import FIXTURES
from tests.ui.later_release import other_defaults

OLD = FIXTURES / "release_2"
TABLE = "id,é,b,c\nü,1,2,4\nv,2,1,3\nw,4,4,1\nx,3,7,2\n".encode()


@pytest.fixture
def home(tmp_path):
    home = Home(shutil.copytree(OLD / "home", tmp_path / "home"), 1e9, 90)
    home.take_in_earlier_studies()
    return home


def opened(home, name):
    tab = TabSession(Workspace(home.owners_storage))
    tab.switch({title: key for key, title in tab.work.names().items()}[name])
    return tab


def models_in(kind):
    inner = filter(None, (model_in(field.annotation) for field in kind.model_fields.values()))
    return {kind}.union(*map(models_in, inner))


def test_the_stored_defaults_name_real_fields():
    kinds = {kind.__name__: kind for kind in models_in(Record)}
    for name, fields in STORED_DEFAULTS.items():
        assert fields.keys() <= kinds[name].model_fields.keys()


def test_an_absent_field_keeps_its_meaning_when_its_default_changes():
    with other_defaults():
        assert (pc.Recipe().missing, pc.ReadOptions().below_limit) == ("median", "half")
        recipe = pc.Recipe.from_json('{"label": "a"}')
        saved = pc.load_analysis(OLD / "below_limit.pca")
        further = view_of(saved).further
    assert (recipe.missing, recipe.suggest) == ("mean", ("id_column", "categorical"))
    assert saved.options.below_limit == saved.original.options.below_limit == "missing"
    assert (saved.model.recipe.missing, further.groups.permutations) == ("mean", 999)


def test_a_new_file_holds_every_choice_and_its_release():
    tab = TabSession(Workspace())
    tab.upload("a.csv", TABLE)
    data = to_bytes(to_saved(tab.study), include_data=True)
    stored = json.loads(zipfile.ZipFile(io.BytesIO(data)).read("manifest.json"))
    assert stored["recipe"].keys() == pc.Recipe.model_fields.keys()
    for options in (stored["read_options"], stored["original"]["options"]):
        assert options.keys() == pc.ReadOptions.model_fields.keys()
    assert stored["view"]["further"] == Further().model_dump(mode="json")
    assert pc.load_analysis(data).written_by == tab.entry.record.started_by == VERSION
    assert pc.load_analysis(OLD / "gaps.pca").written_by == "1.0.0"


def test_an_old_study_stays_marked_as_old_and_gains_no_undo(home):
    with other_defaults():
        for name in ("gaps", "wine", "joined"):
            tab = opened(home, name)
            past = tab.entry.record.past
            tab.apply(lambda study: study.with_view(biplot=True))
            record = opened(home, name).entry.record
            assert (record.started_by, record.past) == ("1.0.0", past)


def test_a_study_is_read_as_it_was_found_when_the_guess_changes(home, monkeypatch):
    tab = opened(home, "gaps")
    tab.upload("a.csv", TABLE)
    tab.join(SampleSheet.of(Source("s.csv", "id,größe\nü,p\nv,p\nw,q\nx,q\n".encode())))
    saved, read = to_bytes(to_saved(tab.study), include_data=True), pc.read_table

    def guessing_otherwise(data, options):
        return read(data, options.replace(encoding=options.encoding or "cp1252"))

    monkeypatch.setattr(pc, "read_table", guessing_otherwise)
    again = opened(home, "a.csv")
    assert list(again.study.frame) == ["id", "é", "b", "c", "größe"]
    assert again.study.dataset.source.options.encoding is None
    again.step(back=True)
    assert again.study.analysis.features == ["é", "b", "c"]
    again.upload("a.pca", saved)
    assert again.study.analysis.features == ["é", "b", "c"]


def test_an_old_model_is_restored_in_the_encoding_that_named_its_columns():
    tab = TabSession(Workspace())
    tab.upload("a.pca", (OLD / "older_encoding_alone.pca").read_bytes())
    whole = pc.load_analysis(OLD / "older_encoding.pca")
    tab.reunite("a.csv", whole.original.data)
    assert_allclose(tab.study.analysis.eigenvalues, whole.model.eigenvalues)


def test_a_mirrored_axis_is_reversed_and_told_once(home):
    first, second = opened(home, "wine"), opened(home, "wine")
    assert "component 2 mirrored" in first.work.notices[0]
    assert (second.work.notices, second.study.recipe.reversed_components) == ([], (1,))
    second.upload("a.pca", (OLD / "wine_alone.pca").read_bytes())
    assert "component 2 mirrored" in second.notices[0]
    old = pc.load_analysis(OLD / "wine.pca").model
    scores = second.study.dataset.without_data.model.transform(old.source, 2)
    assert_allclose(scores, old.scores(2) * [1, -1])
