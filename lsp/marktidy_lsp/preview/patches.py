"""The least that a page must be sent to turn the sections it has into new ones."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from typing import Any

from marktidy.document.lines import common_ends
from marktidy.render.fragments import Section
from marktidy_lsp.positions import Json

# Below this, resending a section costs less than describing what stays of it.
_LONG_SECTION = 300


def patch_between(old: Sequence[Section], new: Sequence[Section]) -> Json | None:
    """`remove` sections from `at` on give way to those of `insert`.

    Each of those is a number, for one of the removed sections that stays, or has `html` and
    `lines`. With `keep`, the first and the last lines of the first removed section's HTML, so many
    of each, go around `html`. `parts` is a patch in turn, of the parts of the removed section that
    this one `was`, or else of none. Without `html`, it has that section's.
    """
    head, tail = common_ends(old, new)
    removed, added = old[head : len(old) - tail], new[head : len(new) - tail]
    if not (removed or added):
        return None
    places: dict[Section, deque[int]] = defaultdict(deque)
    for place, section in enumerate(removed):
        places[section].append(place)
    insert: list[Any] = [places[one].popleft() if places.get(one) else None for one in added]
    with_parts = sorted(place for one in places if one.parts for place in places[one])
    for index, section in enumerate(added):
        if insert[index] is None:
            insert[index] = _described(section, removed, with_parts)
    first_html = insert[0].get("html", "") if added and isinstance(insert[0], dict) else ""
    if removed and len(first_html) > _LONG_SECTION:
        before, after = removed[0].html.split("\n"), added[0].html.split("\n")
        first, last = common_ends(before, after)
        insert[0] |= {"keep": [first, last], "html": after[first : len(after) - last]}
    return {"at": head, "remove": len(removed), "insert": insert}


def html_in(patch: Json) -> Iterator[str]:
    """All the HTML that a patch brings."""
    for item in patch["insert"]:
        if isinstance(item, dict):
            yield from item["html"] if "keep" in item else [item.get("html", "")]
            if item.get("parts"):
                yield from html_in(item["parts"])


def _described(section: Section, removed: Sequence[Section], spare: list[int]) -> Json:
    """Takes from `spare` the first removed section that has rows, or items, as this one does."""
    item: Json = {"html": section.html, "lines": section.lines}
    if not section.parts:
        return item
    for place in spare:
        was = removed[place]
        if was.parts[0].html.startswith("<tr") == section.parts[0].html.startswith("<tr"):
            spare.remove(place)
            if was.html == section.html:
                del item["html"]
            return item | {"was": place, "parts": patch_between(was.parts, section.parts)}
    return item | {"parts": patch_between((), section.parts)}
