"""Puts markers around a list of links to headings, so that saving keeps it up to date.

Before:

    - [Water](#water)$0

    ## Water

    ### Heat

After:

    <!-- toc max-level=2 -->

    - [Water](#water)

    <!-- tocstop -->

    ## Water

    ### Heat
"""

from marktidy.actions.offer import Context, Offer, Outcome


def adopt_toc(context: Context) -> Offer | None:
    from marktidy.toc.insertion import adoption_edits, unmarked_list

    document, settings = context.document, context.settings
    whole = unmarked_list(document, context.cursor.line)
    if whole is None:
        return None
    return Offer(
        "Adopt this list as the TOC", lambda: Outcome(adoption_edits(document, settings, whole))
    )
