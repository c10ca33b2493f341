"""No sequence of the controls on offer raises an exception."""

from hypothesis import HealthCheck, Phase, note, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from pca_ui.panels.steps.step_list import KINDS
from tests.ui.driver import PAGES, App
from tests.ui.test_changing_ones_mind import BOOK

KINDS_OF_CONTROL = (
    *("button", "checkbox", "toggle", "selectbox", "radio", "multiselect", "button_group"),
    *("number_input", "text_input"),
)


def use(widget, state, random):
    """Change the `state` that a browser would send for `widget`."""
    proto = widget.proto
    match widget.type:
        case "button":
            state.trigger_value = True
        case "checkbox" | "toggle":
            state.bool_value = not widget.value
        case "selectbox" | "radio":
            state.string_value = random.choice(widget.options)
        case "number_input":
            value = max(random.choice([0, 1, 2, 3, 50]), proto.min if proto.has_min else 0)
            state.double_value = min(value, proto.max) if proto.has_max else value
        case "text_input":
            state.string_value = random.choice(["", "x", "x0", "1 <b>*"])
        case _:
            option = random.choice(widget.options)
            chosen = list(state.string_array_value.data)
            is_multiple = widget.type == "multiselect" or isinstance(widget.value, list)
            toggled = [x for x in [*chosen, option] if (x in chosen) != (x == option)]
            state.string_array_value.data[:] = toggled if is_multiple else [option]


def is_usable(widget):
    # The Bank demo would be downloaded.
    is_bank = "Bank" in (widget.label, *getattr(widget, "options", ()))
    return not (widget.disabled or is_bank) and getattr(widget, "options", True)


class AnyControls(RuleBasedStateMachine):
    # Hypothesis's own numbers would favour each page's first controls.
    @initialize(random=st.randoms(use_true_random=True))
    def start(self, random):
        self.app, self.random = App(), random
        self.app.tab.upload("book.xlsx", BOOK)
        self.app.go("data")

    @rule()
    def visit_a_page(self):
        page = self.random.choice(PAGES)
        if tabs := self.app.go(page).tabs:
            label = self.random.choice(list(tabs)).label
            self.app.tab.tabs.update(dict.fromkeys((page, "prepared", "opened"), label))
            self.app.go(page)
        for _ in range(3):
            self.use_one(self.app.test.main)

    @rule()
    def add_a_step(self):
        study = self.app.study
        kinds = [x for x in KINDS if x.controls and (x.can_be_added(study) or x.is_in_force(study))]
        name = self.random.choice(kinds).name
        self.app.step(name)
        for _ in range(3):
            blocks = [x for x in self.app.test.main if getattr(x, "key", "") == f"controls_{name}"]
            self.use_one(blocks[0] if blocks else self.app.test.main)

    @rule()
    def use_the_sidebar(self):
        self.use_one(self.app.test.sidebar)

    def use_one(self, block):
        test = self.app.test
        offered = [x for x in block if x.type in KINDS_OF_CONTROL and is_usable(x)]
        if not offered:
            return
        widget, states = self.random.choice(offered), test._tree.get_widget_states()
        use(widget, next(state for state in states.widgets if state.id == widget.id), self.random)
        note(f"{widget.type} {widget.label!r}")
        test._run(states)
        self.app.tab.study_id = test.session_state["study"]
        self.nothing_was_raised()

    @invariant()
    def nothing_was_raised(self):
        assert not self.app.test.exception, self.app.test.exception[0].stack_trace


TestAnyControls = AnyControls.TestCase
TestAnyControls.settings = settings(
    max_examples=3,
    stateful_step_count=10,
    phases=[Phase.generate],
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
