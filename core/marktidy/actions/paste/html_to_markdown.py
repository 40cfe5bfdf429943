"""Converts the HTML in the selection, or the HTML block under the cursor, to Markdown.

Before:

    > $0<ul><li>Boil <b>fresh</b> water</li><li>Pour</li></ul>

After:

    > - Boil **fresh** water
    > - Pour
"""

from marktidy.actions.offer import Context, Offer, Outcome
from marktidy.document import Span
from marktidy.errors import MarktidyError
from marktidy.html.tokens import COMMENT

# A longer selection is offered the action on the strength of a tag, unexamined.
_LINES_EXAMINED = 200
_CHARACTERS_EXAMINED = 20_000


def html_to_markdown(context: Context) -> Offer | None:
    target = _block_under_cursor(context) if context.selection.is_empty else _selected(context)
    if target is None:
        return None
    return Offer("Convert HTML to Markdown", lambda: _convert(context, target))


def _block_under_cursor(context: Context) -> Span | None:
    document, line = context.document, context.cursor.line
    node = next((node for node in document.nodes_at(line) if node.kind == "html_block"), None)
    if node is None:
        # Asked for by name, it also takes an element within a line.
        return context.selection if context.by_name and "<" in document.lines[line] else None
    opening = document.lines[node.start].partition("<")[2]
    is_comment = opening.startswith("!--") and document.lines[node.end - 1].endswith("-->")
    if is_comment and not opening.startswith("!--StartFragment"):
        return None
    return document.span_of_lines(node.start, node.end)


def _selected(context: Context) -> Span | None:
    document, selection = context.document, context.selection
    lines = selection.lines
    if not any("<" in document.lines[line] for line in lines):
        return None
    # The converter is loaded when it is first needed, not at start-up.
    from marktidy.from_html.in_markdown import HtmlInMarkdown

    found = HtmlInMarkdown(document, selection)
    if len(lines) < _LINES_EXAMINED and len(document.text_in(selection)) < _CHARACTERS_EXAMINED:
        return selection if found.stretches else None
    return selection if any(tag.name != COMMENT for tag in found.tags()) else None


def _convert(context: Context, target: Span) -> Outcome:
    from marktidy.from_html.in_markdown import HtmlInMarkdown

    found = HtmlInMarkdown(context.document, context.selection)
    spans = ((stretch, found.span_of(stretch)) for stretch in found.stretches)
    chosen = [one for one, span in spans if span.start <= target.end and target.start <= span.end]
    edits = found.convert(chosen, context.settings)
    if not any(edit.text for edit in edits):
        raise MarktidyError("there is no HTML here that Markdown can express")
    notes = []
    if found.presentation:
        notes.append("left out what Markdown cannot say: " + ", ".join(found.presentation))
    if found.left_alone:
        notes.append("kept HTML that would have lost some of its content")
    return Outcome(edits, message="; ".join(notes) or None)
