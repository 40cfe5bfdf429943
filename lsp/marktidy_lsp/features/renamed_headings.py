"""The `renamed-heading` warnings of open pages. Only background work looks for them."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

from marktidy.actions.fixes.old_anchor import fix_for_all, fixes_for
from marktidy.actions.offer import Offer
from marktidy.checks import as_configured
from marktidy.checks.finding import Finding
from marktidy.checks.links.renamed_heading import renamed_heading
from marktidy.document import Span
from marktidy.mending.retyped_headings import HeadingTrail, Retyped
from marktidy.workspace.stamps import Stamp, stamp_of
from marktidy_lsp.documents import OpenDocument
from marktidy_lsp.server import Server


class _Known(NamedTuple):
    revision: int
    warnings: list[tuple[Finding, Retyped]]
    # The state of each page that had links to an old anchor: its version if open, or its stamp.
    watched: dict[str, int | Stamp]


_known: WeakKeyDictionary[OpenDocument, _Known] = WeakKeyDictionary()
# By page. One whose links are not all mended is kept when the page is closed.
_trails: dict[str, HeadingTrail] = {}


def register(server: Server) -> None:
    def forget(opened: OpenDocument) -> None:
        if not (opened in _known and _known[opened].warnings):
            _trails.pop(opened.page or opened.uri, None)

    server.on_closed(forget)


def current_warnings(server: Server, opened: OpenDocument) -> list[Finding]:
    known, document = _known.get(opened), opened.document
    if opened.excluded or opened.settings.checks.get("renamed-heading") == "off":
        _known.pop(opened, None)
        return []
    if known is None or known.revision != opened.revision:
        trail = _trail_of(opened)
        if opened.first_text is not None:
            trail.note_opened(opened.first_text)
            opened.first_text = None
        found = trail.retyped(server.resolver(opened), opened.settings)
        warnings = [
            (finding, retyped)
            for retyped in found
            for finding in as_configured(document, opened.settings, [renamed_heading(retyped)])
        ]
        pages = trail.linking_pages - {opened.page}
        known = _known[opened] = _Known(opened.revision, warnings, _states(server, pages))
    return [finding for finding, _ in known.warnings]


def are_outdated(server: Server, opened: OpenDocument) -> bool:
    """Whether a page has changed in which links led to an old anchor."""
    known = _known.get(opened)
    if not (known and known.watched and known.revision == opened.revision):
        return False
    return _states(server, set(known.watched)) != known.watched


def fixes_at(server: Server, opened: OpenDocument, lines: range) -> list[tuple[Finding, Offer]]:
    """The fixes for the warnings in those lines, if they are known for the present text."""
    known = _known.get(opened)
    if not (known and known.warnings and known.revision == opened.revision):
        return []
    context = server.context(opened, Span.on_line(lines.start, 0, 0))
    trail = _trail_of(opened)
    fixes = [
        (finding, offer)
        for finding, retyped in known.warnings
        if finding.span.start.line < lines.stop and lines.start <= finding.span.end.line
        for offer in fixes_for(context, trail, retyped)
    ]
    if fixes and (offer := fix_for_all(context, trail, [each for _, each in known.warnings])):
        fixes.append((fixes[0][0], offer))
    return fixes


def _trail_of(opened: OpenDocument) -> HeadingTrail:
    return _trails.setdefault(opened.page or opened.uri, HeadingTrail())


def _states(server: Server, pages: set[str]) -> dict[str, int | Stamp]:
    versions = {each.page: each.version for each in server.documents.values()}
    return {page: versions[page] if page in versions else stamp_of(page) for page in pages}
