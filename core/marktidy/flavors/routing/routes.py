"""The rule by which a site turns the path in a link into a file.

Paths of files are absolute, with forward slashes on every system. Paths in links are decoded.
"""

import posixpath
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Literal, NamedTuple, Protocol, TypeVar

Result = TypeVar("Result")
# "unknown" is all that cannot be judged: outside the project, unreadable, or made by a plugin.
FileKind = Literal["file", "folder", "missing", "unknown"]

# The names of the page that stands for its folder.
FOLDER_PAGES = ("readme", "index", "_index")
_IS_NOT_NORMAL = re.compile(r"/\.{0,2}(?:/|\Z)").search


class Remote(NamedTuple):
    """A place where the repository is published."""

    # Git's name for it, such as "origin".
    name: str
    host: str
    # As in `owner/name`.
    path: str
    # Empty where the checkout does not tell.
    default_branch: str


class Files(Protocol):
    """The project's files, as they are or as a move would leave them."""

    def kind(self, path: str) -> FileKind:
        """What is at the path. In the wrong letter case a name is missing, on every system."""

    def names_in(self, folder: str) -> Mapping[str, FileKind]: ...

    def under(self, folder: str) -> list[str]:
        """Every file below the folder, except those in folders that Git ignores."""

    def front_matter(self, page: str) -> Mapping[str, object]:
        """A page's front matter, or all the values of a JSON or YAML file."""

    def text(self, path: str) -> str:
        """A file's text as it is saved, or "" if it cannot be read."""

    def repository_of(self, page: str) -> str | None: ...

    def remotes_of(self, page: str) -> tuple[Remote, ...]:
        """The places where the page's repository is published."""

    def lacks_pages(self, folder: str) -> bool:
        """Whether a sparse checkout leaves out pages below the folder."""

    def once(self, compute: Callable[..., Result], *arguments: object) -> Result:
        """The result of `compute(*arguments, files)`, cached for as long as this view is in use."""

    def derived(self, compute: Callable[..., Result], *arguments: object) -> Result:
        """The result of `compute(files, *arguments)`, cached until a file that it read changes."""


class Route(NamedTuple):
    """Where a link leads."""

    kind: FileKind
    # The file that the link names, even if missing or outside the project. Empty if unknown.
    path: str = ""
    # The Markdown file whose anchors its fragment is among, if there is one.
    page: str = ""
    # Why a link is dead though the file that it names is there, or why it cannot be judged.
    reason: str = ""
    # For a full address, the name of the flavor that shows the page, in place of the site's.
    host: str = ""
    # How many other files the link fits as well, where the site just picks one of them.
    namesakes: int = 0


def unknown(reason: str, path: str = "") -> Route:
    """The route of a link that cannot be judged."""
    return Route("unknown", path, reason=reason)


UNKNOWN = Route("unknown")
IN_A_PART = unknown("it counts from the page that includes this one")
# A full address that is none of the project's, and so counts as any other link to the web.
ELSEWHERE = unknown("it leads to the web")


class Routes(Protocol):
    """A site's frozen link rule. `kind` is link, image, definition, href, src, wiki, embed, ref."""

    @property
    def folder(self) -> str:
        """Where the site's pages are. Empty for a rule that needs no such place."""

    def __hash__(self) -> int: ...

    def publishes(self, page: str, files: Files) -> bool:
        """Whether the file is a page of its own, and not a part that other pages include."""

    def resolve(self, page: str, path: str, kind: str, files: Files) -> Route:
        """Where a link on `page` leads. `path` is not empty."""

    def spellings(self, page: str, target: str, kind: str, files: Files) -> dict[str, str]:
        """Each way to name `target` on `page`, by the name of its form. The usual one is first.

        A move finds a link's form among these, and spells the new place in the same form.
        """


def is_markdown(path: str) -> bool:
    return path.lower().endswith((".md", ".markdown", ".mdx"))


def page_name(path: str) -> str:
    """A file's name without its extension. A folder's own page has the folder's name."""
    folder, name = posixpath.split(posixpath.splitext(path)[0])
    return posixpath.basename(folder) if name.lower() in FOLDER_PAGES else name


def joined(folder: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(folder, path.lstrip("/")))


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def relative(path: str, folder: str) -> str:
    """The path relative to the folder. Unlike `posixpath.relpath`, takes `C:/a` as absolute."""
    if path.startswith(folder + "/") and not _IS_NOT_NORMAL(path, len(folder)):
        return path[len(folder) + 1 :]
    return posixpath.relpath("/" + path, "/" + folder)


def dotted(path: str) -> str:
    """A relative path with `./` before it, unless it starts with dots already."""
    return path if path.split("/")[0] in (".", "..") else f"./{path}"


def route_to(path: str, files: Files) -> Route:
    """The route to a file as it stands."""
    kind = files.kind(path)
    return Route(kind, path, path if kind == "file" and is_markdown(path) else "")


def first_file(paths: Iterable[str], files: Files) -> Route:
    """The route to the first of the files that may exist, or else to the first as a missing one."""
    routes = [route_to(path, files) for path in paths]
    found = (each for kind in ("file", "unknown") for each in routes if each.kind == kind)
    return next(found, Route("missing", routes[0].path))


def route_in_repository(path: str, files: Files) -> Route:
    """The route to a file or a folder on GitHub, where a folder's page shows its README."""
    route = route_to(path, files)
    if route.kind == "folder":
        names = files.names_in(path)
        readme = next((name for name in sorted(names) if name.lower() == "readme.md"), None)
        if readme and names[readme] == "file":
            return route._replace(page=posixpath.join(path, readme))
    return route


def files_by_name(
    files: Files, folder: str, key: Callable[[str], str] = str
) -> dict[str, list[str]]:
    """The files below the folder, by the `key` of their names. Ask for it through `derived`."""
    found: dict[str, list[str]] = {}
    for path in files.under(folder):
        found.setdefault(key(posixpath.basename(path)), []).append(path)
    return found


class RepositoryRoutes(NamedTuple):
    """The link rule outside sites: a path names a file, from the page or the repository's root."""

    folder: str = ""

    def publishes(self, page: str, files: Files) -> bool:
        return True

    def resolve(self, page: str, path: str, kind: str, files: Files) -> Route:
        start = files.repository_of(page) if path.startswith("/") else posixpath.dirname(page)
        return UNKNOWN if start is None else route_in_repository(joined(start, path), files)

    def spellings(self, page: str, target: str, kind: str, files: Files) -> dict[str, str]:
        path = relative(target, posixpath.dirname(page))
        forms = {"plain": path, "dotted": dotted(path)}
        if (root := files.repository_of(page)) and is_within(target, root):
            forms["rooted"] = "/" + relative(target, root).removesuffix(".")
        if files.kind(target) != "file":
            forms |= {f"{form}/": path.rstrip("/") + "/" for form, path in forms.items()}
        return forms
