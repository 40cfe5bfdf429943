"""The files that a half-typed address may mean, the likeliest first, and a live path to each."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from marktidy.errors import MarktidyError
from marktidy.flavors.mentions.rules import FileRule
from marktidy.flavors.routing.routes import is_markdown, joined
from marktidy.flavors.routing.site_routes import SiteRoutes
from marktidy.links.addresses import WIKI_KINDS, Address
from marktidy.links.catalog import cards_of
from marktidy.links.resolving import LinkResolver
from marktidy.patterns import regex
from marktidy.workspace.snapshot import Snapshot

_PICTURE = regex(r"(?i)\.(?:png|jpe?g|gif|svg|webp|avif|bmp|ico|mp4|mov|webm)\Z")
_PICTURE_KINDS = ("image", "figure", "picture")
_WORD = regex(r"[^\W_]+")
# As in `setup.zh-cn.md`.
_LANGUAGE = regex(r"\.([a-z]{2}(?:[-_][A-Za-z]+)?)\.\w+\Z")


class Match(NamedTuple):
    file: str
    # Whether it is in the folder that was typed.
    is_beside: bool
    # The typed words that the file does not account for. Its URL must.
    missing: tuple[str, ...] = ()


def matches(resolver: LinkResolver, snapshot: Snapshot, typed: str, kind: str) -> Iterator[Match]:
    """The entries of the folder typed, and then the files with each word in their path or title."""
    beside = [] if kind in WIKI_KINDS else list(_in_folder(resolver, snapshot, typed, kind))
    beside.sort(key=lambda file: _is_in_other_language(file, resolver.page))
    yield from (Match(file, is_beside=True) for file in beside)
    try:
        files = _files_in_reach(resolver, snapshot, kind)
    except MarktidyError:
        # The page is in no project, or in one too large to search.
        return
    cards, start = cards_of(snapshot), len(snapshot.project.root.rstrip("/"))
    texts = {
        file: f"{file[start:].lower()} {cards[file].words if file in cards else ''}"
        for file in files
        if _fits(file, kind) and "/." not in file[start:]
    }
    words = _WORD.findall(typed.lower())
    missing = []
    for word in words:
        narrowed = {file: text for file, text in texts.items() if word in text}
        if narrowed or not typed.startswith("/"):
            texts = narrowed
        else:
            # A URL has parts that no file has, such as the site's base.
            missing.append(word)
    last_word, folder = words[-1] if words else "", posixpath.dirname(resolver.page) + "/"

    def rank(file: str) -> tuple[object, ...]:
        name = posixpath.basename(file).lower()
        is_named = last_word in name or (file in cards and last_word in cards[file].words)
        shared_folder = posixpath.commonprefix([folder, file]).rpartition("/")[0]
        return (
            not is_markdown(file),
            _is_in_other_language(file, resolver.page),
            not is_named,
            -len(shared_folder),
            not name.startswith(last_word),
            file,
        )

    for file in sorted(texts.keys() - beside, key=rank):
        yield Match(file, is_beside=False, missing=tuple(missing))


def path_for(
    resolver: LinkResolver, snapshot: Snapshot, match: Match, typed: str, kind: str
) -> str | None:
    """A path to the file that a check accepts, in the form most like the one begun."""
    rule, folder = resolver.routes_for(Address(typed, None), kind), typed[: typed.rfind("/") + 1]
    if is_folder := snapshot.kind(match.file) == "folder":
        paths = [f"{folder}{posixpath.basename(match.file)}/"]
    else:
        forms = rule.spellings(resolver.page, match.file, kind, snapshot)
        is_rooted = typed.startswith("/")
        # After a slash, a site's writers mean a URL.
        names = sorted(forms, key=lambda name: is_rooted and not name.startswith("url"))
        paths = [forms[name] for name in names]
        if match.is_beside and folder:
            paths += [folder + path.rstrip("/").rpartition("/")[2] for path in paths]
        if is_rooted or typed.startswith("."):
            paths = [path for path in paths if path.startswith("/") == is_rooted]
        if typed.startswith("../"):
            paths = [path for path in paths if path.startswith("../")]
        paths.sort(key=lambda path: not path.startswith(folder))
    for path in dict.fromkeys(paths):
        if not (path and all(word in path.lower() for word in match.missing)):
            continue
        route = resolver.route(Address(path, None), kind)
        if route.kind == "folder":
            is_live = kind not in ("src", *_PICTURE_KINDS)
        else:
            # On a site, a folder's address may lead to its page, which is no picture.
            is_live = route.kind == "file" and _fits(route.path, kind)
        if is_live and not route.reason and (is_folder or match.file in (route.path, route.page)):
            return path
    return None


def _in_folder(resolver: LinkResolver, snapshot: Snapshot, typed: str, kind: str) -> Iterator[str]:
    folder, slash, begun = typed.rpartition("/")
    rule = resolver.flavor.mentions.rule_for(kind)
    if isinstance(rule, FileRule):
        folders = list(rule.places(resolver.page, folder + slash))
    elif typed.startswith("/"):
        top = resolver.flavor.routes.folder or snapshot.repository_of(resolver.page)
        folders = [joined(top, folder)] if top else []
    else:
        folders = [joined(posixpath.dirname(resolver.page), folder)]
    letters = map(re.escape, begun.lower())
    in_order = re.compile("".join(f"[^{letter}]*+{letter}" for letter in letters))
    for each in folders:
        listed = snapshot.names_in(each)
        names = [name for name in listed if in_order.match(name.lower())]
        for name in sorted(names, key=lambda name: (not name.startswith(begun), name.lower())):
            is_hidden = name == "node_modules" or (name[0] == "." and not begun.startswith("."))
            if not is_hidden and (listed[name] == "folder" or _fits(name, kind)):
                yield posixpath.join(each, name)


def _files_in_reach(resolver: LinkResolver, snapshot: Snapshot, kind: str) -> list[str]:
    """The project's files or, in a site, those that it may publish."""
    routes, files = resolver.flavor.routes, snapshot.under(snapshot.project.root)
    if kind in _PICTURE_KINDS:
        # A site that is bundled takes its pictures from anywhere, such as `src/assets`.
        return files
    folders = [routes.folder] if routes.folder else []
    if isinstance(routes, SiteRoutes):
        folders = [*(root.folder for root in routes.roots), *routes.static]
    starts = tuple(folder.rstrip("/") + "/" for folder in folders)
    return [file for file in files if file.startswith(starts)] if starts else files


def _is_in_other_language(file: str, page: str) -> bool:
    return is_markdown(file) and _LANGUAGE.findall(file) != _LANGUAGE.findall(page)


def _fits(file: str, kind: str) -> bool:
    if kind in _PICTURE_KINDS:
        return bool(_PICTURE.search(file))
    if kind in ("wiki", "ref"):
        return is_markdown(file)
    return kind != "src" or not is_markdown(file)
