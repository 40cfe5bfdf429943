"""Makes a table of an HTML table, text with pipes, TSV or CSV."""

import csv
import io
import re
from collections import Counter
from itertools import islice
from typing import NamedTuple

from marktidy.document.limits import check_size, utf8_size
from marktidy.document.lines import BOM, is_blank, split_lines
from marktidy.errors import MarktidyError
from marktidy.settings import Settings, with_options
from marktidy.tables.layout import draw_table
from marktidy.tables.rows import (
    PADDING,
    PIPE,
    escape_spans,
    read_alignments,
    split_cells,
    split_spans,
)

SOURCES = ("html", "pipes", "tsv", "csv")

_HTML_TABLE = re.compile(r"<(?:table|tr)[\s>]", re.IGNORECASE)
# The rules that database shells and grid tables draw between rows.
_RULE = re.compile(r"(?=.*\+)(?=.*[-=]{2})[-=+|: \t]+")
_EXCEL_SEPARATOR = re.compile(r"sep=(.)\r?\n")
_LOOSE_CELL = re.compile(
    r"""(?: "(?=(?:[^"\t\r\n]|"")*+[\r\n]) ((?:[^"\t]|"")*+) " | ([^\t\r\n]*+) )
    (\t|\r\n?|\n|\Z)""",
    re.VERBOSE,
)
_SAMPLE_ROWS = 50


class Imported(NamedTuple):
    lines: list[str]
    # What the user should know about a choice that was made for them.
    note: str | None = None


def to_table(text: str, *, source: str | None = None, **options: object) -> str:
    """An aligned table. `source` is "html", "pipes", "tsv" or "csv"; the first two are noticed."""
    if source is not None and source not in SOURCES:
        raise MarktidyError(f"source must be one of {', '.join(SOURCES)}, not {source!r}")
    settings = with_options(**options)
    check_size(utf8_size(text), settings)
    return "\n".join(import_table(text, source, settings).lines) + "\n"


def import_table(text: str | bytes, source: str | None, settings: Settings) -> Imported:
    """Bytes are HTML."""
    if isinstance(text, bytes) or source == "html" or (source is None and is_html(text)):
        from marktidy.from_html import first_table

        found = first_table(text, settings)
        if found is None:
            raise MarktidyError("the HTML has no <table> with cells in it")
        return Imported(draw_table(*found, settings.table))
    text = text.removeprefix(BOM)
    if source in ("csv", "tsv"):
        rows, alignments = _read_delimited(text, source), list[str]()
    elif "|" in text:
        rows, alignments = _read_pipes(text)
    else:
        raise MarktidyError(
            "the text has no pipe and no <table>; name TSV or CSV as such, as with --from csv"
        )
    if not rows:
        raise MarktidyError("the text has no rows")
    titles = _count_titles(rows)
    above = [line for row in rows[:titles] for line in (row[0], "")]
    lines = above + draw_table(rows[titles:], alignments, settings.table)
    if not titles:
        return Imported(lines)
    return Imported(lines, "the first row has one cell, so it stands above the table as its title")


def likely_source(lines: list[str]) -> str | None:
    """What the first few lines of a selection are, unless they may as well be prose."""
    text = "\n".join(lines)
    if is_html(text):
        return "html"
    filled = [line.strip(" ") for line in lines if not is_blank(line)]
    # A title may stand above the rows.
    rows = filled[1:] if len(filled) > 2 else filled
    if rows and sum("|" in row for row in rows) * 2 > len(rows):
        return "tsv" if all("\t" in row and row[0] != "|" for row in rows) else "pipes"
    if any("\t" in row.lstrip("\t") for row in rows):
        return "tsv"
    fitting = max(_fit(text, delimiter)[0] for delimiter in ",;")
    return "csv" if fitting >= max(len(_sample(text, ",")) - 1, 2) else None


def is_html(text: str) -> bool:
    """Not where the table is only mentioned in a cell between pipes."""
    found = _HTML_TABLE.search(text)
    return found is not None and "|" not in text[: found.start()].rpartition(">")[2]


def _read_pipes(text: str) -> tuple[list[list[str]], list[str]]:
    """The cells are Markdown already. A delimiter row under the header gives the alignments."""
    lines: list[str] = []
    alignments: list[str] = []
    with_pipes = 0
    for line in split_lines(text)[0]:
        if is_blank(line) or _RULE.fullmatch(line):
            continue
        if with_pipes == 1 and (found := read_alignments(line)):
            alignments = found
        else:
            lines.append(escape_spans(line, split_spans(line, fits=True)).strip(PADDING))
        with_pipes += bool(with_pipes or PIPE.search(line))
    # Among data without outer pipes, a full row that starts with one has an empty first cell.
    pipes = max((len(PIPE.findall(line)) for line in lines if line[0] != "|"), default=0)
    if pipes and not alignments:
        lines = [
            "|" + line if line[0] == "|" and len(PIPE.findall(line)) == pipes else line
            for line in lines
        ]
    return list(map(split_cells, lines)), alignments


def _read_delimited(text: str, source: str) -> list[list[str]]:
    """The cells are plain text, and stay so."""
    from marktidy.from_html import text_to_cell

    if named := _EXCEL_SEPARATOR.match(text):
        delimiter, text = named[1], text[named.end() :]
    elif source == "tsv":
        delimiter = "\t"
    else:
        # Not csv.Sniffer, which takes letters for delimiters and gives up at a title or short row.
        delimiter = max("\t;,", key=lambda candidate: _fit(text, candidate))
    if len(text) > csv.field_size_limit():
        csv.field_size_limit(len(text))
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    rows, line = [], 1
    try:
        for row in reader:
            rows.append(row)
            line = reader.line_num + 1
    except csv.Error as error:
        if delimiter != "\t":
            raise MarktidyError(
                f"the row on line {line} has a quote that is not closed or not doubled"
            ) from error
        rows = _read_loose_tsv(text)
    return [[text_to_cell(cell.strip(PADDING)) for cell in row] for row in rows if row]


def _read_loose_tsv(text: str) -> list[list[str]]:
    """As spreadsheets copy it: only a cell with a line break is quoted. Other quotes are text."""
    rows: list[list[str]] = [[]]
    for quoted, plain, end in _LOOSE_CELL.findall(text):
        rows[-1].append(quoted.replace('""', '"') or plain)
        if end != "\t":
            rows.append([])
    return [row for row in rows if row != [""]]


def _fit(text: str, delimiter: str) -> tuple[int, int, int]:
    """Higher is better: the rows that agree on several cells, fewer quotes left, more cells."""
    sample = _sample(text, delimiter)
    quotes = sum(cell.count('"') for row in sample for cell in row)
    counts = Counter(len(row) for row in sample if len(row) > 1)
    return max(((rows, -quotes, cells) for cells, rows in counts.items()), default=(0, 0, 0))


def _sample(text: str, delimiter: str) -> list[list[str]]:
    start = io.StringIO(text[: csv.field_size_limit() - 1], newline="")
    reader = csv.reader(start, delimiter=delimiter, skipinitialspace=True)
    return list(islice(filter(None, reader), _SAMPLE_ROWS))


def _count_titles(rows: list[list[str]]) -> int:
    """1 where the first row is a lone cell above a full header with a row under it, else 0."""
    first, *others = rows[:3]
    is_lone = bool(first[0]) and not any(first[1:])
    return int(is_lone and len(others) == 2 and len(others[0]) > 1 and all(others[0][1:]))
