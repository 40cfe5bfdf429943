"""What Enter does in a row, and what Tab does in a header that has no table yet."""

from marktidy.actions.offer import Context, Outcome
from marktidy.actions.tables.cells import first_cell_below, next_cell
from marktidy.actions.tables.table_edit import table_edit
from marktidy.document import Edit, Position, Span
from marktidy.document.editing import edits_to
from marktidy.document.prefixes import container_prefix, continuation_prefix
from marktidy.document.verbatim import is_literal
from marktidy.tables.cursor import TableCursor, table_cursor, table_node_at
from marktidy.tables.rows import PADDING, PIPE, read_alignments, split_cells
from marktidy.tables.table import starts_with_pipe


def enter_in_row(context: Context) -> Outcome | None:
    """Goes to the next row, or out of the table. At either end of a row, Enter is a line break."""
    document, cursor = context.document, context.cursor
    if not table_node_at(document, cursor.line):
        return None
    at, text = table_cursor(document, cursor), document.lines[cursor.line]
    prefix, is_last = at.table.prefix, at.row + 1 == len(at.table.rows)
    if cursor.column <= len(container_prefix(text)):
        return None
    if at.row and is_last and not any(at.table.rows[at.row]):
        # The blank line keeps what is typed next out of the table.
        whole = document.span_of_lines(cursor.line, cursor.line + 1)
        edit = Edit(whole, prefix.rstrip(PADDING) + document.line_end + prefix)
        return Outcome([edit], Span.caret(Position(cursor.line + 1, len(prefix))))
    # A line break under the header would part it from its delimiter row.
    if not text[cursor.column :].strip(PADDING) and cursor.line != at.start:
        edit = Edit(Span.on_line(*cursor, len(text)), document.line_end + prefix)
        return Outcome([edit], Span.caret(Position(cursor.line + 1, len(prefix))))
    offer = _next_row(context)
    outcome = offer.perform() if offer else Outcome()
    if outcome.selection is None:
        return None
    # Nothing is selected, since whoever expected a new row would type over the cell.
    return Outcome(outcome.edits, Span.caret(outcome.selection.end))


def tab_in_lone_header(context: Context) -> Outcome | None:
    """Adds the delimiter row under a line such as `| a | b |`, and goes to the next cell."""
    document, line = context.document, context.cursor.line
    text, leaf = document.lines[line], document.leaf_at(line)
    prefix = container_prefix(text)
    header = text.removeprefix(prefix)
    if not (leaf and leaf.kind == "paragraph" and leaf.end == line + 1 and header.startswith("|")):
        return None
    is_lone = leaf.start == line or not starts_with_pipe(document.lines[line - 1])
    if not is_lone or len(PIPE.findall(header)) < 2 or read_alignments(header):
        return None
    delimiter = continuation_prefix(prefix) + "|" + "-|" * len(split_cells(header))
    end = Span.caret(Position(line, len(text)))
    draft = document.draft([Edit(end, document.line_end + delimiter)])
    offer = None if is_literal(document, line) else next_cell(context._replace(document=draft))
    if offer is None:
        return None
    outcome = offer.perform()
    draft.apply(outcome.edits)
    return Outcome(edits_to(document, draft), outcome.selection)


@table_edit("Next row")
def _next_row(at: TableCursor) -> TableCursor:
    return first_cell_below(at)
