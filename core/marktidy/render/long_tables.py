"""A table is one block however long, so its rows are rendered and kept a slice at a time."""

from collections.abc import Callable
from functools import lru_cache
from heapq import nlargest
from html import unescape
from typing import NamedTuple

from marktidy.document import Block
from marktidy.document.markdown_parser import Event, parse_events
from marktidy.flavors import Flavor
from marktidy.render.fragments import Fragment, Section, section_of
from marktidy.render.options import Options
from marktidy.render.placement import Placement
from marktidy.render.rewriting import markdown_of
from marktidy.render.slices import as_table, table_slices
from marktidy.render.writer import Writer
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
    rows: str
    has_embedded_html: bool
    # For the live page: the rows, complete in themselves, and the widest text in each column.
    part: Section | None
    widths: list[int]


def long_table(block: Block, context_of: Callable[[str], str], options: Options) -> Fragment:
    """`context_of` gives the definitions that some Markdown may use."""
    [table] = block.nodes
    slices = [_slice(lines, context_of, block.flavor, options) for lines in table_slices(block)]
    before = options.line_count(table.start)
    after = options.line_count(len(block.lines) - table.end + 2)
    if options.marks_lines and table.end - table.start > _FIXED_LAYOUT_LINES:
        html = f'{slices[0].header}<tbody class="parts"></tbody>\n</table>\n'
        parts = tuple(each.part for each in slices if each.part)
        html = before + _with_fixed_columns(html, slices) + after
        return Fragment(html, slices[0].has_embedded_html, parts=parts)
    body = "".join([each.rows for each in slices])
    html = f"{before}{slices[0].header}<tbody>\n{body}</tbody>\n</table>\n{after}"
    return Fragment(html, any(each.has_embedded_html for each in slices))


@lru_cache(maxsize=4096)
def _slice(
    lines: tuple[str, ...], context_of: Callable[[str], str], flavor: Flavor, options: Options
) -> _Slice:
    source, _ = markdown_of(as_table(lines, flavor), Placement(), options.strict)
    events, first_line = parse_events(source, context_of(source))
    fragment = Writer(source, first_line, options, Placement(), {}).write(events)
    header, _, body = fragment.html.partition("<tbody>\n")
    count = options.line_count(len(lines) - 2)
    rows = body.removesuffix("</tbody>\n</table>\n")
    if not options.marks_lines:
        return _Slice(header, rows, fragment.has_embedded_html, None, [])
    whole = section_of([Fragment(f"<table><tbody>{rows}", fragment.has_embedded_html)], 0)
    own = whole.html.partition("<table><tbody>")[2].removesuffix("</tbody></table>")
    part = Section(own + count, len(lines) - 2)
    return _Slice(header, rows + count, fragment.has_embedded_html, part, _widths(events))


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
