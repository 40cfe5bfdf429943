"""The check that reports what the preview blocks.

Only what would run, load or submit something is a warning. What is merely not supported, such as
an unknown tag or a `tel:` link, is a hint. Remote images wait for a click, and are not reported.
"""

from collections.abc import Iterator

from marktidy.checks.blocked_places import Blocked, blocked_places
from marktidy.checks.finding import Finding, Fix
from marktidy.document import Document, Edit
from marktidy.document.source_map import SourceMap, source_map
from marktidy.document.verbatim import verbatim
from marktidy.settings import Settings


def blocked_content(document: Document, settings: Settings) -> Iterator[Finding]:
    strict = settings.preview.raw_html == "escape"
    for block, found in blocked_places(document, strict=strict):
        for blocked in found:
            finding = _finding(blocked, source_map(block), block.start)
            if blocked.is_active or not verbatim(document).at(finding.span.start.line):
                yield finding


def _finding(blocked: Blocked, source: SourceMap, line: int) -> Finding:
    def edits() -> list[Edit]:
        return [Edit(source.span(*place, line), blocked.replacement) for place in blocked.removals]

    return Finding(
        source.span(*blocked.place, line),
        blocked.code,
        blocked.message,
        (Fix(blocked.fix_title, edits),),
        "warning" if blocked.is_active else "hint",
    )
