"""Brings the table of contents up to date, whichever tool's markers it stands between.

Before:

    $0<!-- TOC -->
    * [Old](#old)
    <!-- /TOC -->

    ## New

After:

    <!-- TOC -->
    * [New](#new)
    <!-- /TOC -->

    ## New
"""

from marktidy.actions.offer import Context, Offer, Outcome
from marktidy.toc.markers import tocs
from marktidy.toc.refresh import refresh_edits, stale_tocs


def refresh_toc(context: Context) -> Offer | None:
    document, settings = context.document, context.settings
    # Planning a list at every keystroke in a heading would be work for a menu that nobody opened.
    is_wanted = context.invoked or any(context.cursor.line in toc.lines for toc in tocs(document))
    if not (context.by_name or (is_wanted and stale_tocs(document, settings))):
        return None

    def perform() -> Outcome:
        if edits := refresh_edits(document, settings):
            return Outcome(edits)
        if not tocs(document):
            return Outcome(message="there is no table of contents between markers")
        problem = next((toc.problem for toc in tocs(document) if toc.problem), None)
        return Outcome(message=problem and f"nothing was refreshed: {problem}")

    return Offer("Refresh TOC", perform)
