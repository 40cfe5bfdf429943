"""Decides which headings a table of contents lists, from its marker and from what it lists now."""

from collections.abc import Collection
from typing import NamedTuple

from marktidy.headings.headings import Heading, Headings
from marktidy.headings.outline import depths
from marktidy.settings import TocSettings
from marktidy.toc.entries import Item, bullets_by_depth, is_cycle
from marktidy.toc.markers import OURS, Options, Toc, Tool
from marktidy.toc.reworded import rewordings

_ALL_LEVELS = range(1, 7)


class Scope(NamedTuple):
    """The headings that a TOC can list, as far as that is known before its entries are paired."""

    found: Headings
    # None where the TOC keeps the levels that its entries turn out to have.
    levels: Collection[int] | None
    # The headings that get an entry if they have none, in order.
    due: list[Heading]
    # The title and the caption, in a TOC that lists headings above itself: they only keep an entry.
    optional: list[Heading]
    # The headings that an entry can move to, at any level, in order.
    candidates: list[Heading]
    # The headings above a TOC that lists none of them.
    excluded: set[Heading]


def scope_of(
    found: Headings, entries: list[Item], body: range, tool: Tool, levels: Collection[int] | None
) -> Scope:
    """All headings below the TOC, and those above it if it already lists one."""
    wanted = levels or _ALL_LEVELS
    above = found.all[: found.count_above(body.start)]
    above = [each for each in above if each.level in wanted and not each.is_omitted]
    below = listable(found.all[found.count_above(body.stop) :], _ALL_LEVELS)
    keeps_an_entry = any(entry.target and not entry.target.is_omitted for entry in entries)
    is_new = tool.lists_headings_above and not keeps_an_entry
    if not (above and (is_new or _lists_any_of(above, found, entries, below, tool))):
        return Scope(found, levels, listable(below, wanted), [], below, set(above))
    left_out = set() if is_new else found.title_and_caption(body.stop)
    above = listable(above, wanted)
    optional = [each for each in above if each in left_out]
    due = [each for each in above if each not in left_out] + listable(below, wanted)
    links = {each.link for each in due}
    distinct = [each for each in above if each not in left_out or each.link not in links]
    return Scope(found, levels, due, optional, distinct + below, set())


def choose_headings(scope: Scope, entries: list[Item], default: Collection[int]) -> set[Heading]:
    """The headings that a TOC should list: those it has, and those that are due, at its levels."""
    levels = scope.levels or levels_listed(scope.found, entries) or default
    listed = [entry.heading for entry in entries if entry.heading and not entry.heading.is_omitted]
    return {each for each in listed + scope.due if each.level in levels}


def keeps_its_levels(toc: Toc, entries: list[Item]) -> bool:
    """Whether another tool wrote the list, and its marker names no levels."""
    return not toc.options.has_levels and (toc.tool is not OURS or _is_by_markdown_toc(entries))


def listable(candidates: list[Heading], levels: Collection[int]) -> list[Heading]:
    return [each for each in candidates if each.written.level in levels and each.is_listable]


def levels_asked(options: Options, settings: TocSettings) -> Collection[int]:
    """The marker's levels. A bound that it lacks comes from the settings, unless the two clash."""
    lowest, highest = options.min_level, options.max_level
    return options.levels or range(
        lowest or (settings.min_level if settings.min_level <= (highest or 6) else 1),
        (highest or (settings.max_level if settings.max_level >= (lowest or 1) else 6)) + 1,
    )


def levels_listed(found: Headings, entries: list[Item]) -> range:
    """The levels that the entries have. One whose heading is gone counts by its nesting."""
    paired = [(e.heading.level, e.depth) for e in entries if e.heading and not e.heading.is_omitted]
    if not paired:
        return range(0)
    levels, nestings = zip(*paired, strict=True)
    gone = [entry.depth for entry in entries if not (entry.target or entry.holds_writing)]
    further = max(0, max(gone, default=0) - max(nestings))
    deeper = sorted({heading.level for heading in found} - set(range(max(levels) + 1)))
    return range(min(levels), max([*levels, *deeper[:further]]) + 1)


def _lists_any_of(
    above: list[Heading], found: Headings, entries: list[Item], below: list[Heading], tool: Tool
) -> bool:
    """Whether an entry names one of the headings above the TOC, by its link or by its words."""
    links, texts = {each.link for each in above}, {each.text for each in above}
    if not tool.lists_headings_above:
        links -= {each.link for each in below}
    texts_below = {each.title.text for each in below}
    has_gone_below = False
    for entry in entries:
        if entry.target is None:
            if entry.is_generated and entry.text in texts and entry.text not in texts_below:
                return True
        elif entry.target.link not in links:
            has_gone_below = True
        elif not entry.is_remark:
            # A heading above may have taken over the anchor of one below.
            is_displaced = entry.text in texts_below and (has_gone_below or not entry.is_named)
            if not is_displaced:
                return True
    return _has_reworded_title(above, found, entries)


def _has_reworded_title(above: list[Heading], found: Headings, entries: list[Item]) -> bool:
    """Whether one dead entry holds all others, as a heading above the TOC holds their headings."""
    roots = [entry for entry in entries if not entry.parent]
    first = next((entry.target for entry in entries if entry.target), None)
    title = found.parents[first.index] if first and len(roots) == 1 and roots[0].is_dead else None
    if title is None or title not in above:
        return False
    return not roots[0].holds_writing or bool(rewordings(roots, [title]))


def _is_by_markdown_toc(entries: list[Item]) -> bool:
    """Whether the list has that tool's bullets and stays nested. A flat one passes for ours."""
    living = [entry for entry in entries if entry.target or entry.children]
    in_order = sorted((e.target for e in entries if e.target), key=lambda each: each.index)
    has_dead_parent = any(
        entry.target and entry.parent and entry.parent.is_dead for entry in living
    )
    return is_cycle(bullets_by_depth(living)) and (has_dead_parent or any(depths(in_order)))
