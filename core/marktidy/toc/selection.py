"""Decides which headings a table of contents lists, from its marker and from what it lists now."""

from collections.abc import Collection

from marktidy.headings.headings import Heading, Headings
from marktidy.headings.outline import depths
from marktidy.settings import TocSettings
from marktidy.toc.entries import Item, bullets_by_depth, is_cycle
from marktidy.toc.markers import OURS, Options, Toc


def choose_headings(
    found: Headings, toc: Toc, entries: list[Item], settings: TocSettings
) -> set[Heading]:
    """Those that it lists, and those below it. If it lists one above it, the others there too."""
    levels = levels_asked(toc.options, settings)
    if not toc.options.has_levels and (toc.tool is not OURS or _is_by_markdown_toc(entries)):
        levels = levels_listed(found, entries) or levels
    listed = (entry.heading for entry in entries if entry.heading)
    staying = {each for each in listed if each.level in levels and not each.is_omitted}
    above, below = found.count_above(toc.body.start), found.count_above(toc.body.stop)
    others = found.all[below:]
    if any(each.index < above for each in staying):
        others += set(found.all[:above]) - title_and_caption(found, toc)
    elif toc.tool.lists_headings_above and not staying:
        others += found.all[:above]
    return staying.union(listable([each for each in others if each not in staying], levels))


def title_and_caption(found: Headings, toc: Toc) -> set[Heading]:
    """The page's title and the heading over the list, which are often left out on purpose."""
    above = found.all[: found.count_above(toc.body.stop)]
    return {*(each for each in above[:1] if each.level == 1), *above[-1:]}


def listable(candidates: list[Heading], levels: Collection[int]) -> list[Heading]:
    return [each for each in candidates if each.level in levels and is_listable(each)]


def is_listable(heading: Heading) -> bool:
    return bool(heading.anchor and heading.title.text) and not (
        heading.written.nested or heading.is_omitted
    )


def levels_asked(options: Options, settings: TocSettings) -> Collection[int]:
    """A bound that the marker does not give comes from the settings, unless the two clash."""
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
    present = sorted({heading.level for heading in found})
    gone = [entry.depth for entry in entries if not (entry.target or entry.holds_writing)]
    further = max(0, max(gone, default=0) - max(nesting for _, nesting in paired))
    return range(min(paired)[0], present[present.index(max(paired)[0]) :][: further + 1][-1] + 1)


def _is_by_markdown_toc(entries: list[Item]) -> bool:
    """Its list must stay nested, or the next refresh would take it for ours."""
    paired = [entry for entry in entries if entry.heading]
    in_order = sorted((e.heading for e in entries if e.heading), key=lambda each: each.index)
    return is_cycle(bullets_by_depth(paired)) and any(depths(in_order))
