"""The usual ways in which a generator finds what a mention names: as a file, or as a URL."""

import posixpath
from collections.abc import Collection, Iterator
from typing import NamedTuple

from marktidy.flavors.mentions.table import Rule
from marktidy.flavors.routing.routes import (
    ELSEWHERE,
    IN_A_PART,
    Files,
    Route,
    Routes,
    is_within,
    joined,
    relative,
    route_to,
    unknown,
)

# As a folder to start from: that of the file in which the mention stands.
BESIDE = "."
NO_SITE = "the site's configuration was not found"
_NO_START = unknown("the folder that it counts from is not known")
_BARE_SPACE = "makes no link of an address with a bare space"
_MODULES = (".js", ".jsx", ".ts", ".tsx", ".mjs", ".mts", ".cjs", ".json", ".vue", ".mdx", ".md")


class FileRule(NamedTuple):
    """A path to a file, whether or not the site publishes that."""

    # The folders that a path counts from, in the generator's order.
    starts: tuple[str, ...] = (BESIDE,)
    # Those for a path that starts with `./` or `../`, if they are others.
    dotted: tuple[str, ...] = ()
    # Each prefix, such as `@site/`, with the folder that it stands for.
    aliases: tuple[tuple[str, str], ...] = ()
    # Whether it is a script's import, which may leave out an extension, and is else a package's.
    is_module: bool = False
    # Why a file that is not found may be there all the same.
    doubt: str = ""
    # The site, if in a part of a page the path counts from the page that includes it.
    joins_parts: Routes | None = None

    def resolve(self, page: str, path: str, kind: str, files: Files) -> Route:
        places = list(self.places(page, path))
        if not places:
            return ELSEWHERE if self.is_module else _NO_START
        for place in places:
            for each in self._guesses(place):
                if files.kind(each) == "file":
                    return route_to(each, files)
        routes = [route_to(place, files) for place in places]
        if found := next((each for each in routes if each.kind != "missing"), None):
            return found
        if kind.endswith(":shown"):
            return ELSEWHERE
        if self.joins_parts and not self.joins_parts.publishes(page, files):
            return IN_A_PART
        doubt = "it is a pattern" if "*" in path else self.doubt
        return unknown(doubt, places[0]) if doubt else routes[0]

    def spellings(self, page: str, target: str, kind: str, files: Files) -> dict[str, str]:
        forms = {}
        for start in self.starts:
            path = relative(target, _folder(start, page))
            if not self.is_module and (start == BESIDE or not path.startswith("../")):
                forms[f"from {start}"] = path
        for start in self.dotted or self.starts:
            path = relative(target, _folder(start, page))
            if start == BESIDE or not path.startswith("../"):
                forms[f"dotted from {start}"] = path if path.startswith("../") else f"./{path}"
        for prefix, folder in self.aliases:
            if is_within(target, folder):
                forms[f"alias {prefix}"] = prefix + relative(target, folder)
        for name, path in list(forms.items()) if self.is_module else ():
            stem, extension = posixpath.splitext(path)
            if extension in _MODULES and extension not in (".md", ".mdx", ".vue"):
                forms[f"{name} bare"] = stem
                forms[f"{name} folder"] = stem.removesuffix("/index")
                forms[f"{name} built"] = stem + extension.replace("t", "j")
        return forms

    def places(self, page: str, path: str) -> Iterator[str]:
        """Where the path may lead, in the generator's order."""
        for prefix, folder in self.aliases:
            if path.startswith(prefix):
                yield joined(folder, path[len(prefix) :])
                return
        is_dotted = path.split("/")[0] in (".", "..")
        if is_dotted or not (self.is_module or path.startswith("/")):
            starts = (is_dotted and self.dotted) or self.starts
            yield from (joined(_folder(start, page), path) for start in starts)

    def _guesses(self, place: str) -> Iterator[str]:
        yield place
        if self.is_module:
            yield from (place + name + end for name in ("", "/index") for end in _MODULES)
            # TypeScript is imported by the name that it is built to.
            stem, extension = posixpath.splitext(place)
            if extension in _MODULES:
                yield stem + extension.replace("j", "t")


class UrlRule(NamedTuple):
    """A URL from the root of the site, to which the theme adds the base.

    The kind's word, if it has one, is text that the theme puts before it as well.
    """

    site: Routes
    # The kind of link that the site resolves it as, and what such a link needs before the URL.
    kind: str = "link"
    base: str = "/"
    # Why a URL that reaches nothing may work all the same.
    doubt: str = ""

    def resolve(self, page: str, path: str, kind: str, files: Files) -> Route:
        url = self._prefix(kind) + path.removeprefix("/")
        route = self.site.resolve(self._home, url, self.kind, files)
        is_dead = route.kind == "missing" or (route.kind == "file" and route.reason)
        return unknown(self.doubt) if is_dead and self.doubt else route

    def spellings(self, page: str, target: str, kind: str, files: Files) -> dict[str, str]:
        prefix = self._prefix(kind)
        forms = self.site.spellings(self._home, target, self.kind, files)
        below = {
            name: url[len(prefix) :]
            for name, url in forms.items()
            if "rooted" in name and url.startswith(prefix)
        }
        rooted = {name: f"/{url}" for name, url in below.items() if prefix.endswith("/")}
        return rooted | {f"{name} loose": url for name, url in below.items() if url}

    @property
    def _home(self) -> str:
        return f"{self.site.folder}/index.md"

    def _prefix(self, kind: str) -> str:
        return self.base + kind.partition(":")[2].removeprefix("/")


class SpacedRule(NamedTuple):
    """`[text](a b.md)` where that is no link. It was meant as one only if the file is there."""

    site: Rule

    def resolve(self, page: str, path: str, kind: str, files: Files) -> Route:
        route = self.site.resolve(page, path, "link", files)
        return route._replace(reason=_BARE_SPACE) if route.kind in ("file", "folder") else ELSEWHERE

    def spellings(self, page: str, target: str, kind: str, files: Files) -> dict[str, str]:
        return self.site.spellings(page, target, "link", files)


def without_language(folder: str, languages: Collection[str], page: str) -> str:
    """The path of a page below the folder, in which each language may have a folder of its own."""
    first, _, rest = relative(page, folder).partition("/")
    return rest if first in languages else relative(page, folder)


def _folder(start: str, page: str) -> str:
    return posixpath.dirname(page) if start == BESIDE else start
