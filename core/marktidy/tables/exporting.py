"""A table's cells as CSV or TSV."""

import csv
import io
import re
from typing import NamedTuple

from marktidy.document import Document, Position
from marktidy.document.inline.syntax import CODE_SPAN, ESCAPE, unescaped
from marktidy.errors import MarktidyError, counted
from marktidy.patterns import regex
from marktidy.settings import Settings
from marktidy.tables.cursor import table_cursor, table_node_at
from marktidy.tables.formula_guard import needs_guard

# In code only an escaped pipe is special. Elsewhere escapes, entities and line breaks are.
_ENCODED = regex(
    rf"(?P<code>{CODE_SPAN})|`+|{ESCAPE}|&#?\w+;|(?P<line_break><br\s*/?>)", re.IGNORECASE
)
_WHOLLY_BOLD = regex(r"(\*\*|__)(?![\s*_])((?:\\.|(?!\1)[^\\])++)(?<!\s)\1")
DELIMITERS = {"csv": ",", "tsv": "\t"}


class Exported(NamedTuple):
    text: str
    note: str | None


def export_rows(rows: list[list[str]], target: str) -> Exported:
    """The rows as CSV or TSV. Links and emphasis in a cell stay Markdown, so nothing is lost."""
    texts = [list(map(_as_text, row)) for row in rows]
    output = io.StringIO()
    writer = csv.writer(output, delimiter=DELIMITERS[target], lineterminator="\n")
    writer.writerows(["'" + text if needs_guard(text) else text for text in row] for row in texts)
    guarded = sum(needs_guard(text) for row in texts for text in row)
    cells = counted(guarded, "cell")
    note = f"{cells} got a leading ', without which a spreadsheet would run a formula"
    return Exported(output.getvalue(), note if guarded else None)


def export_first_table(markdown: str, target: str, settings: Settings) -> Exported:
    document = Document(markdown, settings)
    for block in document.blocks:
        for node in block.nodes:
            if node.kind == "table" and table_node_at(document, line := block.start + node.start):
                return export_rows(table_cursor(document, Position(line, 0)).full_rows(), target)
    raise MarktidyError("the text has no Markdown table")


def _as_text(cell: str) -> str:
    if bold := _WHOLLY_BOLD.fullmatch(cell):
        cell = bold[2]
    return _ENCODED.sub(_decoded, cell.replace("\\|", "|"))


def _decoded(found: re.Match[str]) -> str:
    return "\n" if found["line_break"] else found["code"] or unescaped(found[0])
