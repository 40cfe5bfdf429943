"""A table is one block however long, so its rows are rendered and kept a slice at a time."""

import re
from collections.abc import Iterator
from functools import lru_cache
from heapq import nlargest
from html import unescape
from typing import NamedTuple
from zlib import crc32

from marktidy.document import Block
from marktidy.document.markdown_parser import Event, parse_events
from marktidy.render.givens import Givens
from marktidy.render.options import Options
from marktidy.render.writer import Fragment, Writer
from marktidy.tables.width import text_widths

LONG_TABLE_LINES = 256
# To size columns by their content, a browser lays out every row again at each keystroke. Past
# this many lines the live page is told the widths, and lays out only the slice that changed.
_FIXED_LAYOUT_LINES = 1000
_ROWS_IN_A_SLICE = 64
# In characters. Wider columns share the rest of the page, and wrap.
_WIDEST_FIXED = 24
_CHARACTER_PIXELS = 10
_PADDING_PIXELS = 28


class _Slice(NamedTuple):
    header: str
    rows: str
    has_embedded_html: bool
    widths: list[int]


def long_table(block: Block, context: str, options: Options) -> Fragment:
    [table] = block.nodes
    lines = block.source.split("\n")
    head, delimiters = lines[table.start : table.start + 2]
    slices = []
    for rows in _cut(lines[table.start + 2 : table.end]):
        slices.append(_slice("\n".join([head, delimiters, *rows]), context, options))
        # Later slices need a header only to be a table, and the real one may be very long.
        head = re.sub("[-:]+", "x", delimiters)
    is_fixed = options.live and table.end - table.start > _FIXED_LAYOUT_LINES
    body = ("</tbody>\n<tbody>\n" if is_fixed else "").join([each.rows for each in slices])
    html = f"{slices[0].header}<tbody>\n{body}</tbody>\n</table>\n"
    if is_fixed:
        html = _with_fixed_columns(html, slices)
    after = options.line_count(len(lines) - table.end + 2)
    return Fragment(
        options.line_count(table.start) + html + after,
        any(each.has_embedded_html for each in slices),
    )


def _cut(rows: list[str]) -> Iterator[list[str]]:
    # By content, so that a new row does not move every later cut.
    start = 0
    for end, row in enumerate(rows, 1):
        is_cut = crc32(row.encode("utf-8", "replace")) % _ROWS_IN_A_SLICE == 0
        if (is_cut and end - start > 8) or end - start == 8 * _ROWS_IN_A_SLICE or end == len(rows):
            yield rows[start:end]
            start = end


@lru_cache(maxsize=1024)
def _slice(source: str, context: str, options: Options) -> _Slice:
    events, first_line = parse_events(source, context)
    fragment = Writer(options, Givens(), first_line, {}).write(events)
    header, _, body = fragment.html.partition("<tbody>\n")
    rows = body.removesuffix("</tbody>\n</table>\n") + options.line_count(source.count("\n") - 1)
    return _Slice(header, rows, fragment.has_embedded_html, _widths(events) if options.live else [])


def _widths(events: list[Event]) -> list[int]:
    """The width of the widest text in each column."""
    rows: list[list[str]] = []
    for name, _, _, text, _ in events:
        if name == "table_row":
            rows.append([])
        elif name == "table_cell":
            rows[-1].append("")
        elif name in ("text", "code", "math") and rows:
            rows[-1][-1] += unescape(text)
    return [max(text_widths(column)) for column in zip(*rows, strict=False)]


def _with_fixed_columns(table: str, slices: list[_Slice]) -> str:
    columns, total = [], 0
    for widths in zip(*(each.widths for each in slices), strict=False):
        # In steps of four and without the widest slice, so that few keystrokes change a width.
        characters = min(nlargest(2, widths)) // 4 * 4 + 4
        pixels = min(characters, _WIDEST_FIXED) * _CHARACTER_PIXELS + _PADDING_PIXELS
        columns.append(f'<col width="{pixels}" />' if characters <= _WIDEST_FIXED else "<col />")
        total += pixels
    start, _, rest = table.partition(">")
    return f'<div class="long-table">{start} width="{total}">{"".join(columns)}{rest}</div>\n'
