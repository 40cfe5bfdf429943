"""The two fixes for a retyped heading: the links follow it, or it keeps its old anchor."""

import re
from collections.abc import Iterator
from functools import partial

from marktidy.actions.offer import Context, Offer, Outcome
from marktidy.document import Document, Edit, Span
from marktidy.document.editing import edits_to
from marktidy.errors import MarktidyError, counted
from marktidy.headings.headings import Heading, headings
from marktidy.links.index import page_edits
from marktidy.links.resolving import LinkResolver
from marktidy.links.spelling import address_edits
from marktidy.links.targets import targets
from marktidy.mending.retyped_headings import HeadingTrail, Retyped, anchor_of
from marktidy.mending.stranded_links import StrandedLink, links_to_anchors
from marktidy.toc.refresh import refresh_edits


def fixes_for(context: Context, trail: HeadingTrail, retyped: Retyped) -> Iterator[Offer]:
    heading = headings(context.document)[retyped.heading]
    if heading.anchor:
        title = f"Update {counted(len(retyped.links), 'link')} to #{heading.anchor}"
        yield Offer(title, partial(_relink, context, trail, {retyped.heading}))
    can_have_id = context.document.flavor.anchors.explicit_ids and not heading.is_html
    if can_have_id and heading.text and not heading.title.fixed_anchor:
        old = retyped.old_anchors[0]
        if draft := _with_id(context.document, heading, old):
            yield Offer(f"Keep the anchor #{old}", partial(_keep, context, heading, draft))


def fix_for_all(context: Context, trail: HeadingTrail, all_retyped: list[Retyped]) -> Offer | None:
    """One fix for a page in which several headings have left links behind."""
    found = headings(context.document)
    indexes = {each.heading for each in all_retyped if found[each.heading].anchor}
    title = f"Update the links to all {len(indexes)} renamed headings"
    return Offer(title, partial(_relink, context, trail, indexes)) if len(indexes) > 1 else None


def _relink(context: Context, trail: HeadingTrail, indexes: set[int]) -> Outcome:
    resolver = LinkResolver(context.document, context.snapshot())
    found = trail.retyped(resolver, context.settings, to_mend=True)
    links = [
        (link, each.heading) for each in found if each.heading in indexes for link in each.links
    ]
    return _outcome(context, resolver, context.document.draft(), links)


def _keep(context: Context, heading: Heading, draft: Document) -> Outcome:
    """Takes on the draft's id. Links that lead to the heading's new anchor go back to the old."""
    document = context.document
    resolver = LinkResolver(document, context.snapshot())
    links = [
        (link, heading.index)
        for link in links_to_anchors(resolver, context.settings, to_mend=True)
        if (target := targets(document.in_flavor(link.flavor)).find(link.fragment))
        and target.span.start.line in heading.lines
        and not targets(draft.in_flavor(link.flavor)).has(link.fragment)
    ]
    return _outcome(context, resolver, draft, links)


def _outcome(
    context: Context, resolver: LinkResolver, draft: Document, links: list[tuple[StrandedLink, int]]
) -> Outcome:
    """The edits that make the draft, and lead each link to the draft's heading of that index."""
    by_page: dict[str, list[Edit]] = {}
    for link, index in links:
        if not (anchor := anchor_of(draft, index, link.flavor)):
            raise MarktidyError(f"no anchor leads to this heading on {link.flavor.title}")
        by_page.setdefault(link.page, []).extend(address_edits(link.written, fragment=anchor))
    draft.apply(by_page.pop(resolver.page, ()))
    draft.apply(refresh_edits(draft, context.settings))
    entries, snapshot = {link.page: link.entry for link, _ in links}, resolver.snapshot
    elsewhere = [
        page_edits(snapshot, page, entry, edits)
        for page, edits in by_page.items()
        if snapshot and (entry := entries[page])
    ]
    return Outcome(edits_to(context.document, draft), elsewhere=elsewhere)


def _with_id(document: Document, heading: Heading, anchor: str) -> Document | None:
    """A draft in which the heading reads the same and has that id, if the site can spell it."""
    for edit in _ways_to_set_id(document, heading, anchor):
        draft = document.draft([edit])
        new = headings(draft).at(heading.lines.start)
        if new and (new.anchor, new.text) == (anchor, heading.text):
            return draft
    return None


def _ways_to_set_id(document: Document, heading: Heading, anchor: str) -> Iterator[Edit]:
    suffix, (line, column) = re.compile(document.flavor.anchors.id_suffix), heading.text_span.end
    end = Span.on_line(line, column, column)
    if suffix.search(document.text_in(heading.text_span)):
        # The heading has attributes already, and the id joins them.
        yield Edit(Span.on_line(line, column - 1, column - 1), f" #{anchor}")
    for other in headings(document):
        found = suffix.search(other.written.source)
        written = found[0].strip() if found else ""
        if written.count("#") == 1 and f"#{other.anchor}" in written and " ." not in written:
            # A site may know several spellings, and the page's own is known to build.
            yield Edit(end, " " + written.replace(f"#{other.anchor}", f"#{anchor}"))
            break
    yield Edit(end, f" {{#{anchor}}}")
