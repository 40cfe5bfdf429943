"""What Enter does in a list, a quote or a table, once the editor has broken the line."""

from collections.abc import Iterator

from marktidy.actions.lists.continue_list import continue_list
from marktidy.actions.offer import Context, Outcome
from marktidy.actions.tables.keys import enter_in_row
from marktidy.document import Document, Edit, Position, Span
from marktidy.document.blocks import CONTAINERS
from marktidy.document.editing import edit_within_line, lines_after
from marktidy.document.lines import common_ends
from marktidy.document.prefixes import has_text


def after_enter(context: Context, replaced: str) -> Outcome | None:
    """Takes the editor's line break back in a draft, and answers for the line as it was."""
    document, cursor = context.document, context.cursor
    indent = document.lines[cursor.line][: cursor.column]
    if not cursor.line or has_text(indent):
        return None
    place = document.end_of(cursor.line - 1)
    is_contained = any(node.kind in CONTAINERS for node in document.nodes_at(place.line))
    has_pipe = "|" in document.lines[place.line] + document.lines[cursor.line]
    if not (place.column and (is_contained or has_pipe)):
        return None
    # Tab selects a cell's text, and Enter must not cost the writer that.
    kept = "" if "\n" in replaced else replaced
    draft = document.draft([Edit(Span(place, cursor), kept)])
    outcome = enter_in_row(Context(draft, context.settings, Span.caret(place)))
    if outcome is None:
        draft.replace(Span.on_line(*place, place.column + len(kept)), "")
        outcome = continue_list(Context(draft, context.settings, Span.caret(place)), indent)
    if outcome is None or outcome.selection is None:
        return None
    lines = lines_after(draft, outcome.edits)
    if lines == document.lines and outcome.selection.start == cursor:
        return None
    goal = outcome.selection.start
    # An editor moves its cursor along with the text, so one edit must end exactly there.
    before = _edit_before_cursor(document, cursor, lines, goal)
    return Outcome([before, *_edits_after_cursor(document, cursor, lines, goal)], outcome.selection)


def _edit_before_cursor(
    document: Document, cursor: Position, lines: list[str], goal: Position
) -> Edit:
    """Turns the text before `cursor` into that of `lines` before `goal`."""
    old = [*document.lines[: cursor.line], document.lines[cursor.line][: cursor.column]]
    new = [*lines[: goal.line], lines[goal.line][: goal.column]]
    top = min(common_ends(old, new)[0], cursor.line, goal.line)
    return Edit(Span(Position(top, 0), cursor), document.line_end.join(new[top:]))


def _edits_after_cursor(
    document: Document, cursor: Position, lines: list[str], goal: Position
) -> Iterator[Edit]:
    """Turns the text after `cursor` into that of `lines` after `goal`."""
    old = [document.lines[cursor.line][cursor.column :], *document.lines[cursor.line + 1 :]]
    new = [lines[goal.line][goal.column :], *lines[goal.line + 1 :]]
    line, column = cursor
    # Lines come or go only next to the cursor, where it has left a row behind.
    if len(old) != len(new):
        gone, added = max(len(old) - len(new), 0), max(len(new) - len(old), 0)
        end = document.end_of(line + gone)
        yield Edit(Span(cursor, end), document.line_end.join(new[: added + 1]))
        old, new, line = old[gone + 1 :], new[added + 1 :], end.line + 1
    for number, (was, text) in enumerate(zip(old, new, strict=True), line):
        if was != text:
            yield edit_within_line(number, was, text, column if number == cursor.line else 0)
