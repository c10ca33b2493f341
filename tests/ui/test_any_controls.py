"""No sequence of the controls on offer raises an exception."""

from hypothesis import HealthCheck, Phase, note, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from pca_ui.panels.steps.step_list import KINDS
from tests.ui.driver import PAGES, App
from tests.ui.test_changing_ones_mind import BOOK

NUMBER = st.integers(0, 999)
KINDS_OF_CONTROL = (
    *("button", "checkbox", "toggle", "selectbox", "radio", "multiselect", "button_group"),
    *("number_input", "text_input"),
)


def pick(options, number):
    return options[number % len(options)]


def use(widget, state, number):
    """Change the `state` that a browser would send for `widget`."""
    proto = widget.proto
    match widget.type:
        case "button":
            state.trigger_value = True
        case "checkbox" | "toggle":
            state.bool_value = not widget.value
        case "selectbox" | "radio":
            state.string_value = pick(widget.options, number)
        case "number_input":
            value = max(pick([0, 1, 2, 3, 50], number), proto.min if proto.has_min else 0)
            state.double_value = min(value, proto.max) if proto.has_max else value
        case "text_input":
            state.string_value = pick(["", "x", "x0", "1 <b>*"], number)
        case _:
            option = pick(widget.options, number)
            chosen = list(state.string_array_value.data)
            is_multiple = widget.type == "multiselect" or isinstance(widget.value, list)
            toggled = [x for x in [*chosen, option] if (x in chosen) != (x == option)]
            state.string_array_value.data[:] = toggled if is_multiple else [option]


def is_usable(widget):
    # The Bank demo would be downloaded.
    is_bank = "Bank" in (widget.label, *getattr(widget, "options", ()))
    return not (widget.disabled or is_bank) and getattr(widget, "options", True)


class AnyControls(RuleBasedStateMachine):
    @initialize()
    def start(self):
        self.app = App()
        self.app.tab.upload("book.xlsx", BOOK)
        self.app.go("data")

    @rule(
        page=st.sampled_from(PAGES),
        tab=NUMBER,
        uses=st.lists(st.tuples(NUMBER, NUMBER), min_size=1, max_size=3),
    )
    def visit(self, page, tab, uses):
        if tabs := self.app.go(page).tabs:
            self.app.tab.tabs.update(
                dict.fromkeys((page, "prepared", "opened"), pick(tabs, tab).label)
            )
            self.app.go(page)
        for place, number in uses:
            self.use_one(self.app.test.main, place, number)

    @rule(
        kind=st.sampled_from([kind.name for kind in KINDS if kind.controls]),
        uses=st.lists(st.tuples(NUMBER, NUMBER), min_size=1, max_size=3),
    )
    def add_a_step(self, kind, uses):
        (step,) = (one for one in KINDS if one.name == kind)
        if step.can_be_added(self.app.study) or step.is_in_force(self.app.study):
            self.app.step(kind)
            for place, number in uses:
                blocks = [x for x in self.app.test.main if getattr(x, "key", "") == f"step_{kind}"]
                self.use_one(blocks[0] if blocks else self.app.test.main, place, number)

    @rule(place=NUMBER, number=NUMBER)
    def use_the_sidebar(self, place, number):
        self.use_one(self.app.test.sidebar, place, number)

    def use_one(self, block, place, number):
        test = self.app.test
        offered = [x for x in block if x.type in KINDS_OF_CONTROL and is_usable(x)]
        if not offered:
            return
        widget, states = pick(offered, place), test._tree.get_widget_states()
        use(widget, next(state for state in states.widgets if state.id == widget.id), number)
        note(f"{widget.type} {widget.label!r}")
        test._run(states)
        self.app.tab.study_id = test.session_state["study"]
        self.nothing_was_raised()

    @invariant()
    def nothing_was_raised(self):
        assert not self.app.test.exception, self.app.test.exception[0].stack_trace


TestAnyControls = AnyControls.TestCase
TestAnyControls.settings = settings(
    max_examples=4,
    stateful_step_count=10,
    phases=[Phase.generate],
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
