"""The one ordered table of checks, for the editor's diagnostics and for `marktidy check`."""

from collections.abc import Callable, Iterable
from functools import partial

from marktidy.checks.bare_pipe import bare_pipe
from marktidy.checks.blocked_content import blocked_content
from marktidy.checks.broken_links import broken_links
from marktidy.checks.column_mismatch import column_mismatch
from marktidy.checks.dropped_cells import dropped_cells
from marktidy.checks.finding import Finding
from marktidy.checks.leaked_markup import leaked_markup
from marktidy.checks.stale_toc import stale_toc
from marktidy.checks.swallowed_line import swallowed_line
from marktidy.checks.unclosed_toc import unclosed_toc
from marktidy.checks.undefined_reference import undefined_reference
from marktidy.document import Document
from marktidy.document.caching.pausing import pause_point
from marktidy.document.ignores import ignored_lines, is_ignored
from marktidy.settings import Settings
from marktidy.workspace.snapshot import Snapshot

Check = Callable[[Document, Settings], Iterable[Finding]]
TABLE_CHECKS = (bare_pipe, dropped_cells, column_mismatch, swallowed_line)
TOC_CHECKS = (stale_toc, unclosed_toc)
CHECKS = (*TABLE_CHECKS, *TOC_CHECKS, blocked_content, leaked_markup)
LINK_CHECKS = (undefined_reference, broken_links)


def all_checks(snapshot: Snapshot | None) -> dict[object, Check]:
    """Each check by its function."""
    checks: dict[object, Check] = {check: check for check in CHECKS}
    return checks | {check: partial(check, snapshot=snapshot) for check in LINK_CHECKS}


def findings(
    document: Document,
    settings: Settings,
    snapshot: Snapshot | None = None,
    *,
    hints: bool = True,
    checks: Iterable[Check] | None = None,
) -> list[Finding]:
    """In document order, at the levels that the settings give, less those that a comment silences.

    Without a look at the project, links to other files are not judged. `screening.checks_for`
    gives fewer `checks` with the same findings.
    """
    found = []
    ignored: dict[str, list[range]] = {}
    for check in all_checks(snapshot).values() if checks is None else checks:
        for finding in check(document, settings):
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
