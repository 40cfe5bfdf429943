"""Protocol tags, citation residue and whole tool calls that an assistant left in the text."""

from collections.abc import Iterator
from functools import partial

from marktidy.checks.finding import Finding, Fix
from marktidy.document import Document
from marktidy.document.caching.pausing import pause_point
from marktidy.settings import Settings


def leaked_markup(document: Document, settings: Settings) -> Iterator[Finding]:
    if settings.leaks.mode == "off":
        return
    # Imported here because compiling the patterns would slow the server's start.
    from marktidy.leaks.in_document import leaks_in
    from marktidy.leaks.stripping import removal_edits

    leaks = leaks_in(document)
    strays = [leak for leak in leaks if leak.kind != "call"]
    remove_all = Fix("Remove all stray assistant markup", partial(removal_edits, document, strays))
    for leak in leaks:
        pause_point()
        remove = partial(removal_edits, document, [leak])
        fixes: tuple[Fix, ...]
        if leak.kind == "call":
            fixes = (Fix("Remove this tool call and its content", remove),)
        else:
            fixes = (Fix(f"Remove this {leak.kind}", remove),)
            if len(strays) > 1:
                fixes += (remove_all,)
        yield Finding(leak.span, leak.code, leak.message, fixes)
