"""The comments, ours and other formatters', that mark text to leave alone."""

import re
from bisect import bisect_right
from operator import attrgetter
from typing import NamedTuple

from marktidy.document import Block, Document
from marktidy.document.caching.queries import only_blocks_with, per_block
from marktidy.document.source_map import source_map
from marktidy.document.verbatim import verbatim
from marktidy.patterns import regex
from marktidy.settings import CHECK_CODES

_LIKELY = regex(r"(?:<!--|\{/\*)\s*(?:mark|prettier|dprint|deno|rumdl)")
_COMMENT = regex(r"<!--|\{/\*")
_IGNORE = regex(
    r"<!--\s*(?P<tool>marktidy|prettier|dprint|deno-fmt|markdown-table-prettify)"
    r"-ignore(?:-(?P<scope>start|end|file))?(?P<words>[\s:][^<>]*?)?-->"
)
_LINT = regex(
    r"<!--\s*(?P<tool>markdownlint|rumdl)-"
    r"(?P<switch>disable-file|disable-next-line|disable|enable|capture|restore)"
    r"(?P<rules>\s[^<>]*?)?-->"
)
_LINT_SCOPES = {"disable-file": "file", "disable-next-line": "next", "disable": "start"}
# MD060 under its number, its names and its tag. A comment that names no rule means all of them.
_TABLE_RULE = frozenset({"md060", "table-column-style", "table-format", "table"})
_START = attrgetter("start")


class _Comment(NamedTuple):
    tool: str
    scope: str
    start: int
    end: int
    # The findings that it silences, where it names any. Formatting then goes on.
    codes: frozenset[str] = frozenset()


def ignored_lines(document: Document, *, own_only: bool = False, code: str = "") -> list[range]:
    """The ranges that formatting skips or, given a `code`, in which that finding is silenced.

    The ranges are in order. Other tools' comments are about tables alone.
    """
    return merged(_ranges(document, own_only, code))


def merged(ranges: list[range]) -> list[range]:
    """The same lines as ranges that are in order and do not touch."""
    result: list[range] = []
    for lines in sorted(ranges, key=_START):
        if result and lines.start <= result[-1].stop:
            result[-1] = range(result[-1].start, max(result[-1].stop, lines.stop))
        else:
            result.append(lines)
    return result


def is_ignored(ignored: list[range], line: int) -> bool:
    index = bisect_right(ignored, line, key=_START)
    return index > 0 and line in ignored[index - 1]


def _ranges(document: Document, own_only: bool, code: str) -> list[range]:
    ranges = []
    last = len(document.lines)
    opened: dict[str, int] = {}
    captured: set[str] = set()
    for block, found in _comments_in.everywhere(document):
        for tool, scope, start, end, codes in found:
            line = block.start + start
            if (own_only and tool != "marktidy") or verbatim(document).at(line):
                continue
            if codes and code not in codes:
                continue
            if scope == "file":
                return [range(last)]
            if scope == "next":
                ranges.append(next_element(document, block.start + end))
            elif scope == "capture":
                captured = captured | {tool} if tool in opened else captured - {tool}
            elif scope == "start" or (scope == "restore" and tool in captured):
                opened.setdefault(tool, line)
            elif tool in opened:
                ranges.append(range(opened.pop(tool), line))
    return ranges + [range(start, last) for start in opened.values()]


@only_blocks_with("<!--", "{/*")
@per_block
def _comments_in(block: Block) -> list[_Comment]:
    if not _LIKELY.search(block.text_of("html_block")):
        return []
    # Imported here because a save that comes this way seldom needs it.
    from marktidy.document.inline.inlines import comments

    found = []
    for node, comment in comments(block):
        text = source_map(block).text[comment.start : comment.end]
        if text.startswith("{"):
            text = f"<!--{text[3:-3]}-->"
        if ignore := _IGNORE.fullmatch(text):
            # A reason may follow the codes, after a colon or two hyphens.
            before_reason = re.split(r":|\s--", (ignore["words"] or "").lstrip(":"))[0]
            words = before_reason.replace(",", " ").split()
            codes = frozenset(words if set(CHECK_CODES).issuperset(words) else ())
            scope = ignore["scope"] or "next"
            found.append(_Comment(ignore["tool"], scope, node.start, node.end, codes))
        elif lint := _LINT.fullmatch(text):
            rules = (lint["rules"] or "").lower().replace(",", " ").split()
            if not rules or _TABLE_RULE.intersection(rules):
                scope = _LINT_SCOPES.get(lint["switch"], lint["switch"])
                found.append(_Comment(lint["tool"], scope, node.start, node.end))
    return found


def next_element(document: Document, line: int) -> range:
    """The lines of the first element from `line` on: a table, a quote, or a whole list."""
    start, end, kind = line, line, ""
    for block in document.blocks_in(max(line - 1, 0)):
        for node in block.nodes:
            if block.start + node.start < end:
                continue
            if kind and not (kind == node.kind == "item"):
                return range(start, end)
            end = block.start + node.end
            # Several tools' comments may be stacked above one table.
            is_comment = node.kind == "html_block" and _COMMENT.search(block.lines[node.start])
            kind = "" if is_comment else node.kind
    return range(start, end)
