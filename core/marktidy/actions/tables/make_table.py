"""Makes a table of selected text with pipes, TSV or CSV, or of an HTML table.

With nothing selected it takes the rows at the cursor or just above it, if they start with a pipe or
the action is asked for by name.

Before:

    $0Tea;Price
    "Sencha; first flush";4,50$0

After:

    | Tea                 | Price |
    | ------------------- | ----- |
    | Sencha; first flush | 4,50  |
"""

from itertools import pairwise

from marktidy.actions.offer import Context, Offer, Outcome
from marktidy.actions.tables.unselected_rows import has_empty_corner, prefix_of, rows_around
from marktidy.document import Document, Position, Span
from marktidy.document.editing import replace_lines
from marktidy.document.prefixes import continuation_prefix, has_text
from marktidy.document.verbatim import verbatim
from marktidy.tables.rows import read_alignments
from marktidy.tables.table import row_prefix

_SAMPLE_LINES = 20
_SAMPLE_COLUMNS = 2000


def make_table(context: Context) -> Offer | None:
    document, lines = context.document, context.selection.lines
    line = document.lines[lines[0]]
    is_header = context.invoked and line.lstrip(" \t>").startswith("|") and line.count("|") > 1
    if len(lines) < 2 and not (context.by_name or is_header):
        return None
    if context.selection.is_empty:
        # A paste that ends with a line end leaves the cursor below it.
        is_below = lines[0] > 0 and not has_text(line)
        if not _may_be_row(document, lines[0] - is_below):
            return None
        lines = rows_around(document, lines[0] - is_below)
    if not _may_be_row(document, lines[0]):
        return None
    from marktidy.actions.tables.importing import import_table
    from marktidy.actions.tables.importing.separators import NAMES, likely_source

    prefix = prefix_of(document, lines[0])
    sample = [row[:_SAMPLE_COLUMNS] for row in _rows(document, lines[:_SAMPLE_LINES], prefix)]
    source = likely_source("\n".join(sample))
    if source is None and context.by_name and any("," in row or ";" in row for row in sample):
        source = "csv"
    # In the menu, converting HTML has its own entry.
    if source is None or (source == "html" and not context.by_name):
        return None

    def perform() -> Outcome:
        text = "\n".join(_rows(document, lines, prefix))
        table, note = import_table(text, source, context.settings)
        if source == "html":
            from marktidy.from_html import convert

            # Whatever else is selected, such as a caption, must not be lost.
            table = convert(text, context.settings).markdown.rstrip("\n").split("\n")
        further = continuation_prefix(prefix)
        new = [prefix + table[0], *((further + line).rstrip(" ") for line in table[1:])]
        # Under the text of a quote or a list item, unindented rows would only continue it.
        above = document.nodes_at(lines[0])
        if not prefix and len(above) > 1 and above[-1].start < lines[0]:
            new.insert(0, "")
        # A line right under a table would become one more row.
        if lines.stop < len(document.lines) and has_text(document.lines[lines.stop]):
            new.append(further.rstrip(" "))
        edit = replace_lines(document, lines.start, lines.stop, new)
        return Outcome([edit], _first_cell(new, lines.start), message=note)

    return Offer(f"Make table from {NAMES[source]}", perform)


def _first_cell(lines: list[str], start: int) -> Span | None:
    """The start of the header's first cell. Titles may stand above the table."""
    for number, (header, below) in enumerate(pairwise(lines), start):
        if "|" in header and read_alignments(below.removeprefix(row_prefix(below))):
            border = header.index("|") + 1
            padding = len(header[border:]) - len(header[border:].lstrip(" "))
            is_empty = header.startswith("|", border + padding)
            return Span.caret(Position(number, border + (1 if is_empty else padding)))
    return None


def _may_be_row(document: Document, line: int) -> bool:
    nodes = document.nodes_at(line)
    kinds = {node.kind for node in nodes}
    if "code_block" in kinds:
        # TSV whose first cells are empty parses as indented code.
        first = document.lines[nodes[-1].start]
        starts_empty = first.startswith("\t") and "\t" in first.strip()
        if not (starts_empty or has_empty_corner(document, line)):
            return False
    return not (kinds & {"table", "front_matter"} or verbatim(document).at(line))


def _rows(document: Document, lines: range, prefix: str) -> list[str]:
    first, *others = document.lines[lines.start : lines.stop]
    further = continuation_prefix(prefix)
    others = ["" if row == further.rstrip() else row.removeprefix(further) for row in others]
    return [first.removeprefix(prefix), *others]
