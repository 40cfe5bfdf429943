"""Tells apart the entries of headings that have one anchor, as namesakes do in Obsidian."""

from collections import defaultdict

from marktidy.headings.headings import Heading, Headings
from marktidy.toc.entries import Item, Link
from marktidy.toc.markers import Toc
from marktidy.toc.selection import is_listable


class SharedAnchors:
    """Such headings take their entries in turn.

    One above the list takes part only if the list has another from there, or none below is like it.
    """

    def __init__(self, found: Headings, lists: list[Item], toc: Toc) -> None:
        start, stop = found.count_above(toc.body.start), found.count_above(toc.body.stop)
        above, inside = found.all[:start], found.all[start:stop]
        below = list(filter(is_listable, found.all[stop:]))
        links = [link for each in lists for item in each.descendants() for link in item.links]
        only_above = {each.anchor for each in above} - {each.anchor for each in below}
        if toc.tool.lists_headings_above or any(link.fragment in only_above for link in links):
            in_turn, others = [*filter(is_listable, above), *below], inside
        else:
            in_turn, others = below, above + inside
        # By anchor and label, and by anchor alone. The next in turn comes last.
        self._waiting: dict[tuple[str, str | None], list[Heading]] = defaultdict(list)
        for heading in reversed(in_turn):
            if heading.anchor in found.contested:
                self._waiting[heading.anchor, heading.title.label].append(heading)
                self._waiting[heading.anchor, None].append(heading)
        # No entry could be told from that of another heading.
        self.hidden = {each for each in others if (each.anchor, each.title.label) in self._waiting}
        for heading in others:
            if heading.anchor in found.contested:
                self._waiting.setdefault((heading.anchor, heading.title.label), [heading])

    def take(self, link: Link) -> Heading | None:
        """None where the link's anchor is not shared."""
        anchor = link.fragment
        waiting = self._waiting.get((anchor, link.label)) or self._waiting.get((anchor, None))
        if not waiting:
            return None
        return waiting.pop() if link.is_alone and len(waiting) > 1 else waiting[-1]
