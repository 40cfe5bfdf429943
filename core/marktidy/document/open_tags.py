"""A site's tags and expressions that run over several lines.

A generator reads them before the Markdown, so what looks like a table inside one is none, and
padding a row that holds one end of it would put pipes into the tag.
"""

import re
from bisect import bisect_right
from itertools import accumulate
from operator import attrgetter
from typing import NamedTuple

from marktidy.document.blocks import PROSE, Block
from marktidy.document.caching.queries import only_blocks_with, per_block, query
from marktidy.document.document import Document
from marktidy.document.inline.syntax import CODE_SPAN, ESCAPE
from marktidy.document.lines import Position
from marktidy.document.verbatim import verbatim
from marktidy.patterns import regex

# Whichever starts first hides the others. All generators' openers count in every flavor, since a
# page may pass through a template engine that no configuration shows.
_NO_OPENER = rf"{ESCAPE}|{CODE_SPAN}|<!--.*?-->"
# Between two words, a bare `<%` is prose about it.
_CODE_OPENER = r"(?<!\w )<%|<%(?![ ,.]+\w|[,.]\n)"
_OPENER = regex(rf"(?P<opener>\{{\{{[<%]?|\{{%|\{{#(?![\w])|{_CODE_OPENER})|{_NO_OPENER}")
_MDX_OPENER = regex(rf"(?P<opener>\{{|<[A-Za-z])|{_NO_OPENER}")
# Liquid's and Jinja's tags, Jinja's comments, and Templater's, EJS's and ERB's code.
_CLOSERS = {"{%": "%}", "{#": "#}", "<%": "%>"}
_STRING = r""""(?:[^"\\\n]|\\.)*+"|`[^`]*+`"""
_SHORTCODE = regex(rf"(?s)\{{\{{[<%](?:{_STRING}|(?![>%]\}}\}}|\{{\{{).)*+[>%]\}}\}}")
# Vue's, Liquid's, Jinja's and mdBook's `{{ … }}`, with up to two depths of braces inside.
_VALUE = regex(rf"\{{\{{(?:{_STRING}|[^{{}}]|\{{(?:[^{{}}]|\{{[^{{}}]*+\}})*+\}})*+\}}\}}")
_STOP = attrgetter("stop")


class _Tags(NamedTuple):
    closed: list[range]
    first_unclosed: int | None


def is_in_code_of_site(document: Document, lines: range) -> bool:
    """Whether a table on these lines is part of display math, highlighted code or an open tag."""
    regions = verbatim(document)
    # A closing fence right under the table counts among its lines, and so may an opening one.
    if regions.regions and (regions.at(lines[0]) or regions.at(lines[-1])):
        return True
    tags = open_tags(document)
    index = bisect_right(tags, lines.start, key=_STOP)
    return index < len(tags) and tags[index].start < lines.stop


def open_tags(document: Document) -> list[range]:
    """The lines of each tag, in order."""
    return _tags_of(document).closed


def first_unclosed_tag(document: Document) -> int | None:
    """The line of the first opener without a closer. Until it has one, it is mere text."""
    return _tags_of(document).first_unclosed


def _tags_of(document: Document) -> _Tags:
    # Most pages have no opener, and are spared joining their lines after each key.
    has_openers = _openers_in.everywhere(document)
    return _open_tags(document, document.revision) if has_openers else _Tags([], None)


@query
def _open_tags(document: Document, _revision: int) -> _Tags:
    text = "\n".join(document.lines)
    starts = [0, *accumulate(len(line) + 1 for line in document.lines)]
    tags: list[range] = []
    unclosed, done = None, 0
    # The openers whose closer stands nowhere below, so that each costs one search at most.
    hopeless: set[str] = set()
    for block, openers in _openers_in.everywhere(document):
        for (offset, column), opener in openers:
            line = block.start + offset
            start = starts[line] + column
            if start < done or opener in hopeless:
                continue
            if end := _end_of(opener, text, start):
                tags.append(range(line, bisect_right(starts, end - 1)))
                done = end
                continue
            unclosed = line if unclosed is None else unclosed
            if not opener.startswith("{{"):
                hopeless.add(opener)
    return _Tags(tags, unclosed)


@only_blocks_with("{", "<")
@per_block
def _openers_in(block: Block) -> list[tuple[Position, str]]:
    """The first opener of each line that the line does not close."""
    is_mdx = block.flavor.syntax.mdx
    if not (is_mdx or block.has_any(("{{", "{%", "{#", "<%"))):
        return []
    # The parser has already read MDX's tags and expressions that start a line.
    kinds = PROSE | {"container_fence"} | (set() if is_mdx else {"html_block", "site_code"})
    found = []
    for node in block.nodes:
        for offset in range(node.start, node.end) if node.kind in kinds else ():
            line = block.lines[offset]
            if ("{" in line or "<" in line) and (opener := _left_open(line, is_mdx=is_mdx)):
                found.append((Position(offset, opener.start()), opener[0]))
    return found


def _left_open(line: str, *, is_mdx: bool) -> re.Match[str] | None:
    pattern, at = _MDX_OPENER if is_mdx else _OPENER, 0
    # What takes in the added line feed has not ended.
    line += "\n"
    while found := pattern.search(line, at):
        at = found.end()
        if found["opener"] and not (at := _end_of(found[0], line, found.start())):
            return found
    return None


def _end_of(opener: str, text: str, start: int) -> int:
    """Where the tag that opens at `start` ends, or 0 if the text ends first."""
    if closer := _CLOSERS.get(opener):
        found = text.find(closer, start + len(opener))
        return 0 if found < 0 else found + len(closer)
    if opener.startswith("{{"):
        whole = (_VALUE if opener == "{{" else _SHORTCODE).match(text, start)
        return whole.end() if whole else 0
    from marktidy.document.parsing.jsx import script_end, tag_end

    # A `<` that opens no tag is text, and ends at once.
    end = script_end(text, start) if opener == "{" else (tag_end(text, start) or start + 1)
    is_cut_off = end == len(text) and not text.endswith(("}", ">"))
    return 0 if is_cut_off else end
