"""Since when a link has stood in its page, and what it named in that time."""

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property

from marktidy.flavors.routing.routes import is_markdown, joined
from marktidy.links.mentions import WrittenLink
from marktidy.links.resolving import LinkResolver, PathResolver
from marktidy.mending.lead import page_names
from marktidy.workspace.history.past import Past
from marktidy.workspace.history.timeline import NOW, age_of_change, files_at

# The kinds of link that may name a file in any folder by its name alone.
_FOUND_BY_NAME = ("wiki", "embed", "ref")
# A byte that makes an address part of a longer one.
_IN_ADDRESS = re.compile(rb"[\w./-]")


class LinkHistory:
    """One link's past. An age counts commits back from the working tree, whose age is `NOW`."""

    def __init__(self, past: Past, resolver: LinkResolver, link: WrittenLink) -> None:
        self.past, self.resolver, self.link = past, resolver, link
        self._named_from: dict[str, list[str]] = {}

    @cached_property
    def lifetime(self) -> list[tuple[int, str]]:
        """Some ages at which the link was as it is now, each with its page's path then.

        The youngest is first, and the last is that of the commit that wrote the link.
        """
        found = [(NOW, self.resolver.page)]
        for age, page in self.past.names(self.resolver.page, self.past.timeline.ages(growth=1)):
            if not self._stands_in(age, page):
                found.append(self._written_between(*found[-1], age))
                break
            found.append((age, page))
        return [(age, page) for age, page in dict.fromkeys(found) if age != NOW]

    @cached_property
    def origin(self) -> tuple[int, str] | None:
        """The last age and the page that had the link, if it was cut from there into its own."""
        age = self.lifetime[-1][0] if self.lifetime else NOW
        pages = [
            page
            for page in self.past.former_pages(age)
            if self._stands_in(age + 1, page) and not self._stands_in(age, page)
        ]
        return (age + 1, pages[0]) if len(pages) == 1 else None

    def files_named(self, age: int, page: str) -> Iterator[str]:
        """The files and folders of that age which the link may have named, from that page."""
        if page not in self._named_from:
            paths = filter(None, self._paths_from(page))
            named = (each for path in paths for each in self._stored_as(path))
            self._named_from[page] = list(dict.fromkeys(named))
        return (path for path in self._named_from[page] if self.past.exists(age, path))

    def files_named_anywhere(self, age: int) -> list[str]:
        """The files of that age that a link by name alone, as in a wiki, may have named."""
        if self.link.kind not in _FOUND_BY_NAME:
            return []
        name = "/" + self.link.address.path.lower()
        endings = (name, f"{name}.md")
        return [
            each for each in files_at(self.past.timeline, age) if each.lower().endswith(endings)
        ]

    def _written_between(self, young: int, page: str, old: int) -> tuple[int, str]:
        return age_of_change(lambda age: not self._stands_in(age, page), young, old), page

    def _paths_from(self, page: str) -> list[str]:
        address, kind, resolver = self.link.address, self.link.kind, self.resolver
        if page == resolver.page or address.is_full or address.path.startswith("/"):
            return [resolver.route(address, kind).path]
        then = PathResolver(page, resolver.flavor, resolver.snapshot).route(address, kind)
        return [then.path, joined(posixpath.dirname(page), address.path)]

    def _stored_as(self, path: str) -> list[str]:
        """The files that may have held the page. A URL does not say which."""
        is_url = self.resolver.flavor.routes.folder and not is_markdown(self.link.address.path)
        return [*page_names(path), path] if is_url and not self.link.address.is_full else [path]

    def _stands_in(self, age: int, page: str) -> bool:
        content = self.past.content(age, page) or b""
        address = re.escape(self.link.text.encode(errors="replace"))
        places = (found.span() for found in re.finditer(address, content))
        edges = (content[max(0, at - 1) : at] + content[end : end + 1] for at, end in places)
        return not all(map(_IN_ADDRESS.search, edges))
