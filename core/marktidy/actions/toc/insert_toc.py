"""Inserts a table of contents at the cursor, for the headings that follow.

Before:

    # Tea

    $0
    ## Water

    ### Heat

After:

    # Tea

    <!-- toc -->

    - [Water](#water)
      - [Heat](#heat)

    <!-- tocstop -->

    ## Water

    ### Heat
"""

from marktidy.actions.offer import Context, Offer, Outcome
from marktidy.document.verbatim import is_literal
from marktidy.headings.headings import headings
from marktidy.toc.markers import check_usable, tocs
from marktidy.toc.refresh import refresh_edits


def insert_toc(context: Context) -> Offer | None:
    document, settings = context.document, context.settings
    if not context.invoked:
        return None
    if not context.by_name and (
        tocs(document) or not headings(document) or is_literal(document, context.cursor.line)
    ):
        return None

    def perform() -> Outcome:
        from marktidy.toc.insertion import insertion_edit, line_for_toc

        if tocs(document):
            check_usable(document)
            notice = "there is a TOC already, and it is now up to date"
            return Outcome(refresh_edits(document, settings), message=notice)
        line = line_for_toc(document, context.cursor)
        found = headings(document)
        is_empty = found.count_above(line) == len(found)
        message = "the list fills in as you add headings below it" if is_empty else None
        return Outcome([insertion_edit(document, settings, line)], message=message)

    return Offer("Insert TOC", perform)
