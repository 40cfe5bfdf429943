"""The one table of actions, in menu order. After a change, run `python -m editors.generate`."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from marktidy.actions.lists.nesting import indent_item, outdent_item
from marktidy.actions.lists.renumber_list import renumber_list
from marktidy.actions.lists.toggle_task import toggle_task
from marktidy.actions.offer import Context, Offer, Outcome
from marktidy.actions.paste.html_to_markdown import html_to_markdown
from marktidy.actions.sections.levels import demote_section, promote_section
from marktidy.actions.sections.moves import move_section_down, move_section_up
from marktidy.actions.sections.numbers import number_headings, unnumber_headings
from marktidy.actions.sections.section_edit import NOT_IN_A_SECTION
from marktidy.actions.tables import cells, columns, export_table, rows, shape
from marktidy.actions.tables.align_table import align_table
from marktidy.actions.tables.make_table import make_table
from marktidy.actions.toc.adopt_toc import adopt_toc
from marktidy.actions.toc.insert_toc import insert_toc
from marktidy.actions.toc.refresh_toc import refresh_toc
from marktidy.errors import MarktidyError
from marktidy.tables.cursor import table_node_at

_REWRITE = "refactor.rewrite.marktidy"
_SOURCE = "source.marktidy"
TABLE_KIND = f"{_REWRITE}.table"
NOT_IN_A_TABLE = "the cursor is not in a table"


class Action(NamedTuple):
    name: str
    kind: str
    offer: Callable[[Context], Offer | None]
    # What the command says where the action does not apply.
    otherwise: str
    # The table row on which the short menu offers the action: "header", "delimiter" or "body".
    shown_on: str

    def run(self, context: Context) -> Outcome:
        offer = self.offer(context)
        if offer is None:
            raise MarktidyError(self.otherwise)
        return offer.perform()


def _action(
    offer: Callable[[Context], Offer | None],
    family: str = TABLE_KIND,
    otherwise: str = NOT_IN_A_TABLE,
    *,
    shown_on: str = "",
) -> Action:
    first, *others = offer.__name__.split("_")
    name = first + "".join(map(str.capitalize, others))
    return Action(name, f"{family}.{name}", offer, otherwise, shown_on)


MENU = (
    _action(html_to_markdown, _REWRITE, "select some HTML, or put the cursor in an HTML block"),
    _action(align_table, _REWRITE),
    _action(make_table, _REWRITE, "select text with pipes, tabs or commas, or an HTML table"),
    _action(toggle_task, _REWRITE, "the cursor is not in a list"),
    _action(indent_item, _REWRITE, "the cursor is not in a list"),
    _action(outdent_item, _REWRITE, "the cursor is not in a list"),
    _action(renumber_list, _REWRITE, "the cursor is not in a numbered list"),
    _action(promote_section, _REWRITE, NOT_IN_A_SECTION),
    _action(demote_section, _REWRITE, NOT_IN_A_SECTION),
    _action(move_section_up, _REWRITE, NOT_IN_A_SECTION),
    _action(move_section_down, _REWRITE, NOT_IN_A_SECTION),
    _action(number_headings, _REWRITE, "there are no headings to number"),
    _action(unnumber_headings, _REWRITE, "no heading has a section number"),
    _action(insert_toc, _REWRITE, "a table of contents needs headings below it, and no code here"),
    _action(adopt_toc, _REWRITE, "the cursor is not in a list of links to headings"),
    _action(refresh_toc, _SOURCE, "the document has no table of contents between markers"),
)
TABLE_MENU = (
    _action(rows.insert_row_above, shown_on="body"),
    _action(rows.insert_row_below, shown_on="body"),
    _action(rows.move_row_up, shown_on="body"),
    _action(rows.move_row_down, shown_on="body"),
    _action(rows.delete_row, shown_on="body"),
    _action(columns.insert_column_left, shown_on="header"),
    _action(columns.insert_column_right, shown_on="header"),
    _action(columns.move_column_left, shown_on="header"),
    _action(columns.move_column_right, shown_on="header"),
    _action(columns.delete_column, shown_on="header"),
    _action(shape.sort_ascending, shown_on="header"),
    _action(shape.sort_descending, shown_on="header"),
    _action(columns.align_column_left, shown_on="delimiter"),
    _action(columns.align_column_center, shown_on="delimiter"),
    _action(columns.align_column_right, shown_on="delimiter"),
    _action(columns.align_column_default, shown_on="delimiter"),
    _action(shape.transpose_table, shown_on="delimiter"),
    _action(shape.compact_table, shown_on="delimiter"),
    _action(export_table.export_csv, shown_on="delimiter"),
    _action(export_table.export_tsv, shown_on="delimiter"),
)
_KEYS_ONLY = (_action(cells.next_cell), _action(cells.previous_cell))

ACTIONS = {action.name: action for action in (*MENU, *TABLE_MENU, *_KEYS_ONLY)}


def table_menu(context: Context, *, short: bool = False) -> Iterator[tuple[Action, str]]:
    """The table edits with their titles. The `short` menu has those for the cursor's row."""
    found = table_node_at(context.document, context.cursor.line)
    if found is None:
        return
    block, node = found
    row = ("header", "delimiter", "body")[min(context.cursor.line - block.start - node.start, 2)]
    for action in TABLE_MENU:
        if (not short or action.shown_on == row) and (offer := action.offer(context)):
            yield action, offer.title
