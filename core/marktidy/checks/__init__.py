"""The one ordered table of checks, for the editor's diagnostics and for `marktidy check`."""

from collections.abc import Iterable
from itertools import chain

from marktidy.checks.blocked_content import blocked_content
from marktidy.checks.finding import Finding
from marktidy.checks.leaked_markup import leaked_markup
from marktidy.checks.links.broken_links import broken_links
from marktidy.checks.links.link_inquiry import LinkInquiry
from marktidy.checks.links.undefined_reference import undefined_reference
from marktidy.checks.stale_toc import stale_toc
from marktidy.checks.tables.bare_pipe import bare_pipe
from marktidy.checks.tables.column_mismatch import column_mismatch
from marktidy.checks.tables.dropped_cells import dropped_cells
from marktidy.checks.tables.swallowed_line import swallowed_line
from marktidy.checks.unclosed_toc import unclosed_toc
from marktidy.document import Document
from marktidy.document.caching.pausing import pause_point
from marktidy.document.ignores import ignored_lines, is_ignored
from marktidy.settings import Settings
from marktidy.workspace.snapshot import Snapshot

CHECKS = (
    bare_pipe,
    dropped_cells,
    column_mismatch,
    swallowed_line,
    stale_toc,
    unclosed_toc,
    blocked_content,
    leaked_markup,
)


def findings(
    document: Document,
    settings: Settings,
    snapshot: Snapshot | None = None,
    *,
    hints: bool = True,
    inquiry: LinkInquiry | None = None,
) -> list[Finding]:
    """What the checks find, in document order and at the levels that the settings give.

    A comment can silence a finding. Without a snapshot, links to other files are not judged.
    """
    in_page = (each for check in CHECKS for each in check(document, settings))
    in_links = chain(
        undefined_reference(document, settings, snapshot),
        broken_links(document, settings, snapshot, inquiry or LinkInquiry()),
    )
    return as_configured(document, settings, chain(in_page, in_links), hints=hints)


def as_configured(
    document: Document, settings: Settings, reported: Iterable[Finding], *, hints: bool = True
) -> list[Finding]:
    """The findings in order and at their levels, without those that are off or silenced."""
    found = []
    ignored: dict[str, list[range]] = {}
    for finding in reported:
        pause_point()
        code = finding.code
        level = settings.checks.get(code, finding.severity)
        if level == "off" or (level == "hint" and not hints):
            continue
        if code not in ignored:
            ignored[code] = ignored_lines(document, own_only=True, code=code)
        if not is_ignored(ignored[code], finding.span.start.line):
            found.append(finding._replace(severity=level))
    return sorted(found, key=lambda finding: finding.span)
