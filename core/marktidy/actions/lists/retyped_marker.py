"""A marker that is typed from habit, on the line that Enter has just begun, replaces Enter's."""

from marktidy.actions.lists.items import BOX, items_around, items_starting_on
from marktidy.actions.lists.nesting import indent_item
from marktidy.actions.lists.numbers import shifting_edits
from marktidy.actions.offer import Context, Outcome
from marktidy.document import Document, Edit, Position, Span
from marktidy.document.editing import edits_to
from marktidy.document.prefixes import container_prefix
from marktidy.document.verbatim import verbatim
from marktidy.patterns import LIST_MARKER, regex

# A line of nothing but Enter's start and the writer's own, with the space that ends it.
_TWO_STARTS = regex(
    rf"[ \t>]*?(?P<ours>(?:{LIST_MARKER}[ \t]+(?:\[ \] )?)?)"
    rf" *(?P<typed>{LIST_MARKER}|{BOX}|>) "
)
_SUBLIST_INDENT = 2


def replace_marker(context: Context) -> Outcome | None:
    """The edits after a space. Under a blank line nothing changes, so `* * *` can be typed."""
    document, (line, column) = context.document, context.cursor
    text = document.lines[line]
    found = _TWO_STARTS.fullmatch(text)
    if not (found and line and column == len(text) and document.lines[line - 1].strip()):
        return None
    if found["typed"] == ">":
        return _in_quote(document, line)
    own = items_starting_on(document, range(line, line + 1))
    above = items_around(document, line - 1)
    if not (own and above and found["ours"]):
        return None
    item, typed = own[0], found["typed"]
    if typed.startswith("["):
        new = text[: item.content_column] + typed + " "
        return _rewriting(document, line, new) if item.box else None
    outcome = _rewriting(document, line, f"{text[: item.column]}{typed} ")
    if typed != item.marker:
        # The item gives up its number, so those that made room for it go back.
        edits = [*outcome.edits, *shifting_edits(document, item, -1)]
        outcome = Outcome(edits, outcome.selection)
    spaces = found.start("typed") - len(text[: found.start("typed")].rstrip(" "))
    if spaces - len(above[-1].gap) >= _SUBLIST_INDENT:
        return _indented(context, outcome)
    return outcome


def _in_quote(document: Document, line: int) -> Outcome | None:
    text, above = document.lines[line], container_prefix(document.lines[line - 1])
    ours = text.removesuffix("> ")
    is_fresh = ours.endswith(" ") and ours.count(">") == above.count(">") > 0
    is_quote = any(node.kind == "block_quote" for node in document.nodes_at(line - 1))
    if not (is_fresh and is_quote) or verbatim(document).at(line):
        return None
    return _rewriting(document, line, ours[: ours.rfind(">") + 1] + " ")


def _rewriting(document: Document, line: int, text: str) -> Outcome:
    edit = Edit(document.span_of_lines(line, line + 1), text)
    return Outcome([edit], Span.caret(Position(line, len(text))))


def _indented(context: Context, outcome: Outcome) -> Outcome:
    """The outcome with its item nested, as the spaces before the typed marker ask."""
    draft = context.document.draft(outcome.edits)
    offer = indent_item(Context(draft, context.settings, outcome.selection or context.selection))
    nested = offer.perform() if offer else Outcome((), outcome.selection)
    draft.apply(nested.edits)
    return Outcome(edits_to(context.document, draft), nested.selection)
