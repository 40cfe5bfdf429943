"""What the preview blocks.

Only what would run, load or submit something is a warning. What is merely not supported, such as
an unknown tag or a `tel:` link, is a hint. Remote images wait for a click, and are not reported.
"""

from collections.abc import Iterator

from marktidy.checks.finding import Finding, Fix
from marktidy.document import Block, Document, Edit
from marktidy.document.source_map import span_of
from marktidy.document.verbatim import verbatim
from marktidy.render.blocked import Blocked, blocked_in
from marktidy.settings import Settings


def blocked_content(document: Document, settings: Settings) -> Iterator[Finding]:
    strict = settings.preview.raw_html == "escape"
    for block, all_blocked in blocked_in.everywhere(document, strict):
        for blocked in all_blocked:
            finding = _finding(block, blocked)
            if blocked.is_active or not verbatim(document).at(finding.span.start.line):
                yield finding


def _finding(block: Block, blocked: Blocked) -> Finding:
    def edits() -> list[Edit]:
        return [Edit(span_of(block, *place), blocked.replacement) for place in blocked.removals]

    return Finding(
        span_of(block, *blocked.place),
        blocked.code,
        blocked.message,
        (Fix(blocked.fix_title, edits),),
        "warning" if blocked.is_active else "hint",
    )
