"""What the actions on sections share: which are selected, and an outcome in which links follow."""

from collections.abc import Sequence
from dataclasses import replace

from marktidy.actions.offer import Context, Outcome
from marktidy.document import Document, Edit, Span
from marktidy.document.editing import edits_to
from marktidy.document.tracking import span_after
from marktidy.errors import MarktidyError
from marktidy.headings.headings import Heading, headings
from marktidy.headings.outline import Section

NOT_IN_A_SECTION = "there is no heading at or above the cursor"


def is_wanted(context: Context) -> bool:
    """Whether to offer a section action: in the menu on a heading only, by name anywhere."""
    if context.by_name or not context.invoked:
        return context.by_name
    heading = headings(context.document).at(context.cursor.line)
    return heading is not None and not heading.written.nested


def selected_sections(context: Context, outline: list[Section]) -> list[Section]:
    """The section under the cursor and those that start in the selection, with all subsections."""
    lines = context.selection.lines
    above = [section for section in outline if section.first_line <= lines.start]
    chosen = above[-1:] + [each for each in outline[len(above) :] if each.first_line < lines.stop]
    if not chosen:
        return []
    whole = range(chosen[0].first_line, max(section.last_line for section in chosen) + 1)
    return [section for section in outline if section.first_line in whole]


def rewritten(context: Context, edits: list[Edit], levels: dict[Heading, int]) -> Outcome:
    """The outcome of edits within headings. `levels` has the headings whose level changes."""
    document = context.document
    draft = document.draft(edits)
    expected = [levels.get(heading, heading.level) for heading in headings(document)]
    if [heading.level for heading in headings(draft)] != expected:
        raise MarktidyError("a heading would turn into something else; write it with # first")
    return with_links(context, draft, span_after(context.selection, edits))


def with_links(
    context: Context, draft: Document, selection: Span, new_indexes: Sequence[int] | None = None
) -> Outcome:
    """The outcome that gives the draft, with links mended. `selection` lies in the draft."""
    from marktidy.actions.links.relinking import relinked

    outcome, result = relinked(context, draft.draft(), new_indexes)
    return replace(outcome, selection=span_after(selection, edits_to(draft, result)))
