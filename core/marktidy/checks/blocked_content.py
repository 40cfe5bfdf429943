"""What the preview blocks.

Only what would run, load or submit something is a warning. What is merely not supported, such as
an unknown tag or a `tel:` link, is a hint. Remote images wait for a click, and are not reported.
"""

from collections.abc import Iterator

from marktidy.checks.finding import Finding, Fix
from marktidy.document import Block, Document, Edit
from marktidy.document.definitions import definitions
from marktidy.document.markup import span_in
from marktidy.document.verbatim import verbatim
from marktidy.render.blocked import Blocked, blocked_definition, blocked_in
from marktidy.settings import Settings


def blocked_content(document: Document, settings: Settings) -> Iterator[Finding]:
    defined, regions = definitions(document), verbatim(document)
    for block, all_blocked in document.survey(
        blocked_in, settings.preview.raw_html == "escape"
    ).entries:
        for blocked in all_blocked:
            region = regions.regions and regions.at(block.start + blocked.span.start.line)
            if blocked.is_active or not region:
                yield _finding(block, blocked)
    for block, blocked in document.remember(
        "blocked definitions",
        defined.revision,
        lambda: [
            (definition.place.block, found)
            for definition in defined.links.values()
            if (found := blocked_definition(definition))
        ],
    ):
        yield _finding(block, blocked)


def _finding(block: Block, blocked: Blocked) -> Finding:
    def edits() -> list[Edit]:
        return [Edit(span_in(block, span), blocked.replacement) for span in blocked.removals]

    return Finding(
        span_in(block, blocked.span),
        blocked.code,
        blocked.message,
        (Fix(blocked.fix_title, edits),),
        "warning" if blocked.is_active else "hint",
    )
