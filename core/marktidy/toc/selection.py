"""Decides which headings a table of contents lists, from its marker and from what it lists now."""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from marktidy.headings.headings import Heading, Headings
from marktidy.headings.outline import depths
from marktidy.headings.titles import label_text
from marktidy.settings import TocSettings
from marktidy.toc.entries import Entry, cycles_bullets
from marktidy.toc.markers import OURS, Options, Tool


class Pair(NamedTuple):
    entry: Entry
    heading: Heading


def choose_headings(
    headings: Headings,
    pairs: list[Pair],
    entries: list[Entry],
    above: int,
    tool: Tool,
    options: Options,
    settings: TocSettings,
) -> list[Heading]:
    """`above` is the number of headings above the list, which are left out unless it has some."""
    trusted = [pair for pair in trusted_pairs(headings, pairs) if not pair.heading.is_omitted]
    listed = {heading.index for _, heading in trusted}
    levels = _levels_asked(options, settings)
    if levels is None and trusted and (tool is not OURS or cycles_bullets(entries)):
        levels = levels_listed(headings, trusted, entries)
    elif levels is None:
        levels = range(settings.min_level, settings.max_level + 1)
    chosen = [h for h in headings.all[above:] if h.level in levels and is_listable(h)]
    earlier = [h for h in headings.all[:above] if h.level in levels and is_listable(h)]
    if not trusted:
        return earlier + chosen if tool.lists_headings_above else chosen

    # A heading that is seldom listed may have taken the anchor of a namesake in the list.
    displaced = {h.title.slug for h in chosen if h.index not in listed}
    title = 0 if headings[0].level == 1 else None
    unusual = [
        h
        for entry, h in trusted
        if h.level in levels
        and (h.index < above or not is_listable(h))
        and (h.title.slug not in displaced or h.index == title or entry.has_remark)
    ]
    unusual += [h for h in _renamed_parent(headings, trusted[0], above) if h.level in levels]
    if any(h.index < above for h in unusual) or (tool.lists_headings_above and min(listed) < above):
        # The page's title and the list's own caption are often left out on purpose.
        unusual += [h for h in earlier if h.index in listed or h.index not in (title, above - 1)]
    if not (chosen or unusual):
        return choose_headings(headings, [], [], above, tool, options, settings)
    return sorted({*chosen, *unusual}, key=lambda heading: heading.index) if unusual else chosen


def is_listable(heading: Heading) -> bool:
    return bool(heading.anchor and heading.title.text) and not (
        heading.written.nested or heading.is_omitted
    )


def pair_up(entries: list[Entry], headings: Headings, above: int) -> list[Pair]:
    """The entries that lead to a heading, each with it. A heading has one entry at most."""
    pairs: dict[int, Pair] = {}
    namesakes: dict[str | None, list[Heading]] = {}
    if entries and entries[0].fragment is None:
        for each in reversed(headings.all[above:] + headings.all[:above]):
            namesakes.setdefault(each.text, []).append(each)
    for entry in entries:
        if entry.fragment is None:
            candidates = namesakes.get(label_text(entry.label))
            heading = candidates.pop() if candidates else None
        else:
            anchor = entry.anchor
            heading = headings.by_name.get(anchor) or headings.by_name.get(anchor.lower())
        rival = heading and pairs.get(heading.index)
        if heading and (not rival or entry.has_remark > rival.entry.has_remark):
            pairs[heading.index] = Pair(entry, heading)
    return list(pairs.values())


def trusted_pairs(headings: Headings, pairs: list[Pair]) -> list[Pair]:
    """Without the entries that seem to have come to a new heading with the same words."""
    fits = [
        depth == pair.entry.depth
        for pair, depth in zip(pairs, depths(pair.heading for pair in pairs), strict=True)
    ]
    if all(fits):
        return pairs
    counts = Counter(heading.title.slug for heading in headings)
    return [
        pair
        for index, pair in enumerate(pairs)
        if counts[pair.heading.title.slug] == 1 or all(fits[index : index + 2])
    ] or pairs


def levels_listed(headings: Headings, pairs: list[Pair], entries: list[Entry]) -> range:
    """An entry whose heading was renamed still shows a level, by how far it is indented."""
    top = min(pairs, key=lambda pair: (pair.heading.level, pair.entry.depth))
    deepest = max(pair.heading.level for pair in pairs)
    further = max(entry.depth for entry in entries) - max(pair.entry.depth for pair in pairs)
    present = sorted({heading.level for heading in headings})
    first = max(0, present.index(top.heading.level) - top.entry.depth)
    last = min(len(present) - 1, present.index(deepest) + further)
    return range(present[first], present[last] + 1)


def _levels_asked(options: Options, settings: TocSettings) -> Collection[int] | None:
    lowest, highest = options.min_level, options.max_level
    if options.levels or not (lowest or highest):
        return options.levels
    return range(
        lowest or (settings.min_level if settings.min_level <= (highest or 6) else 1),
        (highest or (settings.max_level if settings.max_level >= (lowest or 1) else 6)) + 1,
    )


def _renamed_parent(headings: Headings, first: Pair, above: int) -> list[Heading]:
    """The heading above the list that the outermost entry led to, before its words changed."""
    if first.entry.depth:
        for heading in reversed(headings.all[: first.heading.index]):
            if heading.level < first.heading.level and is_listable(heading):
                return [heading] if heading.index < above else []
    return []
