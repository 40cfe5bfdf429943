"""Makes a table of selected text with pipes, TSV or CSV, or of an HTML table.

With nothing selected it takes the paragraph under the cursor, if that starts with a pipe or the
action is asked for by name.

Before:

    $0Tea;Price
    "Sencha; first flush";4,50$0

After:

    | Tea                 | Price |
    | ------------------- | ----- |
    | Sencha; first flush | 4,50  |
"""

from marktidy.actions.offer import Context, Offer, Outcome
from marktidy.document import Document
from marktidy.document.editing import replace_lines
from marktidy.document.prefixes import container_prefix, continuation_prefix
from marktidy.document.verbatim import verbatim
from marktidy.tables.table import first_prefix, row_prefix

_SAMPLE_LINES = 20
_SAMPLE_COLUMNS = 2000


def make_table(context: Context) -> Offer | None:
    document, lines = context.document, context.selection.lines
    line = document.lines[lines[0]]
    is_header = context.invoked and line.lstrip(" \t>").startswith("|") and line.count("|") > 1
    if len(lines) < 2 and not (context.by_name or is_header):
        return None
    if context.selection.is_empty:
        lines = _rows_around(document, lines[0])
    if not _may_be_rows(document, lines):
        return None
    from marktidy.actions.tables.importing import import_table
    from marktidy.actions.tables.importing.separators import NAMES, likely_source

    prefix = _prefix_of(document, lines[0])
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
        if lines.stop < len(document.lines) and document.lines[lines.stop].strip(" \t>"):
            new.append(further.rstrip(" "))
        return Outcome([replace_lines(document, lines.start, lines.stop, new)], message=note)

    return Offer(f"Make table from {NAMES[source]}", perform)


def _rows_around(document: Document, line: int) -> range:
    """The paragraph at the line, with a header above it that the parser takes for code."""
    leaf = document.nodes_at(line + _has_empty_corner(document, line))[-1:]
    if not leaf:
        return range(line, line + 1)
    start = leaf[0].start
    return range(start - (start > 0 and _has_empty_corner(document, start - 1)), leaf[0].end)


def _has_empty_corner(document: Document, line: int) -> bool:
    """Whether the line is a header with an empty first cell, which parses as indented code."""
    if line + 1 == len(document.lines):
        return False
    kinds = [node.kind for at in (line, line + 1) for node in document.nodes_at(at)[-1:]]
    text = document.lines[line].lstrip(" >")
    return kinds == ["code_block", "paragraph"] and text.startswith(("\t", "|"))


def _may_be_rows(document: Document, lines: range) -> bool:
    kinds = {node.kind for node in document.nodes_at(lines[0])}
    first = document.lines[lines[0]]
    starts_empty = first.startswith("\t") and "\t" in first.strip()
    is_code = "code_block" in kinds and not (starts_empty or _has_empty_corner(document, lines[0]))
    return not (is_code or kinds & {"table", "front_matter"} or verbatim(document).at(lines[0]))


def _prefix_of(document: Document, line: int) -> str:
    block, text = document.block_at(line), document.lines[line]
    around = [node for node in block.nodes if node.start <= line - block.start < node.end]
    if len(around) < 2:
        return text[:1] if text.startswith("\ufeff") else ""
    # A tab that the next row lacks ends an empty first cell.
    if "\t" in container_prefix(text) and line + 1 < len(document.lines):
        before_tab = text.partition("\t")[0]
        if continuation_prefix(before_tab) == row_prefix(document.lines[line + 1]):
            return before_tab
    if around[-1].start == line - block.start:
        return first_prefix(block, around[-1])
    return row_prefix(container_prefix(text))


def _rows(document: Document, lines: range, prefix: str) -> list[str]:
    first, *others = document.lines[lines.start : lines.stop]
    further = continuation_prefix(prefix)
    others = ["" if row == further.rstrip() else row.removeprefix(further) for row in others]
    return [first.removeprefix(prefix), *others]
