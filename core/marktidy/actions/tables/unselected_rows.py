"""Finds the lines that Make table takes where nothing is selected."""

from statistics import mode

from marktidy.document import Document
from marktidy.document.lines import BOM
from marktidy.document.prefixes import container_prefix, continuation_prefix
from marktidy.patterns import regex
from marktidy.tables.table import first_prefix, row_prefix

_SEPARATORS = "\t|;,"
# A cell whose opening quote has not been closed by the end of the text.
_OPEN_CELL = regex(r'(?m)(?:^|[\t;,])"(?:[^"]|"")*+\Z')
_NEVER_ROWS = frozenset({"table", "front_matter", "container_fence", "site_code"})


def rows_around(document: Document, line: int) -> range:
    """The paragraph at the line, and the rows around it that pass for headings, items or quotes."""
    own = _with_quoted_cells(document, _paragraph_around(document, line))
    start, stop = own.start, own.stop
    while start and _may_be_row(document, start - 1):
        start -= 1
    while stop < len(document.lines) and _may_be_row(document, stop):
        stop += 1
    run = range(start, stop)
    rows = _with_most_separators(document, run) if run != own else []
    if not rows:
        return own
    first = min(rows[0], own.start)
    # The rows of a list item or a quote end with it.
    further = continuation_prefix(prefix_of(document, first))
    inside = all(document.lines[at].startswith(further) for at in range(first + 1, own.stop))
    end = own.stop
    while end <= rows[-1] and document.lines[end].startswith(further):
        end += 1
    return range(first, end) if inside else own


def _paragraph_around(document: Document, line: int) -> range:
    """The paragraph at the line, with a header above it that the parser takes for code."""
    leaf = document.nodes_at(line + has_empty_corner(document, line))[-1:]
    if not leaf:
        return range(line, line + 1)
    start = leaf[0].start
    return range(start - (start > 0 and has_empty_corner(document, start - 1)), leaf[0].end)


def _with_quoted_cells(document: Document, rows: range) -> range:
    """The rows, and the paragraphs around them that only a blank line in a quoted cell parts."""

    def is_in_quotes(lines: range) -> bool:
        return sum(document.lines[at].count('"') for at in lines) % 2 == 1

    def paragraph_at(line: int) -> range | None:
        is_row = 0 <= line < len(document.lines) and _may_be_row(document, line)
        return _paragraph_around(document, line) if is_row else None

    if not is_in_quotes(rows):
        return rows
    above, below = paragraph_at(rows.start - 2), paragraph_at(rows.stop + 1)
    for upper, lower in (above, rows), (rows, below):
        if (
            upper
            and lower
            and upper.stop < lower.start
            and is_in_quotes(upper) == is_in_quotes(lower)
        ):
            text = "\n".join(document.lines[upper.start : upper.stop])
            if _OPEN_CELL.search(text):
                return range(upper.start, lower.stop)
    return rows


def has_empty_corner(document: Document, line: int) -> bool:
    """Whether the line is a header with an empty first cell, which parses as indented code."""
    if line + 1 == len(document.lines):
        return False
    kinds = [node.kind for at in (line, line + 1) for node in document.nodes_at(at)[-1:]]
    text = document.lines[line].lstrip(" >")
    return kinds == ["code_block", "paragraph"] and text.startswith(("\t", "|"))


def prefix_of(document: Document, line: int) -> str:
    block, text = document.block_at(line), document.lines[line]
    around = [node for node in block.nodes if node.start <= line - block.start < node.end]
    if len(around) < 2:
        return text[:1] if text.startswith(BOM) else ""
    # A tab that the next row lacks ends an empty first cell.
    if "\t" in container_prefix(text) and line + 1 < len(document.lines):
        before_tab = text.partition("\t")[0]
        if continuation_prefix(before_tab) == row_prefix(document.lines[line + 1]):
            return before_tab
    if around[-1].start == line - block.start:
        return first_prefix(block, around[-1])
    return row_prefix(container_prefix(text))


def _may_be_row(document: Document, line: int) -> bool:
    text = document.lines[line].lstrip(" >")
    is_fence = text.startswith(("```", "~~~"))
    kinds = {node.kind for node in document.nodes_at(line)}
    return bool(text.strip()) and not (is_fence or kinds & _NEVER_ROWS)


def _with_most_separators(document: Document, run: range) -> list[int]:
    """The lines that have the commonest separator as often as most do. `## Tea, hot` is no row."""
    lines = document.lines[run.start : run.stop]
    separator = max(_SEPARATORS, key=lambda each: sum(each in line for line in lines))
    usual = mode([line.count(separator) for line in lines if separator in line] or [1])
    return [
        number
        for number, line in zip(run, lines, strict=True)
        if line.count(separator) >= usual and not line.lstrip(" >").startswith("##")
    ]
