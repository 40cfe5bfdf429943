"""Reads a table into a grid of Markdown cells, for the one aligner to draw."""

import re
from collections import defaultdict

from marktidy.document.limits import check_table_area
from marktidy.from_html.emitter.dialect import Dialect
from marktidy.from_html.emitter.escaping import escape_text
from marktidy.from_html.emitter.joining import PARAGRAPH, TABLE
from marktidy.from_html.emitter.marks import BREAK, CONTROLS
from marktidy.from_html.emitter.writer import Writer
from marktidy.from_html.page import child_elements, number_of
from marktidy.html.tree import Element
from marktidy.patterns import regex
from marktidy.tables.layout import draw_table

# Browsers take no larger span.
_MAX_COLUMN_SPAN = 1000
_TEXT_ALIGN = regex(r"(?<![\w-])text-align\s*:\s*(?:-\w+-)?(\w+)", re.IGNORECASE)
_ALIGNMENTS = {"left": "left", "center": "center", "right": "right", "end": "right"}
_SECTIONS = ("thead", "tbody", "tfoot")


def table(writer: Writer, element: Element) -> None:
    writer.end_run()
    for caption in child_elements(element, "caption"):
        writer.walk(caption)
        writer.end_run()
    if writer.one_line:
        rows = [" / ".join(filter(None, row)) for row in _read_cells(writer, element)[0]]
        writer.blocks += [(PARAGRAPH, row) for row in rows if row]
        return
    cells, alignments = read_table(writer, element)
    if any(map(any, cells)) or element.select_one("th"):
        text = "\n".join(draw_table(cells, alignments, writer.table_settings))
        writer.count_copied(len(text))
        writer.blocks.append((TABLE, text))


def read_table(writer: Writer, element: Element) -> tuple[list[list[str]], list[str]]:
    """The rows, header first, and each column's alignment."""
    rows, alignments = _read_cells(writer, element)
    return [[cell.replace("|", "\\|") for cell in row] for row in rows], alignments


def text_to_cell(text: str, dialect: Dialect) -> str:
    """Plain text as the Markdown of one cell."""
    if not text.isprintable():
        text = text.replace("\r\n", "\n").translate(CONTROLS).strip("\t\n ")
        text = text.replace("\t", " ").replace("\n", BREAK)
    text = dialect.respell(escape_text(text.strip(" "), False, ()))
    return text.replace(BREAK, dialect.break_tag).replace("|", "\\|")


def sections_of(element: Element) -> list[list[Element]]:
    """The table's own rows, section by section, in the order shown."""
    sections = sorted(child_elements(element, *_SECTIONS), key=lambda one: _SECTIONS.index(one.tag))
    return [child_elements(section, "tr") for section in [*sections, element]]


def cells_of(row: Element) -> list[Element]:
    return child_elements(row, "td", "th")


def alignment_of(element: Element) -> str:
    styled = _TEXT_ALIGN.search(element.attr("style") or "")
    return _ALIGNMENTS.get((styled[1] if styled else element.attr("align") or "").lower(), "")


def _read_cells(writer: Writer, element: Element) -> tuple[list[list[str]], list[str]]:
    rows: list[list[str]] = []
    header: dict[int, str] = {}
    body: dict[int, set[str]] = defaultdict(set)
    sections = sections_of(element)
    height, width = sum(map(len, sections)), 0
    for section in sections:
        # For each column, the first row that no cell from above reaches into.
        free_from: dict[int, int] = {}
        for number, row_element in enumerate(section):
            row: list[str] = []
            for cell in cells_of(row_element):
                while free_from.get(len(row), 0) > number:
                    row.append("")
                column, text = len(row), writer.line_of(cell)
                columns = min(number_of(cell, "colspan", 1) or 1, _MAX_COLUMN_SPAN)
                row += [text, *[""] * (columns - 1)]
                if (down := number_of(cell, "rowspan", 1)) != 1:
                    end = number + (down or len(section))
                    free_from.update(dict.fromkeys(range(column, column + columns), end))
                if columns == 1 and not rows:
                    header[column] = alignment_of(cell)
                elif columns == 1 and text:
                    body[column].add(alignment_of(cell))
                if column >= width:
                    width = column + 1
                    check_table_area(height, width)
            writer.count_copied(len(row) * 8)
            if row or free_from:
                rows.append(row)
    # A span that reaches past every cell makes no columns of its own.
    rows = [row[:width] for row in rows]
    return rows, [_column_alignment(header.get(at, ""), body[at]) for at in range(width)]


def _column_alignment(header: str, body: set[str]) -> str:
    """The alignment that all cells of the body agree on, or else the header's."""
    return (len(body) == 1 and body.pop()) or header
