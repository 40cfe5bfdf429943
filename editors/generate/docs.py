"""The table of commands in docs/protocol.md, and the table of settings in docs/settings.md."""

import json
import re

from editors.generate.commands import commands
from editors.generate.schema import schema_of
from marktidy.settings import DEFAULTS, definitions
from marktidy.tables.layout import draw_table


def protocol_page(present: str) -> str:
    rows = [["Name", "Title"]]
    for command in sorted(commands(), key=lambda command: command.name):
        if command.in_server:
            rows.append([f"`{command.name}`", command.title])
    return _with_table(present, rows)


def settings_page(present: str) -> str:
    rows = [["Key", "Default", "Others", "Meaning"]]
    for key, default, about in definitions():
        others = [_as_code(choice) for choice in about.choices if choice != default]
        shown_default = _as_code(schema_of(default, about)["default"])
        rows.append([f"`{key}`", shown_default, " ".join(others), about.description])
    return _with_table(present, rows)


def _as_code(value: object) -> str:
    return f"`{json.dumps(value)}`"


def _with_table(page: str, rows: list[list[str]]) -> str:
    """The page with `rows` in place of the table that has the same first header cell."""
    first_cell = rows[0][0]
    old = re.search(rf"(?m)^\| {first_cell} .*\n(?:\|.*\n)*", page)
    if old is None:
        raise ValueError(f"the page has no table whose first column is {first_cell}")
    table = "".join(line + "\n" for line in draw_table(rows, [], DEFAULTS.table))
    return page[: old.start()] + table + page[old.end() :]
