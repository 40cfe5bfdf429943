"""Patches: what a page is sent to turn the sections that it has into new ones."""

from collections import defaultdict, deque
from collections.abc import Sequence
from typing import Any

from marktidy.document.lines import common_ends
from marktidy.render.fragments import Section
from marktidy_lsp.positions import Json

# Below this, resending a section costs less than describing what stays of it.
_LONG_SECTION = 300


def patch_between(old: Sequence[Section], new: Sequence[Section]) -> Json | None:
    """The patch that replaces `remove` sections, from `at` on, with the entries of `insert`.

    Each entry of `insert` is either the index of a removed section that stays, or a new section's
    `html` and `lines`. With `keep`, `html` holds only the lines that differ from the first removed
    section, and `keep` says how many of that section's lines go before and after them.
    """
    head, tail = common_ends(old, new)
    removed, added = old[head : len(old) - tail], new[head : len(new) - tail]
    if not (removed or added):
        return None
    places: dict[Section, deque[int]] = defaultdict(deque)
    for place, section in enumerate(removed):
        places[section].append(place)
    insert: list[Any] = [
        places[section].popleft() if places.get(section) else section._asdict() for section in added
    ]
    first_html = insert[0]["html"] if added and isinstance(insert[0], dict) else ""
    if removed and len(first_html) > _LONG_SECTION:
        before, after = removed[0].html.split("\n"), added[0].html.split("\n")
        first, last = common_ends(before, after)
        insert[0] |= {"keep": [first, last], "html": after[first : len(after) - last]}
    return {"at": head, "remove": len(removed), "insert": insert}
