"""Brings each table of contents up to date, and changes nothing in one that is."""

from typing import TYPE_CHECKING, NamedTuple

from marktidy.document import Document, Edit, Span
from marktidy.document.editing import edits_between
from marktidy.document.ignores import ignored_lines, is_ignored
from marktidy.document.pausing import pause_point
from marktidy.document.queries import query
from marktidy.settings import Settings, TocSettings
from marktidy.toc.markers import MAX_TOCS, Toc, tocs

if TYPE_CHECKING:
    from marktidy.toc.planning import Change


class StaleToc(NamedTuple):
    toc: Toc
    change: "Change"

    @property
    def lines(self) -> range:
        return self.toc.body[self.change.start : self.change.end]

    def edits(self, document: Document) -> list[Edit]:
        toc, (start, end, lines) = self
        if toc.start.end.line == toc.end.start.line:
            text = document.line_end.join(["", *lines, toc.prefix])
            return [Edit(Span.caret(toc.end.start), text)]
        return edits_between(document, toc.body.start + start, toc.body.start + end, lines)


def refresh_edits(document: Document, settings: Settings) -> list[Edit]:
    return [edit for stale in stale_tocs(document, settings) for edit in stale.edits(document)]


def stale_tocs(document: Document, settings: Settings) -> list[StaleToc]:
    """The TOCs that a refresh would change. After a keystroke elsewhere, no list is read again."""
    found = [toc for toc in tocs(document)[:MAX_TOCS] if not toc.problem]
    if not found:
        return []
    bodies = [document.lines[toc.body.start : toc.body.stop] for toc in found]
    stale = _stale(document, found, bodies, settings.toc)
    return _without_ignored(document, stale) if stale else stale


@query
def _stale(
    document: Document, found: list[Toc], bodies: list[list[str]], settings: TocSettings
) -> list[StaleToc]:
    # Imported here because most documents have no TOC, and every command and save comes this way.
    from marktidy.headings.headings import headings
    from marktidy.toc.planning import plan_change

    stale = []
    for toc, body in zip(found, bodies, strict=True):
        pause_point()
        if change := plan_change(document, toc, body, headings(document), settings):
            stale.append(StaleToc(toc, change))
    return stale


def _without_ignored(document: Document, stale: list[StaleToc]) -> list[StaleToc]:
    """The TOCs of which no line is under a `marktidy-ignore` comment."""
    ignored = ignored_lines(document, own_only=True)
    return [
        each
        for each in stale
        if not ignored
        or not any(
            is_ignored(ignored, line)
            for line in range(each.toc.start.start.line, each.toc.end.end.line + 1)
        )
    ]
