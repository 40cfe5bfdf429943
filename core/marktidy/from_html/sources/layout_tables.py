"""Tables that only place things, as in mail and on old pages, become plain blocks."""

from itertools import chain, islice

from marktidy.from_html.emitter.tables import cells_of, sections_of
from marktidy.from_html.page import ANY_HEADING, Page, child_elements
from marktidy.html.tree import Element
from marktidy.patterns import regex

_BLOCKS = f"{ANY_HEADING}, table, ul, ol, pre, blockquote, hr"
_BORDER = regex(r"border[\w-]*\s*:[^;]*\bsolid")


def unwrap_layout_tables(page: Page) -> None:
    tables = [one for one in page.with_tag(("table",)) if one.tag == "table" and is_layout(one)]
    for table in tables:
        rows = list(chain(*sections_of(table)))
        cells = [cell for row in rows for cell in cells_of(row)]
        for element in (table, *rows, *cells):
            element.tag = "div"


def is_layout(table: Element) -> bool:
    if table.attr("role") in ("presentation", "none") or table.has_class("hlist"):
        return True
    if child_elements(table, "thead", "caption"):
        return False
    rows: list[list[Element]] = []
    headers: list[Element] = []
    for row in filter(None, map(cells_of, chain(*sections_of(table)))):
        rows.append(row)
        headers += islice(filter(_is_header, row), 2)
        if len(rows) > 1 and (len(headers) > 1 or headers == rows[0]):
            return False
    cells = list(chain(*rows))
    if len(cells) <= 1:
        return True
    is_borderless = table.attr("border") == "0" or table.attr("cellspacing") == "0"
    is_borderless = is_borderless and table.attr("border") in (None, "0")
    is_borderless = is_borderless and not _BORDER.search(cells[0].attr("style") or "")
    if len(rows) in (1, len(cells)):
        # A row or a column of plain values is data; a spreadsheet's cells hold no paragraphs.
        page_parts = f"{_BLOCKS}, p, img" if is_borderless and len(rows) == 1 else _BLOCKS
        return table.select_one(page_parts) is not None
    if not is_borderless:
        return table.select_one(":scope table table") is not None
    # A grid that lays out a page has most of its text in the cells that hold the page's parts.
    parts = [cell for cell in cells if _holds_part_of_a_page(cell)]
    return bool(parts) and 2 * sum(map(_length, parts)) >= _length(table)


def _is_header(cell: Element) -> bool:
    """Whether the cell is a real header. Mail uses `th` for any cell that should stack."""
    return cell.tag == "th" and bool(_length(cell)) and cell.select_one(_BLOCKS) is None


def _holds_part_of_a_page(cell: Element) -> bool:
    inner = cell.select_one(f"{ANY_HEADING}, table")
    if inner is None:
        return False
    return inner.tag == "table" or bool(cell.attr("colspan")) or _length(inner) < _length(cell)


def _length(element: Element) -> int:
    return sum(map(len, element.stripped_strings))
