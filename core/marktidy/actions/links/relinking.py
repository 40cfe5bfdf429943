"""Makes the links of a whole project, and the page's own TOCs, follow a change to its headings."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from marktidy.actions.offer import Context, Outcome
from marktidy.document import Document, Edit
from marktidy.document.editing import edits_to
from marktidy.document.lines import common_ends
from marktidy.document.source_map import source_map, span_of
from marktidy.errors import MarktidyError
from marktidy.headings.headings import Heading, headings
from marktidy.headings.titles import label_text
from marktidy.links.addresses import Address
from marktidy.links.anchor_change import AnchorChange
from marktidy.links.including import links_into
from marktidy.links.index import Entry, complete_index, page_edits
from marktidy.links.mentions import Link, WrittenLink, links
from marktidy.links.resolving import LinkResolver, PathResolver, flavor_of_link, targets_in
from marktidy.links.spelling import address_edits
from marktidy.links.targets import targets
from marktidy.toc.markers import tocs
from marktidy.toc.refresh import refresh_edits
from marktidy.workspace.changes import PageEdits, Unmended, unmended_summary
from marktidy.workspace.snapshot import Snapshot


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
    anchors = AnchorChange(document, draft, indexes)
    resolver, notes = LinkResolver(draft, snapshot), []
    elsewhere: list[PageEdits] = []
    unmended: list[Unmended] = []
    indirect: set[Address] = set()
    if resolver.snapshot and anchors.is_any:
        index, page = complete_index(resolver.snapshot), resolver.page
        reaching = list(links_into(index, resolver.snapshot, page))
        indirect = {link.address for each, _, own in reaching if each == page for link in own}
        elsewhere, unmended = _in_other_pages(resolver.snapshot, page, reaching, anchors)
        if not resolver.snapshot.project.is_walked and resolver.snapshot.has_subfolders:
            notes = ["links from other folders were not looked for, as the page is in no project"]
    own, left = _mended(resolver, _own_links(resolver, indirect), resolver.page, anchors)
    unmended = sorted({*unmended, *left})
    if unmended and resolver.snapshot:
        notes.insert(0, unmended_summary(resolver.snapshot, unmended))
    elif unmended:
        raise MarktidyError(f"the link in line {unmended[0].line + 1} {unmended[0].reason}")
    draft.apply([*own, *_label_edits(document, draft, indexes)])
    draft.apply(refresh_edits(draft, context.settings))
    edits, message = edits_to(document, draft), "; ".join(notes) or None
    return Relinked(Outcome(edits, message=message, elsewhere=elsewhere, unmended=unmended), draft)


def _in_other_pages(
    snapshot: Snapshot,
    page: str,
    reaching: list[tuple[str, Entry, list[WrittenLink]]],
    anchors: AnchorChange,
) -> tuple[list[PageEdits], list[Unmended]]:
    done, edited, unmended = {snapshot.real(page)}, [], []
    for other, entry, found in reaching:
        if snapshot.real(other) in done:
            continue
        edits, left = _mended(PathResolver(other, entry.flavor, snapshot), found, page, anchors)
        unmended += left
        if edits:
            done.add(snapshot.real(other))
            edited.append(page_edits(snapshot, other, entry, edits))
    return edited, unmended


def _own_links(resolver: LinkResolver, indirect: set[Address]) -> Iterator[WrittenLink]:
    """The page's links to itself, and those `indirect` ones to a page that includes it."""
    real = resolver.snapshot.real if resolver.snapshot else str
    for link in links(resolver.document):
        if link.address.fragment:
            route = resolver.route(link.address, link.inline.kind)
            is_own = route.kind in ("file", "folder") and real(route.page) == real(resolver.page)
            if is_own or link.address in indirect:
                yield link.written


def _mended(
    resolver: PathResolver, reaching: Iterable[WrittenLink], changed: str, anchors: AnchorChange
) -> tuple[list[Edit], list[Unmended]]:
    """The edits to one page's links to the headings of `changed`, and the links that none saves."""
    edits, unmended = [], []
    for link in reaching:
        if not link.address.fragment:
            continue
        flavor = flavor_of_link(link.address, resolver.flavor)
        new, fault = anchors.new_fragment(link.address.fragment, flavor)
        if new and isinstance(snapshot := resolver.files, Snapshot):
            shown = resolver.route(link.address, link.kind).page
            is_included = shown and snapshot.real(shown) != snapshot.real(changed)
            if is_included and targets_in(snapshot, shown, flavor).find(new):
                fault = f"may lead to the including page's own #{new}"
        if new:
            edits += address_edits(link, fragment=new)
        if fault:
            unmended.append(Unmended(resolver.page, link.span.start.line, fault))
    return edits, unmended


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
            yield Edit(span, _reworded(_label(link), old, new))


def _reworded(label: str, old: Heading, new: Heading) -> str:
    """The label with the new heading's words. Emphasis on words that stay is the writer's."""
    before, words, after = label.partition(old.title.label)
    if words:
        return before + new.title.label + after
    # A new number changes only the start.
    _, same = common_ends(old.title.label, new.title.label)
    old_start, new_start = (each.title.label[: len(each.title.label) - same] for each in (old, new))
    renumbered = new_start + label.removeprefix(old_start)
    return renumbered if label_text(renumbered) == new.text else new.title.label


def _label(link: Link) -> str:
    return source_map(link.block).text[link.inline.start + 1 : link.inline.text_end]
