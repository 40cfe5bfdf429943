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
_TITLES = {"html": "HTML", "pipes": "text with pipes", "tsv": "TSV", "csv": "CSV"}


def make_table(context: Context) -> Offer | None:
    document, lines = context.document, context.selection.lines
    line = document.lines[lines[0]]
    is_header = context.invoked and line.lstrip(" \t>").startswith("|") and line.count("|") > 1
    if len(lines) < 2 and not (context.by_name or is_header):
        return None
    leaf = document.nodes_at(lines[0])[-1:]
    if context.selection.is_empty and leaf:
        lines = range(leaf[0].start, leaf[0].end)
    if not _may_be_rows(document, lines):
        return None
    from marktidy.actions.table_import import import_table, likely_source

    prefix = _prefix_of(document, lines[0])
    sample = [row[:_SAMPLE_COLUMNS] for row in _rows(document, lines[:_SAMPLE_LINES], prefix)]
    source = likely_source(sample)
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

    return Offer(f"Make table from {_TITLES[source]}", perform)


def _may_be_rows(document: Document, lines: range) -> bool:
    kinds = {node.kind for node in document.nodes_at(lines[0])}
    first = document.lines[lines[0]]
    # A row of TSV whose first cell is empty looks like indented code.
    is_code = "code_block" in kinds and not (first.startswith("\t") and "\t" in first.strip())
    return not (is_code or kinds & {"table", "front_matter"} or verbatim(document).at(lines[0]))


def _prefix_of(document: Document, line: int) -> str:
    block, text = document.block_at(line), document.lines[line]
    around = [node for node in block.nodes if node.start <= line - block.start < node.end]
    if len(around) < 2:
        return text[:1] if text.startswith("\ufeff") else ""
    if around[-1].start == line - block.start:
        return first_prefix(block, around[-1])
    return row_prefix(container_prefix(text))


def _rows(document: Document, lines: range, prefix: str) -> list[str]:
    first, *others = document.lines[lines.start : lines.stop]
    further = continuation_prefix(prefix)
    others = ["" if row == further.rstrip() else row.removeprefix(further) for row in others]
    return [first.removeprefix(prefix), *others]
