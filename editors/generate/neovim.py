"""The subcommands of `:Marktidy`: the table that the plugin reads, and the list in its help."""

import re
import textwrap

from editors.generate.commands import Command, commands
from marktidy.actions.menu import TABLE_MENU

_HELP_WIDTH = 78
_INDENT = " " * 4
_NAME_WIDTH = 20
# The list is all that follows the paragraph about `:Marktidy`, up to the next section's rule.
_LIST_IN_HELP = re.compile(r"(?ms)^:\[range\]Marktidy .*?\n\n(?P<list>.*?)\n\n=====")


def server_commands_file(_present: str) -> str:
    lines = [
        "--- The server's command for each subcommand. Written by `python -m editors.generate`.",
        "return {",
    ]
    for command in commands():
        if command.in_neovim and command.in_server:
            lines.append(f'  ["{command.subcommand}"] = "{command.name}",')
    return "\n".join([*lines, "}", ""])


def help_file(present: str) -> str:
    old = _LIST_IN_HELP.search(present)
    if old is None:
        raise ValueError("the help has no list of subcommands")
    listed = {command.name: command for command in commands() if command.in_neovim}
    # A table edit's name says what it does, so most need no description.
    table_edits = [
        listed.pop(action.name).subcommand for action in TABLE_MENU if not listed[action.name].help
    ]
    lines = [_described(command) for command in listed.values()]
    lines += ["", f"{_INDENT}The other table edits:", "", *_in_three_columns(table_edits)]
    return present[: old.start("list")] + "\n".join(lines) + present[old.end("list") :]


def _described(command: Command) -> str:
    usage = f"{command.subcommand} {command.arguments}".ljust(_NAME_WIDTH - 1)
    return textwrap.fill(
        command.help or f"{command.title.capitalize()}.",
        _HELP_WIDTH,
        initial_indent=f"{_INDENT}{usage} ",
        subsequent_indent=_INDENT + " " * _NAME_WIDTH,
        break_on_hyphens=False,
    )


def _in_three_columns(names: list[str]) -> list[str]:
    height = (len(names) + 2) // 3
    width = max(map(len, names)) + 2
    rows = ["".join(name.ljust(width) for name in names[row::height]) for row in range(height)]
    return [_INDENT + row.rstrip() for row in rows]
