"""Makes the links of a whole project, and the page's own TOCs, follow a change to its headings."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from marktidy.actions.offer import Context, Outcome
from marktidy.document import Document, Edit
from marktidy.document.editing import edits_to
from marktidy.document.source_map import source_map, span_of
from marktidy.errors import MarktidyError
from marktidy.flavors import Flavor, for_page
from marktidy.headings.headings import headings
from marktidy.headings.titles import label_text
from marktidy.links.index import complete_index, page_edits
from marktidy.links.mentions import Link, links
from marktidy.links.resolving import LinkResolver, flavor_of_link
from marktidy.links.spelling import address_edits
from marktidy.links.targets import targets
from marktidy.toc.markers import tocs
from marktidy.toc.refresh import refresh_edits
from marktidy.workspace.changes import PageEdits
from marktidy.workspace.snapshot import Snapshot

# From the fragment of a link to the one that it must have, or None where it can stay.
_NewFragment = Callable[[str], str | None]


class Relinked(NamedTuple):
    outcome: Outcome
    # The page as the outcome leaves it, in which to find where the cursor belongs.
    result: Document


def relinked(
    context: Context, draft: Document, new_indexes: Sequence[int] | None = None
) -> Relinked:
    """The edits to all pages. `draft` is `document.draft(edits)`, and is used up.

    `new_indexes` has each heading's index in the draft, where headings have changed places.
    """
    document, snapshot = context.document, context.snapshot()
    indexes = new_indexes or range(len(headings(document)))

    @cache
    def new_fragments(flavor: Flavor) -> _NewFragment:
        return _new_fragments(document, draft, indexes, flavor)

    resolver, elsewhere, message = LinkResolver(draft, snapshot), [], None
    if resolver.snapshot and _changes_anchors(document, draft, indexes):
        elsewhere = list(_in_other_pages(resolver.snapshot, resolver.page, new_fragments))
        if not resolver.snapshot.project.is_walked and resolver.snapshot.has_subfolders:
            message = "links from other folders were not looked for, as the page is in no project"
    own = list(_own_edits(resolver, new_fragments))
    draft.apply([*own, *_label_edits(document, draft, indexes)])
    draft.apply(refresh_edits(draft, context.settings))
    return Relinked(Outcome(edits_to(document, draft), message=message, elsewhere=elsewhere), draft)


def _changes_anchors(document: Document, draft: Document, indexes: Sequence[int]) -> bool:
    """Whether an anchor changes in any flavor, since each link is judged by its own page's."""
    after = headings(draft)
    return any(
        old.index != index or old.written.source != after[index].written.source
        for old, index in zip(headings(document), indexes, strict=True)
    )


def _new_fragments(
    document: Document, draft: Document, indexes: Sequence[int], flavor: Flavor
) -> _NewFragment:
    flavor = for_page(flavor, document.path.name) if document.path else flavor
    old_page, new_page = document.in_flavor(flavor), draft.in_flavor(flavor)
    before, after = targets(old_page), targets(new_page)

    @cache
    def new_fragment(fragment: str) -> str | None:
        if flavor.anchors.has_paths and "#" in fragment:
            names = fragment.split("#")
            renamed = "#".join(new_fragment(name) or name for name in names)
            return None if renamed == fragment else renamed
        old = before.find(fragment)
        # Another flavor may see other headings, so they are told by their lines.
        own = old and old.heading is not None and headings(document).at(old.span.start.line)
        new = own and headings(new_page).at(headings(draft)[indexes[own.index]].lines.start)
        if not new or ((now := after.find(fragment)) and now.heading == new.index):
            return None
        if not new.anchor:
            raise MarktidyError(
                "that name makes no anchor, so the links to the heading would break"
            )
        prefix = flavor.anchors.prefix
        is_prefixed = old and fragment.startswith(prefix) and fragment != old.anchor
        return prefix + new.anchor if is_prefixed else new.anchor

    return new_fragment


def _in_other_pages(
    snapshot: Snapshot, page: str, new_fragments: Callable[[Flavor], _NewFragment]
) -> Iterator[PageEdits]:
    done = {snapshot.real(page)}
    for other, entry, reaching in list(complete_index(snapshot).links_to(snapshot, page)):
        edits = [
            edit
            for link in reaching
            if (fragment := link.address.fragment)
            and (anchor := new_fragments(flavor_of_link(link.address, entry.flavor))(fragment))
            for edit in address_edits(link, fragment=anchor)
        ]
        if edits and snapshot.real(other) not in done:
            done.add(snapshot.real(other))
            yield page_edits(snapshot, other, entry, edits)


def _own_edits(
    resolver: LinkResolver, new_fragments: Callable[[Flavor], _NewFragment]
) -> Iterator[Edit]:
    real = resolver.snapshot.real if resolver.snapshot else str
    for link in links(resolver.document):
        if link.address.fragment:
            route = resolver.route(link.address, link.inline.kind)
            is_to_page = route.kind in ("file", "folder") and real(route.page) == real(
                resolver.page
            )
            new_fragment = new_fragments(flavor_of_link(link.address, resolver.flavor))
            if is_to_page and (anchor := new_fragment(link.address.fragment)):
                yield from address_edits(link.written, fragment=anchor)


def _label_edits(document: Document, draft: Document, indexes: Sequence[int]) -> Iterator[Edit]:
    """The edits that keep a TOC entry saying what its heading says."""
    bodies = [toc.body for toc in tocs(draft)]
    known, before, after = targets(document), headings(document), headings(draft)
    for link in links(draft) if bodies else ():
        target = not link.address.path and known.find(link.address.fragment or "")
        if not target or target.heading is None or link.inline.kind != "link":
            continue
        old, new = before[target.heading], after[indexes[target.heading]]
        is_listed = old.text != new.text and any(link.span.start.line in body for body in bodies)
        if is_listed and label_text(_label(link)) == old.text:
            span = span_of(link.block, link.inline.start + 1, link.inline.text_end)
            # Emphasis around the whole label is the writer's.
            before_words, words, after_words = _label(link).partition(old.title.label)
            kept = before_words + new.title.label + after_words
            yield Edit(span, kept if words else new.title.label)


def _label(link: Link) -> str:
    return source_map(link.block).text[link.inline.start + 1 : link.inline.text_end]
