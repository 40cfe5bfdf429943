"""What differs between the places that publish Markdown. Each default is GitHub's."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from marktidy.flavors.routes import RepositoryRoutes, Routes


def _with_hyphen(slug: str, count: int) -> str:
    return f"{slug}-{count}" if count else slug


class Anchors(NamedTuple):
    """How a heading gets its id, and which fragments reach it."""

    # From the heading's text to its anchor, before duplicates are numbered.
    slug: Callable[[str], str]
    # The anchor to try for a slug when `count` tries have been taken.
    numbered: Callable[[str, int], str] = _with_hyphen
    # The kinds of piece whose text counts. An image's is its "description".
    pieces: frozenset[str] = frozenset({"text", "code", "math", "footnote"})
    # What a line break in an underlined heading counts as.
    line_break: str = "\n"
    # Whether `{#id}` sets an id.
    explicit_ids: bool = False
    # Whether a heading written in HTML gets an anchor of its text.
    html_headings: bool = True
    # The page puts this before every id, and follows links without it and in any letter case.
    prefix: str = ""
    # The fragments that lead somewhere in every page, though its source does not show it.
    generated: str | None = None


class Numbering:
    """Hands out a document's anchors in order, each one once."""

    def __init__(self, anchors: Anchors, reserved: Iterable[str] = ()) -> None:
        self._numbered = anchors.numbered
        self._taken = set(reserved)
        self._counts: dict[str, int] = {}

    def unique(self, slug: str) -> str:
        count = self._counts.get(slug, 0)
        while (anchor := self._numbered(slug, count)) in self._taken:
            count += 1
        self._counts[slug] = count
        self._taken.add(anchor)
        return anchor


class Syntax(NamedTuple):
    """What the site's parser reads besides GitHub's Markdown."""

    # A line that holds those indented by four below it. Its first group is the line's prefix.
    indented_container: re.Pattern[str] | None = None
    # Whether a bare pipe in a code span stays in its table cell.
    pipes_in_code: bool = False
    # Whether `[[Page#Heading|text]]` is a link, and `![[file]]` an embed.
    wiki_links: bool = False


class Spelling(NamedTuple):
    """How to write what every site can show, but each in its own way."""

    # The least by which a list item's content is indented. 0 is the width of its marker.
    list_indent: int = 0
    # What stands at the end of a line to break it.
    hard_break: str = "\\"
    # The mark that opens a note or a warning: ">" for GitHub's alerts, "!!!" or ":::".
    admonition: str = ">"
    # The site's names for GitHub's note, tip, important, warning and caution, in that order.
    admonition_names: tuple[str, ...] = ("note", "tip", "important", "warning", "caution")
    # Whether the page is MDX, where an HTML comment or a bare `{` or `<` fails the build.
    mdx: bool = False
    # Whether an MDX site reads `$…$` as math. If not, the braces in a formula fail its build.
    mdx_math: bool = False
    # Whether the parser is Python-Markdown, which knows fewer escapes and joins touching lists.
    python_markdown: bool = False


class Flavor(NamedTuple):
    # As settings spell it, and as messages do.
    name: str
    title: str
    anchors: Anchors
    syntax: Syntax = Syntax()
    spelling: Spelling = Spelling()
    routes: Routes = RepositoryRoutes()
