"""Where a `#fragment` leads, and where one that leads nowhere was likely meant to."""

import re
from bisect import bisect_left
from functools import cached_property
from urllib.parse import unquote

from marktidy.document import Block, Document
from marktidy.document.definitions import definitions
from marktidy.headings.anchors import slug
from marktidy.headings.headings import Heading, Headings, headings
from marktidy.links.mentions import Link, links
from marktidy.settings import Settings

# GitHub and GitLab put this before every id, and follow links with it and without.
PREFIX = "user-content-"

_NEEDS_NO_ANCHOR = re.compile(
    r"|(?i:top)|readme|readme-ov-file"  # places that the browser or GitHub's page provides
    r"|L\d+(?:C\d+)?(?:-L?\d+(?:C\d+)?)?"  # lines of the source
    r"|[/!].*|.*:~:.*"  # a route of a single-page site, or a text to find
    r"|.*(?:\{\{|\{%|\$\{).*",  # filled in by a template
    re.DOTALL,
)
_TAB = re.compile(r'===[+!]* *"(.*)"')
_FOOTNOTE = re.compile(r"(?:user-content-)?fn(?:ref)?(?:\d+|\d*[-:].+)")

# Comparing each broken link with each anchor would be quadratic, so in a long document only the
# anchors that start or end most like the link are compared, and only so many links get a guess.
_NEIGHBOURS = 8
_FEW_ANCHORS = 200
_MOST_GUESSES = 200
_COMPARED_LENGTH = 100


class Targets:
    def __init__(self, found: Headings, anchors: list[Link]) -> None:
        self._style = found.style
        by_hand = {name: link for link in reversed(anchors) for name in _spellings(link.name)}
        self.by_name: dict[str, Heading | Link] = by_hand | found.by_name
        self._guesses: dict[str, str | None] = {}

    def find(self, name: str) -> Heading | Link | None:
        target = self.by_name.get(name)
        if target is not None or self._style == "mkdocs":
            return target
        # GitHub's page also tries the name in lower case. Tools disagree on zero-width joiners.
        name = name.removeprefix(PREFIX)
        return self.by_name.get(name) or self.by_name.get(name.lower().replace("\u200d", ""))

    def nearest(self, name: str) -> str | None:
        if (as_slug := slug(name, self._style)) and as_slug in self.by_name:
            return as_slug
        if name not in self._guesses and len(self._guesses) < _MOST_GUESSES:
            from difflib import get_close_matches

            wanted = name.lower()[:_COMPARED_LENGTH]
            candidates = {anchor[:_COMPARED_LENGTH]: anchor for anchor in self._candidates(wanted)}
            best = get_close_matches(wanted, candidates, n=1, cutoff=0.5)
            self._guesses[name] = candidates[best[0]] if best else None
        return self._guesses.get(name)

    def _candidates(self, name: str) -> list[str]:
        forward, backward = self._sorted_names
        if len(forward) <= _FEW_ANCHORS:
            return forward
        return _around(forward, name) + [each[::-1] for each in _around(backward, name[::-1])]

    @cached_property
    def _sorted_names(self) -> tuple[list[str], list[str]]:
        names = sorted(filter(None, self.by_name))
        return names, sorted(name[::-1] for name in names)


def targets(document: Document, settings: Settings) -> Targets:
    found, mentions = headings(document, settings), links(document)
    anchors = mentions.html_anchors
    if "mkdocs" in (settings.toc.anchors, settings.flavor):
        anchors = anchors + mentions.attribute_anchors
    return document.remember("targets", (found, anchors), lambda: Targets(found, anchors))


def broken_links(document: Document, settings: Settings) -> list[Link]:
    all_links = links(document).links
    if not all_links:
        return []
    known = targets(document, settings)
    unknown = document.remember(
        "broken links",
        (known, all_links),
        lambda: [
            link
            for link in all_links
            if known.find(link.name) is None and not _NEEDS_NO_ANCHOR.fullmatch(link.name)
        ],
    )
    if unknown and settings.flavor == "mkdocs":
        tabs = tuple(name for _, names in document.survey(_tab_slugs).entries for name in names)
        # Its extensions give ids to tabs, after those of their headings, and to lines of code.
        unknown = [
            link for link in unknown if not (link.name.startswith("__") or link.name.endswith(tabs))
        ]
    if unknown and definitions(document).footnotes:
        return [link for link in unknown if not _FOOTNOTE.fullmatch(link.name)]
    return unknown


def _tab_slugs(block: Block) -> list[str]:
    openers = (block.lines[node.start] for node in block.nodes if node.kind == "admonition")
    tabs = filter(None, map(_TAB.search, openers))
    return [name for tab in tabs if (name := slug(tab[1], "github"))]


def _spellings(name: str) -> tuple[str, ...]:
    return name, unquote(name), name.removeprefix(PREFIX)


def _around(names: list[str], name: str) -> list[str]:
    index = bisect_left(names, name)
    return names[max(0, index - _NEIGHBOURS) : index + _NEIGHBOURS]
