"""Values as Python source. It is the only way by which users' text may reach a script."""

import textwrap
from pprint import pformat


def literal(value: object) -> str:
    """`repr`, with a long list or dict spread over lines."""
    text = pformat(value, width=88, compact=True, sort_dicts=False)
    if "\n" not in text or not isinstance(value, list | dict):
        return repr(value)
    return f"{text[0]}\n{textwrap.indent(' ' + text[1:-1], '   ')},\n{text[-1]}"
