"""A link to a file that is missing, or to an anchor that its page lacks."""

from collections.abc import Iterator

from marktidy.checks.finding import Finding
from marktidy.checks.links.link_findings import LinkFindings
from marktidy.checks.links.link_inquiry import LinkInquiry
from marktidy.checks.links.link_verdicts import verdict_on
from marktidy.document import Block, Document
from marktidy.document.caching.queries import only_blocks_with, per_block
from marktidy.document.inline.definitions import used_labels
from marktidy.document.source_map import source_map
from marktidy.document.verbatim import verbatim
from marktidy.links.instructions import KINDS_OF_PROSE
from marktidy.links.mentions import Link, links_of, mentions
from marktidy.links.resolving import LIVE, LinkResolver, Verdict
from marktidy.patterns import regex
from marktidy.settings import Settings
from marktidy.toc.refresh import stale_tocs
from marktidy.workspace.snapshot import Snapshot

_FRAME = regex(r"<(?i:iframe|embed)")
_CONTRIBUTORS_MARK = regex(r"ALL-CONTRIBUTORS-LIST:(START|END)")
_LIKE_A_PATH = regex(r"\w[./]\w|\A[./]+\w|#\w")


def broken_links(
    document: Document, settings: Settings, snapshot: Snapshot | None, inquiry: LinkInquiry
) -> Iterator[Finding]:
    by_block = mentions(document)
    if not by_block:
        return
    resolver = LinkResolver(document, snapshot)
    report = LinkFindings(resolver, settings, inquiry)
    for block, found in by_block:
        verdicts = [verdict_on(resolver, *each) for each in found]
        # Only a block with something to report is asked for its links' places.
        if not any(verdict and any(verdict) for verdict in verdicts):
            inquiry.checked += verdicts.count(LIVE)
            continue
        for link in links_of(document, block):
            verdict = verdict_on(resolver, link.address, link.inline.kind)
            if verdict is None or (verdict != LIVE and not _is_meant_as_link(document, link)):
                continue
            if verdict.is_dead and _is_excused(resolver, settings, link):
                verdict = LIVE
            elif verdict.is_dead and _is_placeholder(document, link):
                verdict = Verdict(doubt="all-contributors writes it as a placeholder")
            if finding := report.finding_on(link.written, verdict):
                yield finding


def _is_meant_as_link(document: Document, link: Link) -> bool:
    """Whether it is neither in a sample of code nor a remark such as `[Note]: later`."""
    if link.inline.kind in KINDS_OF_PROSE - {"ref"} and verbatim(document).at(link.span.start.line):
        return False
    if link.inline.kind != "definition" or _LIKE_A_PATH.search(link.inline.address):
        return True
    return link.inline.label in used_labels(document)


def _is_excused(resolver: LinkResolver, settings: Settings, link: Link) -> bool:
    inline, line = link.inline, link.span.start.line
    # A frame's `src` may be a folder with a page in it.
    if inline.kind == "src" and _FRAME.match(source_map(link.block).text, inline.start):
        return resolver.route(link.address, inline.kind).kind == "folder"
    # A stale TOC's own finding and fix cover its entries.
    return any(stale.mends(line) for stale in stale_tocs(resolver.document, settings))


def _is_placeholder(document: Document, link: Link) -> bool:
    """Whether it is a link such as `#design-ann`, in the table that all-contributors writes."""
    if link.address.path:
        return False
    above = [
        mark
        for block, marks in _contributors_marks.everywhere(document)
        for offset, mark in marks
        if block.start + offset <= link.span.start.line
    ]
    return above[-1:] == ["START"]


@only_blocks_with("ALL-CONTRIBUTORS-LIST:")
@per_block
def _contributors_marks(block: Block) -> list[tuple[int, str]]:
    found = enumerate(map(_CONTRIBUTORS_MARK.search, block.lines))
    return [(offset, mark[1]) for offset, mark in found if mark]
