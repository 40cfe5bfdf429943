"""Every command that a user can run, and how the editors name and describe it.

An action of `actions/menu.py` needs no row here: `moveRowUp` gets the title "Move Row Up" and the
subcommand `move-row-up`. A row gives an action other words, or adds a command that is no action.
"""

import re
from dataclasses import dataclass, replace

from marktidy.actions.menu import ACTIONS

_BEFORE_A_CAPITAL = re.compile(r"(?=[A-Z])")


@dataclass(frozen=True, slots=True)
class Command:
    # What follows `marktidy.` in the protocol and in VS Code.
    name: str
    # The title in VS Code's palette and in the docs. Made from the name if left empty.
    title: str = ""
    # The word after `:Marktidy` in Neovim. Made from the name if left empty.
    subcommand: str = ""
    # The subcommand's arguments and description, in `:help :Marktidy`.
    arguments: str = ""
    help: str = ""
    # VS Code's icon for the command, where it is a button.
    icon: str = ""
    # Whether VS Code's palette lists the command only in a Markdown document.
    needs_document: bool = True
    # False for a command that the clients carry out themselves.
    in_server: bool = True
    in_vscode: bool = True
    in_neovim: bool = True


# In the order of Neovim's help.
_ROWS = (
    Command("alignTable", subcommand="align", help="Align the table."),
    Command("compactTable", subcommand="compact", help="Take the table's padding out."),
    Command(
        "htmlToMarkdown",
        title="Convert HTML to Markdown",
        subcommand="convert",
        help="Turn the selected HTML, or the HTML block at the cursor, into Markdown.",
    ),
    Command(
        "pasteAsMarkdown",
        title="Paste as Markdown",
        subcommand="paste",
        help="Put the clipboard's HTML after the cursor, or over the selection, as Markdown. "
        "A screenshot is saved in the `paste.images` folder and linked. Inside code, or with "
        "neither there, it puts plain text. Needs `xclip` on X11, and `wl-paste` or `xclip` "
        "on Wayland.",
        in_server=False,
    ),
    Command(
        "insertToc",
        title="Insert Table of Contents",
        subcommand="toc",
        help="Insert a table of contents, or refresh the one there is.",
    ),
    Command("refreshToc", title="Refresh Table of Contents", help="Only refresh it."),
    Command(
        "adoptToc",
        title="Adopt List as Table of Contents",
        help="Put markers around a list of heading links.",
    ),
    Command(
        "preview",
        title="Open Preview to the Side",
        help="Open the live preview in the browser.",
        icon="$(open-preview)",
    ),
    Command("promoteSection", help="Move the heading and its subsections a level up."),
    Command("demoteSection", help="Move them a level down."),
    Command("moveSectionUp", help="Swap the section with the one before it."),
    Command("moveSectionDown", help="Swap it with the one after it."),
    Command("numberHeadings", help="Number the headings."),
    Command("unnumberHeadings", title="Remove Heading Numbers", help="Take their numbers off."),
    Command("toggleTask", help="Tick or clear each selected task, or add task boxes."),
    Command("indentItem", help="Nest the selected items under the item above."),
    Command("outdentItem", help="Take them out of their sublist."),
    Command("renumberList", help="Number the list's items in order."),
    Command(
        "move",
        arguments="[OLD] NEW",
        help="Move this file, or OLD, and mend the links to it and from it. Moved buffers are "
        "saved first, and those that had no other change are saved afterwards.",
        in_server=False,
        in_vscode=False,
    ),
    Command(
        "clearHistory",
        title="Clear Chat History",
        help="Append the selection, or the lines above the cursor, to NAME.history.md and leave "
        "a marker in their place.",
    ),
    Command(
        "makeTable",
        title="Make Table from Text",
        help="Make a table of CSV, TSV, HTML or pipe-delimited text.",
    ),
    Command(
        "exportCsv",
        title="Copy Table as CSV",
        help="Copy the table to the unnamed register and the clipboard.",
    ),
    Command("exportTsv", title="Copy Table as TSV", help="The same, with tabs between the cells."),
    Command(
        "nextCell", title="Go to Next Cell", help="Align and move. After the last cell, add a row."
    ),
    Command("previousCell", title="Go to Previous Cell", help="Align and move back."),
    Command("editTable", title="Edit Table…", help="Choose a table edit from a menu."),
    Command("alignColumnDefault", title="Clear Column Alignment"),
    Command("sortAscending", title="Sort Rows Ascending"),
    Command("sortDescending", title="Sort Rows Descending"),
    Command("transposeTable", subcommand="transpose"),
    Command(
        "checkProject",
        help="Check every page of the project, and put the findings in the quickfix list.",
        needs_document=False,
    ),
    Command("restartServer", needs_document=False, in_server=False, in_neovim=False),
    Command("showOutput", needs_document=False, in_server=False, in_neovim=False),
)


def commands() -> list[Command]:
    """The rows above and then the other actions, each with its title and its subcommand."""
    described = {row.name for row in _ROWS}
    others = [Command(name) for name in ACTIONS if name not in described]
    return [_with_default_words(command) for command in (*_ROWS, *others)]


def _with_default_words(command: Command) -> Command:
    words = _BEFORE_A_CAPITAL.split(command.name)
    return replace(
        command,
        title=command.title or " ".join(words).title(),
        subcommand=command.subcommand or "-".join(words).lower(),
    )
