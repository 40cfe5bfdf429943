"""A full address of a file on GitHub or GitLab, which names that file if the repository is ours.

Such a link leads to the host's view of the file, whichever site publishes the page that holds it.
"""

import re
from typing import NamedTuple

from marktidy.flavors.routing.routes import (
    ELSEWHERE,
    Files,
    Remote,
    Route,
    Routes,
    is_within,
    joined,
    relative,
    route_in_repository,
    route_to,
)
from marktidy.patterns import regex

_VIEWS = "blob|tree|raw|blame|edit"
# Text that every such address has. GitHub shows a repository's README under its bare name.
TRIGGERS = (
    regex(rf"/(?:{_VIEWS})/"),
    regex(r"//raw\.githubusercontent\.com/"),
    regex(r"github\.com/[\w.-]++/[\w.-]++(?:/wiki|/?(?:\?[\w=-]*+)?#)"),
)
_ADDRESS = regex(r"(?s)https?://(?:www\.)?(?P<host>[^/:]++)(?::\d++)?/(?P<rest>.*)")
# What follows the repository's name, up to the branch.
_VIEW = regex(rf"(?:/-)?/(?P<view>{_VIEWS})/(?:refs/heads/)?")
_RAW_HOST = "raw.githubusercontent.com"
_RAW_VIEW = regex(r"/(?P<view>)(?:refs/heads/)?")
# The folders in which GitHub looks for the README of a repository's own page, in that order.
_README_FOLDERS = (".github", ".", "docs")


class _Parts(NamedTuple):
    remote: Remote
    # The address up to the repository's name, and from there up to the file's path.
    repository: str
    view: str
    path: str
    # Whether the view shows a page as Markdown, and a folder at all.
    is_rendered: bool


class FullAddressRoutes(NamedTuple):
    """The link rule for one address. Another file's address starts as this one does."""

    address: str

    def resolve(self, page: str, path: str, kind: str, files: Files) -> Route:
        parts, top = _parts_of(path, files.remotes_of(page)), files.repository_of(page)
        if not (parts and top):
            return ELSEWHERE
        if parts.view == "/wiki/":
            return _wiki_routes(top).resolve(f"{top}/_Sidebar.md", parts.path, kind, files)
        if not parts.view:
            return _front_page(top, files)
        target = joined(top, parts.path)
        if not is_within(target, top):
            return ELSEWHERE
        if parts.is_rendered:
            return route_in_repository(target, files)
        # The address of a raw folder is no link, but a start for others.
        return route_to(target, files)._replace(page="")

    def spellings(self, page: str, target: str, kind: str, files: Files) -> dict[str, str]:
        parts, top = _parts_of(self.address, files.remotes_of(page)), files.repository_of(page)
        if not (parts and top and is_within(target, top)):
            return {}
        if parts.view == "/wiki/":
            names = _wiki_routes(top).spellings(f"{top}/_Sidebar.md", target, kind, files)
            return {form: f"{parts.repository}/wiki/{name}" for form, name in names.items()}
        view = parts.view or f"/blob/{parts.remote.default_branch or 'HEAD'}/"
        address = parts.repository + view + ("" if target == top else relative(target, top))
        if files.kind(target) == "file":
            return {"full": address}
        return {"full": address.rstrip("/"), "full/": address.rstrip("/") + "/"}


def may_name_a_file(address: str) -> bool:
    """Whether the address has the form of a file's in some repository."""
    return bool(_ADDRESS.match(address)) and any(each.search(address) for each in TRIGGERS)


def host_flavor_name(address: str) -> str:
    """The name of the flavor in which the address's host shows a page."""
    return "gitlab" if re.search(r"/-/|\A\w+://[^/]*gitlab", address) else "gfm"


def _parts_of(address: str, remotes: tuple[Remote, ...]) -> _Parts | None:
    """An address's parts, or None for another repository, another branch or what is no file."""
    found = _ADDRESS.fullmatch(address)
    if not found:
        return None
    for remote in remotes:
        is_raw = found["host"].lower() == _RAW_HOST
        name = remote.path.removesuffix(".wiki")
        is_same_host = remote.host == ("github.com" if is_raw else found["host"].lower())
        if not (is_same_host and f"{found['rest']}/".lower().startswith(f"{name.lower()}/")):
            continue
        end = found.start("rest") + len(name)
        repository, rest = address[:end], address[end:]
        if name != remote.path:
            if f"{rest}/".startswith("/wiki/"):
                return _Parts(remote, repository, "/wiki/", rest[len("/wiki/") :] or "Home", True)
        elif rest in ("", "/") and not is_raw:
            return _Parts(remote, repository, "", "", True)
        elif view := (_RAW_VIEW if is_raw else _VIEW).match(rest):
            for branch in filter(None, (remote.default_branch, "HEAD")):
                if f"{rest}/".startswith(start := f"{view[0]}{branch}/"):
                    is_rendered = view["view"] in ("blob", "tree")
                    return _Parts(remote, repository, start, rest[len(start) :], is_rendered)
    return None


def _front_page(top: str, files: Files) -> Route:
    routes = (route_in_repository(joined(top, folder), files) for folder in _README_FOLDERS)
    return Route("folder", top, next((route.page for route in routes if route.page), ""))


def _wiki_routes(top: str) -> Routes:
    from marktidy.flavors.publishers.github_wiki import WikiRoutes

    return WikiRoutes(top)
