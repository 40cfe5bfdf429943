"""Tables that only place things, as in mail and on old pages, become plain blocks."""

from marktidy.from_html.emitter.tables import cells_of, sections_of
from marktidy.from_html.page import Page, child_elements
from marktidy.html.tree import Element

_HEADINGS = "h1, h2, h3, h4, h5, h6"
_BLOCKS = f"{_HEADINGS}, table, ul, ol, pre, blockquote, hr"


def unwrap_layout_tables(page: Page) -> None:
    for table in [
        one for one in page.with_tag(("table",)) if one.tag == "table" and is_layout(one)
    ]:
        rows = [row for section in sections_of(table) for row in section]
        cells = [cell for row in rows for cell in cells_of(row)]
        for element in (table, *rows, *cells):
            element.tag = "div"


def is_layout(table: Element) -> bool:
    if table.attr("role") in ("presentation", "none") or table.has_class("hlist"):
        return True
    if any(child.tag in ("thead", "caption") for child in child_elements(table)):
        return False
    rows = [cells for section in sections_of(table) for cells in map(cells_of, section) if cells]
    if any(cell.tag == "th" for row in rows for cell in row):
        return False
    columns = max(map(len, rows), default=0)
    if len(rows) <= 1 and columns <= 1:
        return True
    is_borderless = table.attr("border") == "0" or table.attr("cellspacing") == "0"
    is_borderless = is_borderless and table.attr("border") in (None, "0")
    if len(rows) == 1 or columns == 1:
        # A row or a column of plain values is data; a spreadsheet's cells hold no paragraphs.
        signs = f"{_BLOCKS}, p, img" if is_borderless and len(rows) == 1 else _BLOCKS
        return table.select_one(signs) is not None
    return (
        table.select_one(f"{_HEADINGS}, table" if is_borderless else ":scope table table")
        is not None
    )
