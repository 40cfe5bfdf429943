"""What a link's fragment must become when a page's headings are renamed or change places."""

from collections.abc import Iterator, Sequence

from marktidy.document import Document
from marktidy.errors import MarktidyError
from marktidy.flavors import Flavor, for_page
from marktidy.headings.headings import Heading, headings
from marktidy.links.spelling import Respelling
from marktidy.links.targets import targets


class AnchorChange:
    """A page before and after. `indexes` has each old heading's index in the new page."""

    def __init__(self, before: Document, after: Document, indexes: Sequence[int]) -> None:
        self._before, self._after, self._indexes = before, after, indexes
        self._in_flavor: dict[Flavor, tuple[Document, Document]] = {}

    @property
    def is_any(self) -> bool:
        """Whether an anchor changes in any flavor, since each link is judged by its own page's."""
        after = headings(self._after)
        return any(
            old.index != index or old.written.source != after[index].written.source
            for old, index in zip(headings(self._before), self._indexes, strict=True)
        )

    def new_fragment(self, fragment: str, flavor: Flavor) -> Respelling:
        """A fragment that is proved to lead to the heading that this one led to."""
        old_page, new_page = self._pages(flavor)
        heading, after = self._heading_after(fragment, old_page, new_page), targets(new_page)
        if heading is None or ((now := after.find(fragment)) and now.heading == heading.index):
            return Respelling()
        if not heading.anchor:
            raise MarktidyError(
                "that name makes no anchor, so the links to the heading would break"
            )
        for name in self._spellings(fragment, heading, old_page, new_page):
            if (found := after.find(name)) and found.heading == heading.index:
                return Respelling(name)
        fault = f"leads to an earlier #{heading.anchor}, from which no link can tell its own"
        return Respelling(None if heading.anchor == fragment else heading.anchor, fault)

    def _pages(self, flavor: Flavor) -> tuple[Document, Document]:
        if flavor not in self._in_flavor:
            path = self._before.path
            own = for_page(flavor, path.name) if path else flavor
            self._in_flavor[flavor] = self._before.in_flavor(own), self._after.in_flavor(own)
        return self._in_flavor[flavor]

    def _heading_after(self, name: str, old_page: Document, new_page: Document) -> Heading | None:
        own = heading_reached(name, old_page, self._before)
        return own and heading_as_read(self._indexes[own.index], new_page, self._after)

    def _spellings(
        self, fragment: str, heading: Heading, old_page: Document, new_page: Document
    ) -> Iterator[str]:
        """The ways to name the heading, first the one in the form of the old fragment."""
        rule, name = new_page.flavor.anchors, heading.anchor or ""
        if rule.has_paths and "#" in fragment:
            steps = fragment.split("#")
            paths = ("#".join(steps[: count + 1]) for count in range(len(steps)))
            along = (self._heading_after(path, old_page, new_page) for path in paths)
            yield "#".join((each and each.anchor) or "" for each in along)
        old = targets(old_page).find(fragment)
        if old and fragment.startswith(rule.prefix) and fragment != old.anchor:
            yield rule.prefix + name
        yield name
        # Where namesakes get no numbers, the headings above one tell it from the others.
        level = heading.level
        for above in reversed(list(headings(new_page))[: heading.index] if rule.has_paths else []):
            if above.level < level and above.anchor:
                level, name = above.level, f"{above.anchor}#{name}"
                yield name


def heading_reached(fragment: str, page: Document, document: Document) -> Heading | None:
    """The document's heading that a fragment leads to in `page`, its text in some flavor."""
    target = targets(page).find(fragment)
    if target is None or target.heading is None:
        return None
    # Another flavor may see other headings, so they are told by their lines.
    return headings(document).at(target.span.start.line)


def heading_as_read(index: int, page: Document, document: Document) -> Heading | None:
    """One of the document's headings as it is in `page`, its text in some flavor."""
    return headings(page).at(headings(document)[index].lines.start)
