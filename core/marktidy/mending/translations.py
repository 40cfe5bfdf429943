"""A fragment that was left as it was when its page's headings were translated."""

import posixpath

from marktidy.flavors.routing.routes import route_to
from marktidy.links.resolving import LinkResolver
from marktidy.links.targets import Target, Targets
from marktidy.mending.lead import Lead
from marktidy.patterns import regex
from marktidy.workspace.snapshot import Snapshot

# As in `README.zh-CN.md` and `README_ja.md`.
_LANGUAGE_IN_NAME = regex(r"[._-][a-zA-Z]{2}(?:[_-][a-zA-Z]{2,4})?(?=\.\w+\Z)")
# As in `/ja/` and `/pt-br/`.
_LANGUAGE_FOLDER = regex(r"/[a-z]{2}(?:[_-][a-zA-Z]{2,4})?(?=/)")
# Either, where only the path can tell. `/ci/` and `.js` are no languages.
_KNOWN_LANGUAGE = regex(
    r"(?i)[/._-](?:ar|bg|bn|ca|ckb|cn|cs|da|de|el|en|es|eu|fa|fi|fr|he|hi|hr|hu|id|it|ja|jp|ko|kr"
    r"|ms|nb|nl|no|pl|pt|ro|ru|sk|sr|sv|sw|ta|th|tr|tw|uk|ur|vi|zh)(?:[_-][a-z]{2,4})?(?=[/.])"
)
# Shorter outlines are the same by chance.
_FEWEST_HEADINGS = 3
_FEWEST_HEADINGS_FOR_CERTAINTY = 8


def translated_heading(
    resolver: LinkResolver, known: Targets, page: str, anchor: str
) -> Lead | None:
    """The heading that stands where the anchor's does in the page's original."""
    snapshot, own = resolver.snapshot, _headings_of(known)
    if snapshot is None or len(own) < _FEWEST_HEADINGS:
        return None
    for original in _originals(snapshot, page):
        theirs = resolver.targets_of(route_to(original, snapshot))
        target = theirs.find(anchor) if theirs else None
        if theirs and target and target.heading is not None:
            meant = _is_translation(own, _headings_of(theirs)) and own[target.heading].anchor
            why = f"That is the anchor in {snapshot.project.shown(original)}."
            is_certain = len(own) >= _FEWEST_HEADINGS_FOR_CERTAINTY
            return Lead(page, why, is_certain, meant) if meant else None
    return None


def differ_in_language(one: str, other: str) -> bool:
    """Whether two paths are those of one page in two languages."""
    return one != other and _KNOWN_LANGUAGE.sub("", one) == _KNOWN_LANGUAGE.sub("", other)


def _originals(snapshot: Snapshot, page: str) -> list[str]:
    """The files that the page may be a translation of, going by a language in its path."""
    folder, name = posixpath.split(page)
    paths = [f"{folder}/{_LANGUAGE_IN_NAME.sub('', name)}"]
    for found in _LANGUAGE_FOLDER.finditer(page, len(snapshot.project.root)):
        before, after = page[: found.start()], page[found.end() :]
        paths += [before + after, f"{before}/en{after}"]
    return [path for path in paths if path != page and snapshot.kind(path) == "file"]


def _is_translation(one: list[Target], other: list[Target]) -> bool:
    """Whether two pages have one outline in other words. Shared titles must line up."""
    if [each.level for each in one] != [each.level for each in other]:
        return False
    shared = {each.text for each in one} & {each.text for each in other}
    in_place = {own.text for own, their in zip(one, other, strict=True) if own.text == their.text}
    return shared == in_place and 2 * len(shared) <= len(one)


def _headings_of(known: Targets) -> list[Target]:
    return [target for target in known.all if target.heading is not None]
