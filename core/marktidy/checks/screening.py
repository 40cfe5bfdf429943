"""Spares a page that is checked only once the checks, and the blocks, that hold nothing to find.

Each test reads the whole text, and may only skip work.
"""

import re
from collections.abc import Iterator
from functools import cache, partial

from marktidy.checks import TABLE_CHECKS, TOC_CHECKS, Check, all_checks
from marktidy.checks.blocked_content import blocked_content
from marktidy.checks.broken_links import broken_among, may_be_broken
from marktidy.checks.finding import Finding
from marktidy.checks.leaked_markup import leaked_markup
from marktidy.checks.undefined_reference import possible_labels, undefined_reference
from marktidy.document import Document
from marktidy.document.blocks import find
from marktidy.document.guards import may_be_refused
from marktidy.document.skimming import skim
from marktidy.document.source_map import SourceMap
from marktidy.leaks.patterns import SIGNS
from marktidy.links.addresses import parse_address
from marktidy.links.mentions import links_of_blocks
from marktidy.links.resolving import Reader
from marktidy.links.sightings import Sighting, includes, sightings
from marktidy.render.blocked import may_have_blocked_tag
from marktidy.screening import may_have_toc
from marktidy.settings import Settings
from marktidy.workspace.look import Look

# Hyphens alone underline a heading.
_DELIMITER_ROW = re.compile(r"\n(?=[> \t\v\f|:]*+-)[-> \t]*+[|:\v\f][-|: \t\v\f]*+$", re.M)
# Outside tags, only these links and autolinks can be blocked, and only for their scheme.
_IN_MARKDOWN = ("link", "image", "definition")
_ODD_AUTOLINK = re.compile(r"<(?!https?:)[\w+.-]++:")


def checks_for(document: Document, settings: Settings, look: Look | None) -> Iterator[Check]:
    """Those that may find something, in the order in which `findings` runs them all."""
    whole = "\n".join(document.lines)
    if may_be_refused(whole, settings):
        yield from all_checks(look)
        return
    (text, _, labels), syntax = skim(document), document.flavor.syntax
    if _DELIMITER_ROW.search(text):
        yield from TABLE_CHECKS
    if may_have_toc(text):
        yield from TOC_CHECKS
    sighted = list(sightings(text, syntax))
    if (
        may_have_blocked_tag(text, syntax, settings.preview.raw_html == "escape")
        or any(kind in _IN_MARKDOWN and (not plain or ":" in plain) for _, kind, plain in sighted)
        or _ODD_AUTOLINK.search(text)
    ):
        yield blocked_content
    if any(find(sign, whole) >= 0 for sign in SIGNS):
        yield leaked_markup
    if not possible_labels(text) <= labels:
        yield partial(undefined_reference, look=look)
    # A generator fills in an include in code too.
    if sighted := sighted + list(includes(whole, syntax)):
        yield partial(_broken_links, look=look, sighted=sighted)


def _broken_links(
    document: Document, settings: Settings, look: Look | None, sighted: list[Sighting]
) -> Iterator[Finding]:
    """Only a block in which a link is not certainly alive is asked for its links' places."""
    reader = Reader(document, look)

    @cache
    def is_in_doubt(written: str | None, kind: str) -> bool:
        if written is None:
            return True
        address = parse_address(written, kind)
        return address is not None and may_be_broken(reader, address, kind)

    offsets = sorted(at for at, kind, written in sighted if is_in_doubt(written, kind))
    if offsets:
        position = SourceMap(document.lines).position
        blocks = dict.fromkeys(document.block_at(position(at).line) for at in offsets)
        found = links_of_blocks(document, blocks)
        doubtful = [each for each in found if may_be_broken(reader, each.address, each.inline.kind)]
        yield from broken_among(doubtful, reader, settings)
