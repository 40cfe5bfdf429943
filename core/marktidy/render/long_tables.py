"""A table is one block however long, so its rows are rendered and kept a slice at a time."""

from collections.abc import Callable
from heapq import nlargest
from html import unescape
from typing import NamedTuple

from marktidy.document import Block
from marktidy.document.caching.queries import per_block
from marktidy.document.parsing.markdown_parser import Event, parse_events
from marktidy.render.fragments import Fragment, Part, joined
from marktidy.render.options import Options
from marktidy.render.placement import Placement
from marktidy.render.sites.rewriting import markdown_of
from marktidy.render.slices import table_slices
from marktidy.render.writing.writer import Writer
from marktidy.tables.width import text_widths

# To size columns by their content, a browser lays out every row again at each keystroke. Past
# this many lines the live page is told the widths, and lays out only the slice that changed.
_FIXED_LAYOUT_LINES = 1000
# In characters. Wider columns share the rest of the page, and wrap.
_WIDEST_FIXED = 24
_CHARACTER_PIXELS = 10
_PADDING_PIXELS = 28


class _Slice(NamedTuple):
    header: str
    rows: Fragment
    # For the live page: the widest text in each column.
    widths: list[int]


def long_table(block: Block, context_of: Callable[[str], str], options: Options) -> Fragment:
    """`context_of` gives the definitions that some Markdown may use."""
    [table], blocks = block.nodes, table_slices(block)
    slices = [_rendered(each, context_of, options) for each in blocks]
    header, end = slices[0].header, "</tbody>\n</table>\n"
    # Each slice counts its lines but for the two of its head.
    count = options.line_count(2)
    whole = joined([each.rows for each in slices])
    whole.html = f"{header}<tbody>\n{whole.html}{end}{count}"
    if options.marks_lines and table.end - table.start > _FIXED_LAYOUT_LINES:
        whole.frame = _with_fixed_columns(f'{header}<tbody class="parts">{end}', slices) + count
        pairs = zip(blocks, slices, strict=True)
        whole.parts = tuple([Part(own, each.rows, len(own.lines) - 2) for own, each in pairs])
    return whole


@per_block
def _rendered(block: Block, context_of: Callable[[str], str], options: Options) -> _Slice:
    source, _ = markdown_of(block, Placement(), options.strict)
    events, first_line = parse_events(source, context_of(source))
    rows = Writer(source, first_line, options, Placement(), {}).write(events)
    header, _, body = rows.html.partition("</tr>\n</thead>\n<tbody>\n")
    rows.html = body.removesuffix("</tbody>\n</table>\n") + options.line_count(len(block.lines) - 2)
    return _Slice(
        f"{header}</tr>\n</thead>\n", rows, _widths(events) if options.marks_lines else []
    )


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
