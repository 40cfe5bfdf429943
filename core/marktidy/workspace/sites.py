"""Finds the site that a page belongs to, by its generator's configuration above or beside it.

This runs before every save. While nothing changes, it costs one `stat` for each folder above the
page, and one for each file of the site's configuration.
"""

import os
import posixpath
import re
from collections.abc import Iterator
from functools import lru_cache
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from marktidy.flavors import LAST_RESORTS, SITE_MARKS, WIKI, Flavor, for_mdx_file, read_site
from marktidy.flavors.routing.routes import is_markdown, is_within
from marktidy.patterns import regex
from marktidy.workspace.names import folder_path, system_path
from marktidy.workspace.roots import is_home, project_root
from marktidy.workspace.stamps import Stamp, stamp_of, until_changed

_MAX_CONFIGURATION_BYTES = 2_000_000
# The folders that may hold the configuration for pages beside them, as `website/` for `docs/`,
# or `en/` for its translations.
_SITE_FOLDER = regex(
    r"(?i).*(?:site|docs?|docusaurus|book|hugo|vitepress)|www|web|documentation|en|\.?config"
)
_MAX_SITE_FOLDERS = 8
_ANY_MARK = regex("|".join(SITE_MARKS.values()))


class _Folder(NamedTuple):
    # The module that reads each mark, and the mark's path.
    marks: list[tuple[str, str]]
    site_folders: list[str]
    # Where a repository of several packages keeps its site, as in `packages/website`.
    folders_of_packages: list[str]
    is_repository: bool


class _Site(NamedTuple):
    # Each file's text and each folder's names as they were read, with the stamp from before.
    sources: dict[tuple[str, bool], tuple[Stamp, object]]
    # By the folder of pages, the innermost first.
    flavors: dict[str, Flavor]


_sites: dict[tuple[str, str], _Site] = {}


def site_flavor(page: Path) -> Flavor | None:
    """The flavor of the page's site. The same object until the configuration changes."""
    path = page.as_posix()
    around = _flavors_around(path.rpartition("/")[0] or "/")
    flavor = next((each for each in around if _is_taken(path, each)), None)
    return for_mdx_file(flavor) if page.name.lower().endswith(".mdx") else flavor


def sites_around(file: Path) -> Iterator[Flavor]:
    """The flavors of all sites whose configuration the file may be a part of."""
    for module, mark in _marks_around(folder_path(file.parent)):
        yield from _site(module, mark).flavors.values()


def has_several_flavors(folder: Path) -> bool:
    """Whether pages of one kind in the folder may differ in their flavors."""
    first = next(_flavors_around(folder_path(folder)), None)
    return bool(first and first.takes)


def configuration_text(path: str) -> str:
    """The file's text, or "" if it cannot be read or is too large for a configuration."""
    try:
        if not os.path.isfile(path) or os.path.getsize(path) > _MAX_CONFIGURATION_BYTES:
            return ""
        return Path(path).read_text(encoding="utf-8-sig", errors="replace")
    except (OSError, ValueError):
        return ""


def names_in(folder: str) -> list[str]:
    """The folder's names in order, or none if it cannot be read."""
    try:
        return sorted(os.listdir(system_path(folder)))
    except (OSError, ValueError):
        return []


def _is_taken(page: str, flavor: Flavor) -> bool:
    """A page that is not saved yet is taken to be written for the site around it."""
    if flavor.takes is None or not os.path.exists(page):
        return True
    return flavor.takes(page, configuration_text(page))


def _flavors_around(folder: str) -> Iterator[Flavor]:
    """The flavors of the sites that hold the folder. The first wins."""
    others: list[tuple[int, Flavor]] = []
    for module, mark in _marks_around(folder):
        flavors = _site(module, mark).flavors
        if flavor := next((flavors[pages] for pages in flavors if is_within(folder, pages)), None):
            if module in LAST_RESORTS:
                others.append((LAST_RESORTS[module], flavor))
            else:
                yield flavor
    yield from (flavor for _, flavor in sorted(others, key=itemgetter(0)))


def _marks_around(folder: str) -> Iterator[tuple[str, str]]:
    for above in _folders_above(folder):
        listed = _folder(above)
        yield from listed.marks
        # A README at the top is spared reading the sites below it.
        for beside in () if listed.is_repository and above == folder else _site_folders(listed):
            if not is_within(folder, beside):
                yield from _folder(beside).marks
        if listed.is_repository:
            return


def _site_folders(listed: _Folder) -> Iterator[str]:
    yield from listed.site_folders
    for packages in listed.folders_of_packages:
        yield from _folder(packages).site_folders


@lru_cache(maxsize=256)
def _folders_above(folder: str) -> list[str]:
    """The folder and those above it, up to the home folder."""
    innermost = Path(system_path(folder))
    if is_home(innermost):
        return [folder_path(innermost)] if innermost == Path.home() else []
    parent = innermost.parent
    above = [] if parent == innermost else _folders_above(folder_path(parent))
    return [folder_path(innermost), *above]


@until_changed
def _folder(path: str) -> _Folder:
    names = names_in(path)
    # `mkdocs.yml` comes before `mkdocs.NAME.yml`.
    found = sorted(filter(_ANY_MARK.fullmatch, names), key=lambda name: name.count("."))
    marks = [
        (module, posixpath.join(path, name))
        for module, pattern in (SITE_MARKS.items() if found else ())
        for name in filter(re.compile(pattern).fullmatch, found)
    ]
    if ".git" in names and ".wiki" in configuration_text(posixpath.join(path, ".git/config")):
        marks.append((WIKI, posixpath.join(path, ".git")))
    beside = list(filter(_SITE_FOLDER.fullmatch, names))[:_MAX_SITE_FOLDERS]
    folders = [
        posixpath.join(path, name) for name in beside if not is_home(Path(system_path(path)))
    ]
    of_packages = [
        posixpath.join(path, name)
        for name in ("packages", "apps")
        if name in names and "package.json" in names
    ]
    return _Folder(marks, folders, of_packages, ".git" in names)


def _site(module: str, mark: str) -> _Site:
    kept = _sites.get((module, mark))
    if kept is None or not _is_current(kept):
        kept = _sites[module, mark] = _read(module, mark)
    return kept


def _is_current(site: _Site) -> bool:
    for (path, is_folder), (stamp, content) in site.sources.items():
        now = stamp_of(path)
        if now is None or now != stamp:
            if (names_in(path) if is_folder else configuration_text(path)) != content:
                return False
            site.sources[path, is_folder] = now, content
    return True


def _read(module: str, mark: str) -> _Site:
    from marktidy.flavors.configuration import Configuration

    sources: dict[tuple[str, bool], tuple[Stamp, object]] = {}

    # Outside a repository, the folder above stands for the project, as it does above `website/`.
    top = os.path.realpath(project_root(Path(mark)) or Path(mark).parent.parent)

    def is_inside(path: str) -> bool:
        return "\0" not in path and Path(os.path.realpath(system_path(path))).is_relative_to(top)

    def read(path: str) -> str:
        if not is_inside(path):
            return ""
        stamp, text = stamp_of(path), configuration_text(path)
        sources[path, False] = stamp, text
        return text

    def list_names(path: str) -> list[str]:
        if not is_inside(path):
            return []
        stamp, names = stamp_of(path), names_in(path)
        sources[path, True] = stamp, names
        return names

    found = read_site(module, Configuration(mark, read, list_names))
    files = tuple(
        path
        for (path, is_folder), (_, content) in sources.items()
        if content and not (is_folder or is_markdown(path))
    )
    innermost_first = sorted(found, key=len, reverse=True)
    return _Site(
        sources, {each: found[each]._replace(configuration=files) for each in innermost_first}
    )
