"""The pictures and pages that a rendered page's addresses lead to."""

from collections.abc import Iterator
from itertools import starmap
from pathlib import Path

from marktidy.flavors import Flavor
from marktidy.links.addresses import parse_address
from marktidy.links.resolving import Origin
from marktidy.workspace.local_files import IMAGE_TYPES, LocalFiles
from marktidy.workspace.look import Look

_PAGE_SUFFIXES = (".md", ".markdown", ".mdx", ".mdown", ".mkd")


class Reach:
    """The site's rule finds a file, and `files` says whether it may be shown."""

    def __init__(
        self, files: LocalFiles | None, page: Path | None, flavor: Flavor, look: Look | None
    ) -> None:
        self.look, self._files = look, files
        self._origin = Origin(page.as_posix() if page else "", flavor, look)

    def image(self, address: str) -> Path | None:
        found = self._candidates(address, "image", "src", "embed")
        return next((path for path in found if path.suffix.lower() in IMAGE_TYPES), None)

    def page(self, address: str) -> Path | None:
        found = self._candidates(address, "link", "href", "wiki")
        return next((path for path in found if path.suffix.lower() in _PAGE_SUFFIXES), None)

    def file(self, address: str) -> Path | None:
        return next(self._candidates(address, "link", "href", "wiki"), None)

    def _candidates(
        self, written: str, in_markdown: str, in_html: str, in_wiki: str
    ) -> Iterator[Path]:
        """HTML does not tell in which kind of link an address was written, so each is tried."""
        address, origin = parse_address(written, in_markdown), self._origin
        if not (self._files and address and address.path):
            return
        tries = [(address, in_markdown), (address, in_html)]
        if origin.flavor.syntax.page_reference:
            tries.append((address, "ref"))
        if origin.flavor.syntax.wiki_links:
            tries.append((address._replace(path=address.path.removesuffix(".md")), in_wiki))
        for route in starmap(origin.route, tries):
            if route.kind in ("file", "folder") and (
                found := self._files.allowed(Path(route.page or route.path))
            ):
                yield found
        # An untitled page has no site, and one outside a project has no root.
        if found := self._files.named(address.path):
            yield found
