"""A TOC's start marker that has no end marker or a bad option, so that its list is left alone."""

from collections.abc import Iterator
from functools import partial

from marktidy.checks.finding import Finding, Fix
from marktidy.document import Document
from marktidy.settings import Settings
from marktidy.toc.markers import tocs


def unclosed_toc(document: Document, settings: Settings) -> Iterator[Finding]:
    for toc in tocs(document):
        if toc.closing is None:
            from marktidy.toc.insertion import closing_edits

            marker = toc.end_marker
            message = f"The table of contents is not refreshed, because no {marker} ends it."
            fix = Fix(f"Add {marker}", partial(closing_edits, document, toc))
            yield Finding(toc.start, "unclosed-toc", message, (fix,))
        elif toc.options.error:
            message = f"The table of contents is not refreshed: {toc.options.error}."
            yield Finding(toc.start, "bad-toc-option", message)
