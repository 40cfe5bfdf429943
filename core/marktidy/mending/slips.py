"""Guesses by likeness: a slip of a letter or two, or an anchor that has gained an ending."""

import posixpath
import re
from collections.abc import Iterable

from marktidy.document.caching.pausing import pause_point
from marktidy.flavors.routing.routes import Route
from marktidy.flavors.routing.slips import is_within_slips
from marktidy.links.targets import Targets
from marktidy.mending.lead import Lead, page_names
from marktidy.workspace.snapshot import Snapshot

# In a shorter name, that many letters make another word: `api` and `app`.
_SHORTEST_FOR_SLIPS = {1: 4, 2: 7}


def misspelt_file(snapshot: Snapshot, route: Route) -> Lead | None:
    """The file that the path names once a slip in one of its names is put right."""
    folder, rest = route.path, ""
    while folder and snapshot.kind(folder) == "missing":
        folder, _, name = folder.rpartition("/")
        rest = f"/{name}{rest}"
    if not rest:
        return None
    name, slash, below = rest[1:].partition("/")
    beside = list(snapshot.names_in(folder))
    stem = name if slash else posixpath.splitext(name)[0]
    stems = {posixpath.splitext(each)[0] for each in beside} if not slash else set(beside)
    if (meant := stem if stem in stems else _slip_of(stem, stems)) is None:
        return None
    path = f"{folder}/{meant}{name[len(stem) :]}{slash}{below}"
    files = [
        each for each in (path, *page_names(path)) if snapshot.kind(each) in ("file", "folder")
    ]
    if not files and not slash and not page_names(path):
        # A picture in another format, or with a slip in its extension.
        files = [f"{folder}/{each}" for each in beside if posixpath.splitext(each)[0] == meant]
        files = files if len(files) == 1 else []
    pages_first = sorted(files, key=lambda each: snapshot.kind(each) != "file")
    return Lead(pages_first[0], "", is_certain=False) if files else None


def misspelt_anchor(known: Targets, page: str, fragment: str) -> Lead | None:
    anchors = {target.anchor for target in known.all if target.anchor}
    meant = _slip_of(fragment, anchors) or _with_an_ending(fragment.casefold(), anchors)
    return Lead(page, "", is_certain=False, anchor=meant) if meant else None


def _slip_of(written: str, names: Iterable[str]) -> str | None:
    """The one name that is a letter or two from the written one."""
    pause_point()
    written = written.casefold()
    near = [name for name in names if abs(len(name) - len(written)) <= 2]
    for slips, shortest in _SHORTEST_FOR_SLIPS.items():
        found = [
            name
            for name in near
            if max(len(name), len(written)) >= shortest
            and is_within_slips(slips, written, name.casefold())
            # Another beginning makes another word: `import` and `export`, `tcp` and `http`.
            and (slips == 1 or name.casefold()[0] == written[0])
        ]
        if found:
            return found[0] if len(found) == 1 else None
    return None


def _with_an_ending(fragment: str, anchors: set[str]) -> str | None:
    """The one anchor that goes on after the fragment, with another word."""
    longer = [
        anchor
        for anchor in anchors
        if anchor.casefold().startswith(fragment)
        and not re.match(r"[a-zA-Z0-9]", anchor[len(fragment) :])
    ]
    return longer[0] if len(longer) == 1 else None
