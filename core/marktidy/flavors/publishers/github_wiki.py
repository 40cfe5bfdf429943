"""A wiki on GitHub, where a link names a page by its file's name alone, in whatever folder."""

import posixpath
import re
import unicodedata
from typing import NamedTuple

from marktidy.flavors.configuration import Configuration
from marktidy.flavors.flavor import Flavor, Syntax
from marktidy.flavors.publishers import github, unmodelled
from marktidy.flavors.routing.routes import (
    ELSEWHERE,
    UNKNOWN,
    Files,
    RepositoryRoutes,
    Route,
    is_within,
    joined,
    relative,
    route_to,
    unknown,
)
from marktidy.flavors.routing.site_routes import is_file_name
from marktidy.patterns import regex

_PAGE_EXTENSION = regex(
    r"(?i)\.(?:md|markdown|mediawiki|wiki|rst|rest|asciidoc|adoc|textile|org|creole|rdoc|pod)\Z"
)
# The wiki's own address, from the host's root or from one of its pages.
_WIKI_START = regex(r"(?:/(?P<repository>[^/]+/[^/]+)/|/|\.\./|(?:\./)?)wiki(?:/|\Z)")
# What GitHub answers itself, and Gollum's own tags.
_NO_PAGE = regex(r"_(?:pages|history|new|TOC_)\Z|.*/_\w+|include:")
_PARTS = ("_Sidebar", "_Footer")


class WikiRoutes(NamedTuple):
    # The wiki's folder. If it is empty, the repository is taken for the wiki.
    folder: str = ""

    def publishes(self, page: str, files: Files) -> bool:
        return _name_of(page) not in _PARTS

    def resolve(self, page: str, path: str, kind: str, files: Files) -> Route:
        top = self.folder or files.repository_of(page)
        if re.match(r"\w+://|mailto:", path):
            return ELSEWHERE
        if not top or files.kind(top) != "folder":
            return UNKNOWN
        name = _within_wiki(path, page, top, files)
        if name is None or _NO_PAGE.match(name):
            return unknown("it leads to a page of GitHub's own")
        # A page is served at the wiki's top, but an editor looks for its pictures beside it.
        named = [route_to(joined(start, name), files) for start in (top, posixpath.dirname(page))]
        if file := next((each for each in named if each.kind in ("file", "unknown")), None):
            return file
        pages = files.derived(_pages_by_name, top).get(_key(posixpath.basename(name)), [])
        if pages and kind not in ("image", "src"):
            route = route_to(pages[0], files)
            return route if len(pages) == 1 else route._replace(page="")
        if is_file_name(name) and re.search(r"\.[a-z0-9]{2,4}\Z", name):
            return Route("missing", named[0].path)
        return Route("missing", named[0].path.replace(" ", "-") + ".md")

    def spellings(self, page: str, target: str, kind: str, files: Files) -> dict[str, str]:
        top = self.folder or files.repository_of(page) or posixpath.dirname(page)
        if not is_within(target, top):
            return {}
        names = {"file": relative(target, top)}
        if _PAGE_EXTENSION.search(target):
            name = _name_of(target)
            hyphens, spaces = {"name": name.replace(" ", "-")}, {"title": name.replace("-", " ")}
            names = (spaces | hyphens if kind == "wiki" else hyphens | spaces) | names
        from_host = (f"/{each}/wiki/" for each in _repositories(page, files))
        starts = ["", "./", "wiki/", "../wiki/", "/wiki/", *from_host]
        forms = {start + form: start + name for start in starts for form, name in names.items()}
        beside = RepositoryRoutes().spellings(page, target, kind, files)
        return forms | {"beside": beside["plain"], "rooted": "/" + names["file"]}


def _within_wiki(path: str, page: str, top: str, files: Files) -> str | None:
    """The path from the wiki's top, or None where it leads out of the wiki."""
    if start := _WIKI_START.match(path):
        own = [each.lower() for each in _repositories(page, files)]
        is_own = not start["repository"] or start["repository"].lower() in own
        return (path[start.end() :].rstrip("/") or "Home") if is_own else None
    name = posixpath.normpath(path)
    # Gollum takes a picture's path from the wiki's top, and a page in a folder may climb to one.
    if name.startswith(("/", "..")):
        there = route_to(joined(top if path[0] == "/" else posixpath.dirname(page), path), files)
        is_lost = there.kind == "missing" and path[0] == "." and is_file_name(path)
        is_inside = (there.kind == "file" or is_lost) and is_within(there.path, top)
        return relative(there.path, top) if is_inside else None
    return "Home" if name == "." else name


def _repositories(page: str, files: Files) -> list[str]:
    return [remote.path.removesuffix(".wiki") for remote in files.remotes_of(page)]


def _pages_by_name(files: Files, top: str) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for file in filter(_PAGE_EXTENSION.search, files.under(top)):
        found.setdefault(_key(_name_of(file)), []).append(file)
    return found


def _name_of(page: str) -> str:
    return _PAGE_EXTENSION.sub("", posixpath.basename(page))


def _key(name: str) -> str:
    """A name to compare. GitHub stores a space as a hyphen, and a hyphen as a look-alike."""
    return re.sub("[ \u2010]", "-", unicodedata.normalize("NFC", name)).casefold()


FLAVOR = Flavor(
    "github-wiki",
    "GitHub's wiki",
    github.FLAVOR.anchors._replace(
        generated="wiki-.*", compared_as=lambda name: name.lower().replace(" ", "-")
    ),
    Syntax(wiki_links=True, wiki_text_first=True),
    routes=WikiRoutes(),
)


def site(configuration: Configuration) -> dict[str, Flavor]:
    names, remote = configuration.names_in("."), configuration.text(".git/config")
    # A wiki's own repository is `NAME.wiki`. A copy of it is often `NAME-wiki`.
    address = re.search(r"(?im)^\s*url\s*=\s*(\S+?(?P<mark>[./-])wiki)(?:\.git)?/?\s*$", remote)
    has_home = "Home.md" in names
    is_clone = bool(address and address["mark"] == ".")
    if is_clone and address and "github" not in address[1].rpartition("/")[0].lower():
        return unmodelled.flavors_for("This wiki", configuration.folder)
    has_parts = any(f"{part}.md" in names for part in _PARTS)
    is_named = address or configuration.folder.lower().endswith(".wiki")
    if is_clone or (has_home and (has_parts or is_named)):
        # A copy with no sidebar may be served by another program, which reads `{#id}`.
        anchors = FLAVOR.anchors._replace(explicit_ids=not (is_clone or has_parts))
        routes = WikiRoutes(configuration.folder)
        return {configuration.folder: FLAVOR._replace(anchors=anchors, routes=routes)}
    return {}
