"""The one target that a dead link can mean, going by the project as it is."""

import posixpath
from collections.abc import Iterator
from functools import lru_cache

from marktidy.document.source_map import source_map
from marktidy.flavors.routing.routes import Route, files_by_name, is_markdown, is_within, joined
from marktidy.links.addresses import Address
from marktidy.links.mentions import WrittenLink
from marktidy.links.navigation import link_at
from marktidy.links.resolving import LinkResolver
from marktidy.links.targets import Targets
from marktidy.mending.lead import Lead, letters_of, page_names, without_base
from marktidy.mending.paths import path_to
from marktidy.patterns import regex
from marktidy.workspace.snapshot import Snapshot

_MOST_NAMESAKES = 100
_WORD = regex(r"[^\W_]+")


def file_in_the_same_place(snapshot: Snapshot, route: Route) -> Lead | None:
    """The file whose path differs only in letter case, or in how a page is stored."""
    path = route.path.replace("\\", "/")
    listed = path and snapshot.as_listed(path)
    if listed and (listed != path or snapshot.kind(listed) == "file" or not page_names(path)):
        return Lead(listed, "")
    pages = {snapshot.as_listed(name) for name in page_names(path)} if path else set()
    found = [page for page in pages if page and snapshot.kind(page) == "file"]
    if len(found) != 1:
        return None
    is_in_folder = posixpath.dirname(found[0]) == posixpath.splitext(path)[0]
    return Lead(found[0], "The page is in a folder of that name." if is_in_folder else "")


def anchor_without_its_mark(resolver: LinkResolver, link: WrittenLink) -> Lead | None:
    """The section of a link such as `setup` or `guide.md/setup`, which lacks its `#`."""
    page, _, name = link.address.path.rstrip("/").rpartition("/")
    if link.address.fragment is not None or link.kind not in ("link", "definition", "href"):
        return None
    route = resolver.route(Address("" if page == "." else page, None), link.kind)
    known = resolver.targets_of(route) if route.kind in ("file", "folder") else None
    if known and (target := known.find(name)) and target.anchor:
        return Lead(route.page, "The # is missing.", anchor=target.anchor)
    return None


def file_behind_a_mark(resolver: LinkResolver, link: WrittenLink) -> Lead | None:
    """The page of a link such as `#guide.md`, which has a `#` too many."""
    path, fragment = link.address
    if path or not fragment or not is_markdown(fragment):
        return None
    route = resolver.route(Address(fragment, None), link.kind)
    return Lead(route.path, "That is a file's name.", anchor="") if route.kind == "file" else None


def file_from_another_base(resolver: LinkResolver, link: WrittenLink) -> Lead | None:
    """The file that the path leads to from another folder, as with a wrong number of `../`."""
    assert resolver.snapshot
    tail = without_base(link.address.path)
    if not tail or link.address.is_full:
        return None
    nearby = _likeliest(resolver, link, set(_from_folders_above(resolver, link, tail)))
    anywhere = _likeliest(resolver, link, {*nearby, *_ending_in(resolver.snapshot, tail)})
    if len(anywhere) == 1:
        is_certain = bool(nearby) or "/" in tail or _is_close(resolver.page, anywhere[0])
        if not nearby and _is_in_parallel_tree(resolver, anywhere[0], tail):
            return None
        if not is_certain and _has_longer_name_in_place(resolver, link):
            return None
        return Lead(anywhere[0], "It is the only file with such a path.", is_certain)
    if len(nearby) == 1:
        # A bare name that several files have says too little.
        is_certain = "/" in tail.rstrip("/") or link.address.path.startswith(("../", "/"))
        return Lead(nearby[0], "The path starts from the wrong folder.", is_certain)
    if not nearby and (file := _one_in_own_copy(resolver.page, anywhere)):
        return Lead(file, "It is the only such file in this language or version.", False)
    return None


def file_of_that_name(resolver: LinkResolver, link: WrittenLink) -> Lead | None:
    """The one file whose path ends as the link does, once the link's first folders are dropped."""
    assert resolver.snapshot
    names = without_base(link.address.path).rstrip("/").split("/")
    for start in range(max(1, len(names) - 3), len(names)):
        tail = "/".join(names[start:])
        if files := _likeliest(resolver, link, set(_ending_in(resolver.snapshot, tail))):
            why = "Only one file has that name."
            is_meant = len(files) == 1 and not _is_in_parallel_tree(resolver, files[0], tail)
            return Lead(files[0], why, is_certain=False) if is_meant else None
    return None


def anchor_with_the_same_words(known: Targets, page: str, fragment: str) -> Lead | None:
    """The one anchor that differs only in letter case, spaces and punctuation."""
    anchors = _anchors_by_letters(known).get(letters_of(fragment), ())
    return Lead(page, "", anchor=next(iter(anchors))) if len(anchors) == 1 else None


def heading_named_by_text(
    resolver: LinkResolver, link: WrittenLink, known: Targets, page: str
) -> Lead | None:
    """The one heading that the link's text spells, as in `[build.minify](#minify)`."""
    found = link_at(resolver.document, link.span.start)
    if found is None or not found.inline.text_end:
        return None
    text = source_map(found.block).text[found.inline.start : found.inline.text_end]
    lead = anchor_with_the_same_words(known, page, text)
    return lead and lead._replace(why="The link's text names a heading.", is_certain=False)


def page_with_that_title(snapshot: Snapshot, page: str, fragment: str) -> Lead | None:
    """The page itself, where the fragment names the title in its front matter."""
    title = snapshot.front_matter(page).get("title")
    if isinstance(title, str) and letters_of(title) == letters_of(fragment) != "":
        return Lead(page, "The page's title has no anchor.", anchor="")
    return None


def _from_folders_above(resolver: LinkResolver, link: WrittenLink, tail: str) -> Iterator[str]:
    snapshot = resolver.snapshot
    assert snapshot
    depth = snapshot.project.shown(resolver.page).count("/")
    # A page's URL may be a folder, one deeper than its file.
    for base in ("/", *("../" * count for count in range(depth + 2))):
        route = resolver.route(Address(base + tail, None), link.kind)
        if route.kind in ("file", "folder"):
            yield route.path
        elif base != "/":
            # A site may take only URLs, where the writer named the source file.
            path = joined(posixpath.dirname(resolver.page), base + tail)
            yield from (each for each in {path, *page_names(path)} if snapshot.kind(each) == "file")


def _ending_in(snapshot: Snapshot, tail: str) -> Iterator[str]:
    if not snapshot.project.is_walked:
        return
    by_name = snapshot.derived(files_by_name, snapshot.project.root)
    for ending in {tail, *page_names(tail)}:
        namesakes = by_name.get(posixpath.basename(ending), ())
        yield from (path for path in namesakes if path.endswith("/" + ending))


def _likeliest(resolver: LinkResolver, link: WrittenLink, files: set[str]) -> list[str]:
    """The files that a link of this kind can reach, and of those the ones with its anchor."""
    if len(files) > _MOST_NAMESAKES:
        return sorted(files)
    fragment, routes = link.address.fragment, {}
    # A link to its own page, and to no section of it, is seldom what was meant.
    for file in sorted(files if fragment else files - {resolver.page}):
        if path := path_to(resolver, link, file):
            routes[file] = resolver.route(Address(path, None), link.kind)
    with_anchor = [
        file for file in routes if fragment and not resolver.lacks(routes[file], fragment)
    ]
    return with_anchor or list(routes)


def _one_in_own_copy(page: str, files: list[str]) -> str | None:
    """Of files whose paths differ in one folder alone, the one that shares it with the page."""
    if len(files) < 2:
        return None
    start = len(posixpath.commonpath(files)) + 1
    parted = [file[start:].partition("/") for file in files]
    if len({rest for _, _, rest in parted}) != 1:
        return None
    pairs = zip(files, parted, strict=True)
    return next(
        (file for file, (own, _, _) in pairs if page.startswith(f"{file[:start]}{own}/")), None
    )


def _is_close(page: str, file: str) -> bool:
    """Whether the file is below the page's folder, or in a folder beside that."""
    folder = posixpath.dirname(page)
    above = posixpath.dirname(posixpath.dirname(file))
    return is_within(file, folder) or above == posixpath.dirname(folder)


def _has_longer_name_in_place(resolver: LinkResolver, link: WrittenLink) -> bool:
    """Whether the folder that the link names has a file such as `tea-pots.md` for `pots.md`."""
    assert resolver.snapshot
    folder, name = posixpath.split(resolver.route(link.address, link.kind).path)
    words = set(_WORD.findall(name))
    return any(words < set(_WORD.findall(each)) for each in resolver.snapshot.names_in(folder))


def _is_in_parallel_tree(resolver: LinkResolver, file: str, tail: str) -> bool:
    """Whether the file lies beside a namesake of the link's page, as another language's does."""
    assert resolver.snapshot
    name = posixpath.basename(resolver.page)
    if name.lower().startswith(("readme.", "index.", "_index.")):
        return False
    base = file.rpartition("/" + tail.partition("/")[0].partition(".")[0])[0]
    return f"{base}/{name}" != resolver.page and resolver.snapshot.kind(f"{base}/{name}") == "file"


@lru_cache(maxsize=16)
def _anchors_by_letters(known: Targets) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for target in known.all:
        for name in (target.anchor, target.text):
            if target.anchor and name and (letters := letters_of(name)):
                found.setdefault(letters, set()).add(target.anchor)
    return found
