"""Spares a page that is checked only once the checks, and the blocks, that hold nothing to find.

Each test reads the whole text, and may only skip work.
"""

import re
from collections.abc import Iterator
from functools import cache, partial

from marktidy.checks import TABLE_CHECKS, TOC_CHECKS, Check, all_checks
from marktidy.checks.blocked_content import blocked_content
from marktidy.checks.blocked_places import may_have_blocked_tag
from marktidy.checks.broken_links import broken_among, broken_links, may_be_broken
from marktidy.checks.finding import Finding
from marktidy.checks.leaked_markup import leaked_markup
from marktidy.checks.undefined_reference import possible_labels, undefined_reference
from marktidy.document import Document
from marktidy.document.blocks import find
from marktidy.document.parsing.guards import may_be_refused
from marktidy.document.skimming import skim
from marktidy.document.source_map import SourceMap
from marktidy.format_filter import may_have_toc
from marktidy.leaks.patterns import SIGNS
from marktidy.links.addresses import parse_address
from marktidy.links.mentions import links_of_blocks
from marktidy.links.resolving import LinkResolver
from marktidy.links.sightings import Sighting, includes, sightings
from marktidy.patterns import regex
from marktidy.settings import Settings
from marktidy.workspace.snapshot import Snapshot

# Hyphens alone underline a heading.
_DELIMITER_ROW = regex(r"\n(?=[> \t\v\f|:]*+-)[-> \t]*+[|:\v\f][-|: \t\v\f]*+$", re.M)
# Outside angle brackets, only these links can be blocked, and only for their scheme.
_IN_MARKDOWN = ("link", "image", "definition")


def checks_for(document: Document, settings: Settings, snapshot: Snapshot | None) -> list[Check]:
    """Those that may find something, in their usual order. One without a test here always runs."""
    whole, checks = "\n".join(document.lines), all_checks(snapshot)
    if may_be_refused(whole, settings):
        return list(checks.values())
    (text, _, labels), syntax = skim(document), document.flavor.syntax
    sighted = list(sightings(text, syntax))
    is_needed: dict[object, object] = {
        **dict.fromkeys(TABLE_CHECKS, _DELIMITER_ROW.search(text)),
        **dict.fromkeys(TOC_CHECKS, may_have_toc(text)),
        blocked_content: may_have_blocked_tag(text, syntax, settings.preview.raw_html == "escape")
        or any(kind in _IN_MARKDOWN and (not plain or ":" in plain) for _, kind, plain in sighted),
        leaked_markup: any(find(sign, whole) >= 0 for sign in SIGNS),
        undefined_reference: not possible_labels(text) <= labels,
        # A generator fills in an include in code too.
        broken_links: (sighted := sighted + list(includes(whole, syntax))),
    }
    checks[broken_links] = partial(_broken_links, snapshot=snapshot, sighted=sighted)
    return [check for key, check in checks.items() if is_needed.get(key, True)]


def _broken_links(
    document: Document, settings: Settings, snapshot: Snapshot | None, sighted: list[Sighting]
) -> Iterator[Finding]:
    """Only a block in which a link is not certainly alive is asked for its links' places."""
    resolver = LinkResolver(document, snapshot)

    @cache
    def is_in_doubt(written: str | None, kind: str) -> bool:
        if written is None:
            return True
        address = parse_address(written, kind)
        return address is not None and may_be_broken(resolver, address, kind)

    offsets = sorted(at for at, kind, written in sighted if is_in_doubt(written, kind))
    if offsets:
        position = SourceMap(document.lines).position
        blocks = dict.fromkeys(document.block_at(position(at).line) for at in offsets)
        found = links_of_blocks(document, blocks)
        doubtful = [
            each for each in found if may_be_broken(resolver, each.address, each.inline.kind)
        ]
        yield from broken_among(doubtful, resolver, settings)
