"""The pictures and pages that a rendered page's addresses lead to."""

from base64 import b64encode
from collections.abc import Iterator
from itertools import starmap
from os.path import relpath
from pathlib import Path
from urllib.parse import quote, unquote

from marktidy.errors import MarktidyError
from marktidy.flavors import Flavor
from marktidy.html.addresses import is_relative
from marktidy.links.addresses import parse_address
from marktidy.links.resolving import PathResolver
from marktidy.render.options import MAX_EMBEDDED_BYTES
from marktidy.workspace.local_files import IMAGE_TYPES, LocalFiles, read_image, real_path
from marktidy.workspace.roots import project_root
from marktidy.workspace.snapshot import Snapshot, Workspace

_PAGE_SUFFIXES = (".md", ".markdown", ".mdx", ".mdown", ".mkd")


class LinkedFiles:
    """Finds a page's linked files by its site's rules, among those that `files` allows."""

    def __init__(
        self, files: LocalFiles | None, page: Path | None, flavor: Flavor, snapshot: Snapshot | None
    ) -> None:
        self.snapshot, self._files, self._page = snapshot, files, page
        self._resolver = PathResolver(page.as_posix() if page else "", flavor, snapshot)
        self._room = MAX_EMBEDDED_BYTES

    @classmethod
    def of_file(cls, file: str, flavor: Flavor) -> "LinkedFiles":
        page = real_path(Path(file))
        # The repository, and not the working folder, which may well be the user's whole home.
        files = LocalFiles(page.parent, project_root(page) or page.parent)
        return cls(files, page, flavor, Workspace().snapshot(page))

    def address_from(self, note: Path, address: str) -> str:
        """The address by which this page reaches what `address` names in an embedded note."""
        if not (self._files and self._page and is_relative(address)):
            return address
        path, mark, fragment = address.partition("#")
        files = self._files._replace(folder=note.parent)
        in_note = LinkedFiles(files, note, self._resolver.flavor, self.snapshot)
        found = (in_note.image(path) or in_note.file(path)) if path else note
        target = found or note.parent / unquote(path).lstrip("/")
        relative = Path(relpath(target, real_path(self._page.parent))).as_posix()
        # Without the dot, a vault would look for the name in other folders too.
        start = "" if relative.startswith("../") else "./"
        return f"{start}{quote(relative, errors='replace')}{mark}{fragment}"

    def embedded(self, address: str) -> str:
        """An image's content as a `data:` address, or else the address as it is."""
        if not (path := self.image(address)):
            return address
        if not (image := read_image(path, self._room)):
            raise MarktidyError(f"its images are over the limit of {MAX_EMBEDDED_BYTES:,} bytes")
        media_type, content = image
        self._room -= len(content)
        # The fragment may say which theme the image is for.
        fragment = "".join(address.partition("#")[1:])
        return f"data:{media_type};base64,{b64encode(content).decode()}{fragment}"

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
        """The files that an address may mean as each kind of link, since HTML tells no kind."""
        address, resolver = parse_address(written, in_markdown), self._resolver
        if not (self._files and address and address.path):
            return
        tries = [(address, in_markdown), (address, in_html)]
        if any(form.kind == "ref" for form in resolver.flavor.mentions.forms):
            tries.append((address, "ref"))
        if resolver.flavor.syntax.wiki_links:
            tries.append((address._replace(path=address.path.removesuffix(".md")), in_wiki))
        for route in starmap(resolver.route, tries):
            if route.kind in ("file", "folder") and (
                found := self._files.allowed(Path(route.page or route.path))
            ):
                yield found
        # An untitled page has no site, and one outside a project has no root.
        if found := self._files.named(address.path):
            yield found
