"""The one ordered table of checks, for the editor's diagnostics and for `marktidy check`."""

from marktidy.checks.bare_pipe import bare_pipe
from marktidy.checks.blocked_content import blocked_content
from marktidy.checks.broken_fragment import broken_fragment
from marktidy.checks.column_mismatch import column_mismatch
from marktidy.checks.dropped_cells import dropped_cells
from marktidy.checks.finding import Finding
from marktidy.checks.leaked_markup import leaked_markup
from marktidy.checks.stale_toc import stale_toc
from marktidy.checks.swallowed_line import swallowed_line
from marktidy.checks.unclosed_toc import unclosed_toc
from marktidy.document import Document
from marktidy.document.ignores import ignored_lines, is_ignored
from marktidy.document.pausing import pause_point
from marktidy.settings import Settings

CHECKS = (
    bare_pipe,
    dropped_cells,
    column_mismatch,
    swallowed_line,
    stale_toc,
    unclosed_toc,
    broken_fragment,
    blocked_content,
    leaked_markup,
)


def findings(document: Document, settings: Settings) -> list[Finding]:
    """In document order, less those under a `marktidy-ignore` comment."""
    ignored = ignored_lines(document, own_only=True)
    found = []
    for check in CHECKS:
        for finding in check(document, settings):
            pause_point()
            if not is_ignored(ignored, finding.span.start.line):
                found.append(finding)
    return sorted(found, key=lambda finding: finding.span)
