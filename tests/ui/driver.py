"""The app without a browser."""

from streamlit.testing.v1 import AppTest

from pca_ui.panels.steps.step_list import open_step
from pca_ui.server.internals import skip_searches
from pca_ui.server.locations import SHELL, page_script
from pca_ui.server.store import shared_store
from pca_ui.state.tab_session import TabSession

PAGES = (
    *("data", "prepare", "variance", "projection", "features", "groups"),
    *("rows", "outliers", "compare", "export", "method"),
)
# As app.py does.
skip_searches()


class App:
    def __init__(self):
        self.test = AppTest.from_file(SHELL, default_timeout=60).run()
        self.work = shared_store().workspace(self.test.session_state["token"])
        self.tab = TabSession(self.work, looks=self.test.session_state["looks"])

    @property
    def study(self):
        return self.tab.study

    def change(self, next_study):
        self.tab.apply(next_study)

    def go(self, page):
        """On the tab's study, as if this tab had made its changes."""
        self.test.session_state["study"] = self.tab.entry.id
        self.test.session_state["seen"] = self.tab.entry.record
        self.test.switch_page(str(page_script(page))).run()
        assert not self.test.exception
        assert self.test.title[0].value == page.title()
        return self.test

    def open_every_tab(self):
        for page in PAGES:
            for label in [tab.label for tab in self.go(page).tabs]:
                self.tab.tabs.update(dict.fromkeys((page, "prepared", "opened"), label))
                opened = next(tab for tab in self.go(page).tabs if tab.label == label)
                assert len(opened.children), (page, label)
                assert not self.test.error, (page, label)

    def step(self, name):
        """Prepare, with the controls of the step whose first Recipe field is `name`."""
        open_step(self.tab, name)
        return self.go("prepare")

    def menu(self, **state):
        """Prepare, with "Add a step" open: on every step, unless its `state` says otherwise."""
        self.go("prepare")
        for key, value in ({"every_step": True} | state).items():
            self.test.session_state[key] = value
        return self.test.button(key="add_step").click().run()

    def text(self):
        return " ".join(element.value for element in self.test.markdown)
