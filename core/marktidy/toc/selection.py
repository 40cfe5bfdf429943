"""Decides which headings a table of contents lists, from its marker and from what it lists now."""

from collections.abc import Collection

from marktidy.headings.headings import Heading, Headings
from marktidy.settings import TocSettings
from marktidy.toc.entries import Item
from marktidy.toc.markers import Options


def choose_headings(
    found: Headings,
    levels: Collection[int],
    listed: Collection[Heading],
    unasked: Collection[Heading],
) -> list[Heading]:
    """The `unasked` headings, and those in quotes and lists, count only if they are `listed`."""
    return [
        heading
        for heading in found
        if heading.written.level in levels
        and (
            not heading.is_omitted
            if heading in listed
            else heading not in unasked and is_listable(heading)
        )
    ]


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
