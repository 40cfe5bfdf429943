"""The comments, ours and other tools', between which a table of contents stands."""

import re
from typing import NamedTuple

from marktidy.document import Block, Document, Node, Span
from marktidy.document.caching.queries import only_blocks_with, per_block, query
from marktidy.document.inline.inlines import Inline, comments, unprefixed
from marktidy.document.prefixes import container_prefix, continuation_prefix
from marktidy.document.source_map import source_map, span_in
from marktidy.document.verbatim import Verbatim, verbatim
from marktidy.errors import MarktidyError
from marktidy.flavors import Flavor
from marktidy.patterns import regex

_VALUE = r"""(?:"[^"]*+"|'[^']*+'|[^\s"']++)"""
# These repeats hold no group: Python 3.11 can fail on one inside a possessive repeat.
_OPTIONS = rf"(?:[\s,]++[\w-]++[=:]{_VALUE})*+"
_OPTION = rf"(?<![\w-])([\w-]++)[=:]({_VALUE})"

# Each one lists all headings, so their number multiplies the size of the document.
MAX_TOCS = 20


class Tool(NamedTuple):
    """A program that writes TOCs. `start` and `end` match the whole text of its two comments."""

    name: str
    start: str
    end: str
    end_marker: str
    # How it draws a list that is still empty. No bullet means that of the settings.
    bullet: str = ""
    indent: str = ""
    lists_headings_above: bool = False


_TOC_END = r"\s*(?i:toc ?stop|/toc)\s*"
OURS = Tool("marktidy", rf"\s*toc{_OPTIONS}\s*", _TOC_END, "<!-- tocstop -->")
# Start markers are tried in this order.
TOOLS = (
    OURS,
    Tool("md-toc", "TOC", f"TOC|{_TOC_END}", "<!--TOC-->"),
    Tool(
        "Markdown TOC",
        rf"\s*TOC(?!\s+ignore:){_OPTIONS}\s*",
        # JetBrains' editors write the same marker at both ends.
        f" TOC |{_TOC_END}",
        "<!-- /TOC -->",
    ),
    Tool("marksman", r"\s*toc:start\s*", r"\s*toc:end\s*", "<!--toc:end-->"),
    Tool("doctoc", r"\s*START doctoc\b.*", r"\s*END doctoc\b.*", "<!-- END doctoc -->"),
    Tool(
        "vim-markdown-toc",
        r"\s*vim-markdown-toc\s+\w+\s*",
        r"\s*vim-markdown-toc\s*",
        "<!-- vim-markdown-toc -->",
        bullet="*",
        indent="    ",
    ),
    Tool(
        "mdformat-toc",
        r"\s*(?i:mdformat-toc\s+start)\b.*",
        r"\s*(?i:mdformat-toc\s+end)\s*",
        "<!-- mdformat-toc end -->",
        bullet="-",
        lists_headings_above=True,
    ),
    Tool("gh-md-toc", r"\s*ts\s*", r"\s*te\s*", "<!--te-->", bullet="*", indent="   "),
    Tool(
        "Emacs",
        r"\s*markdown-toc start\b.*",
        r"\s*markdown-toc end\s*",
        "<!-- markdown-toc end -->",
    ),
    Tool("Sublime", r"\s*MarkdownTOC(?:\s.*)?", r"\s*/MarkdownTOC\s*", "<!-- /MarkdownTOC -->"),
)
_LIKELY_MARKER = regex(r"toc|<!--\s*t[se]\s*-->", re.IGNORECASE)
# Inside other HTML, a marker that is indented or follows text would turn into code or into part of
# a paragraph once the blank line after a list stood above it.
_STAYS_HTML = regex(r"\ufeff? {0,3}(?:<!--|\{/\*|</(?:details|div|nav)>)", re.IGNORECASE)
# Each tool's names for the two bounds, in lower case and without hyphens.
_MIN_LEVEL = ("minlevel", "depthfrom", "mindepth")
_MAX_LEVEL = ("maxlevel", "depthto", "maxdepth", "depth")
_LEVELS = frozenset("123456")
# mdformat-toc's and vim-markdown-toc's way. Unasked, both name GitHub, so that says nothing.
_NAMES_GITLAB = regex(r"""(?i)(?:--slug[= ]["']?|vim-markdown-toc\s+)gitlab\b""")


class Options(NamedTuple):
    min_level: int | None = None
    max_level: int | None = None
    levels: frozenset[int] | None = None
    ordered: bool = False
    # None where the marker does not say whether entries are links.
    linked: bool | None = None
    # The style of anchors, where the marker names another than its tool's default.
    anchors: str | None = None
    error: str | None = None

    @property
    def has_levels(self) -> bool:
        return bool(self.min_level or self.max_level or self.levels)


_TOO_MANY = Options(error=f"a document can have at most {MAX_TOCS} tables of contents")


class Marker(NamedTuple):
    starts: Tool | None
    ends: tuple[Tool, ...]
    options: Options
    # What keeps a further line in the marker's quote or list item.
    prefix: str
    within_block: Span


class Toc(NamedTuple):
    tool: Tool
    opening: tuple[Block, Marker]
    closing: tuple[Block, Marker] | None

    @property
    def options(self) -> Options:
        return self.opening[1].options

    @property
    def prefix(self) -> str:
        return self.opening[1].prefix

    @property
    def end_marker(self) -> str:
        return _spelled(self.tool.end_marker, self.opening[0].flavor)

    @property
    def problem(self) -> str | None:
        """Why the TOC cannot be refreshed."""
        if self.closing is None:
            return f"the table of contents has no end marker, {self.end_marker}"
        return self.options.error

    @property
    def start(self) -> Span:
        return span_in(self.opening[0], self.opening[1].within_block)

    @property
    def end(self) -> Span:
        """The end marker or, where there is none, the start marker."""
        block, marker = self.closing or self.opening
        return span_in(block, marker.within_block)

    @property
    def lines(self) -> range:
        return range(self.start.start.line, self.end.end.line + 1)

    @property
    def body(self) -> range:
        """The lines between the markers."""
        (first_block, first), (last_block, last) = self.opening, self.closing or self.opening
        start = first_block.start + first.within_block.end.line + 1
        return range(start, max(start, last_block.start + last.within_block.start.line))


@query
def tocs(document: Document) -> list[Toc]:
    """Every start marker, with its end marker where it has one."""
    found = _markers_in.everywhere(document)
    return _pair(found, verbatim(document)) if found else []


def check_usable(document: Document) -> None:
    for toc in tocs(document):
        if toc.problem:
            raise MarktidyError(f"line {toc.start.start.line + 1}: {toc.problem}")


def new_markers(flavor: Flavor, min_level: int | None, max_level: int | None) -> tuple[str, str]:
    start = with_levels("<!-- toc -->", min_level, max_level)
    return _spelled(start, flavor), _spelled(OURS.end_marker, flavor)


def with_levels(marker: str, min_level: int | None, max_level: int | None) -> str:
    """The start marker with the given bounds, in place of those that it has."""
    for names, key, level in (_MIN_LEVEL, "min", min_level), (_MAX_LEVEL, "max", max_level):
        if level:
            options = re.finditer(rf"\s*{_OPTION}", marker)
            for option in [each for each in options if _name(each[1]) in (*names, "levels")]:
                marker = marker.replace(option[0], "", 1)
            marker = f"{marker[:-3].rstrip()} {key}-level={level} {marker[-3:]}"
    return marker


def _spelled(comment: str, flavor: Flavor) -> str:
    return f"{{/*{comment[4:-3]}*/}}" if flavor.syntax.mdx else comment


def _name(key: str) -> str:
    return key.lower().replace("-", "").replace("_", "")


def _pair(entries: list[tuple[Block, list[Marker]]], hidden: Verbatim) -> list[Toc]:
    found: list[Toc] = []
    for block, markers in entries:
        for marker in markers:
            if hidden.at(block.start + marker.within_block.start.line):
                continue
            if found and found[-1].closing is None and found[-1].tool in marker.ends:
                found[-1] = found[-1]._replace(closing=(block, marker))
            elif marker.starts:
                opening = marker if len(found) < MAX_TOCS else marker._replace(options=_TOO_MANY)
                found.append(Toc(marker.starts, (block, opening), None))
    return found


@only_blocks_with("<!--", "{/*")
@per_block
def _markers_in(block: Block) -> list[Marker]:
    if not _LIKELY_MARKER.search(block.text_of("html_block")):
        return []
    return [marker for found in comments(block) if (marker := _marker(block, *found))]


def _marker(block: Block, node: Node, inline: Inline) -> Marker | None:
    written = unprefixed(block)[inline.start : inline.end]
    comment = written[4 if written[0] == "<" else 3 : -3]
    if not written.endswith(("-->", "*/}")) or "<!--" in comment:
        return None
    prefix = (
        "" if node.top_level else continuation_prefix(container_prefix(block.lines[node.start]))
    )
    starts = next((tool for tool in TOOLS if re.fullmatch(tool.start, comment, re.S)), None)
    ends = tuple(tool for tool in TOOLS if re.fullmatch(tool.end, comment, re.S))
    span = source_map(block).span(inline.start, inline.end)
    line = block.lines[span.start.line]
    if not _STAYS_HTML.match(line, len(prefix)):
        ends = ()
    is_indented = line[len(prefix) : len(prefix) + 4].expandtabs(4).startswith("    ")
    if is_indented or not (starts or ends):
        return None
    return Marker(starts, ends, _options(comment) if starts else Options(), prefix, span)


def _options(comment: str) -> Options:
    options = Options(anchors="gitlab" if _NAMES_GITLAB.search(comment) else None)
    for key, quoted in re.findall(_OPTION, comment):
        name, value = _name(key), quoted.strip("\"',").lower()
        is_on = value in ("1", "true")
        if name in _MIN_LEVEL or name in _MAX_LEVEL or name == "levels":
            # Sublime's way to say that there is no limit.
            given = ["6"] if (name, value) == ("depth", "0") else value.replace(" ", "").split(",")
            if not _LEVELS.issuperset(given) or (len(given) > 1 and name != "levels"):
                return Options(error=f"{key.lstrip('-')} must be a heading level, from 1 to 6")
            if name == "levels":
                options = options._replace(levels=frozenset(map(int, given)))
            elif name in _MIN_LEVEL:
                options = options._replace(min_level=int(given[0]))
            else:
                options = options._replace(max_level=int(given[0]))
        elif name in ("orderedlist", "style"):
            options = options._replace(ordered=is_on or value == "ordered")
        elif name in ("withlinks", "autolink"):
            options = options._replace(linked=is_on)
    if (options.min_level or 1) > (options.max_level or 6):
        return Options(error="the lowest level must not be greater than the highest")
    return options
