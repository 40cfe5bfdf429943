"""Reads CSV and TSV, whose cells are plain text and stay so."""

import csv
import io
import re

from marktidy.actions.tables.importing.separators import (
    SEPARATOR_NAMES,
    best_separator,
    doubts_about,
    fit,
    sample,
)
from marktidy.actions.tables.importing.titles import (
    ReadTable,
    count_titles,
    is_value,
    notes_on,
    without_empty_margins,
)
from marktidy.document.limits import check_table_area
from marktidy.document.lines import split_lines
from marktidy.errors import MarktidyError
from marktidy.flavors import Flavor
from marktidy.patterns import regex
from marktidy.tables.formula_guard import unguarded
from marktidy.tables.rows import PADDING

# Commas are last, as they also stand in prose and in numbers.
_CSV_SEPARATORS = "\t;,"
_NO_SEPARATOR = "\uffff"
_EXCEL_SEPARATOR = regex(r"sep=(.)\r?\n")
_TERMINAL_COLOUR = regex(r"\x1b\[[0-9;]*m")
_LOOSE_CELL = regex(
    r"""(?: "(?=(?:[^"\t\r\n]|"")*+[\r\n]) ((?:[^"\t]|"")*+) " | ([^\t\r\n]*+) )
    (\t|\r\n?|\n|\Z)""",
    re.VERBOSE,
)


def read_delimited(text: str, source: str, flavor: Flavor) -> ReadTable:
    from marktidy.from_html import text_to_cell
    from marktidy.from_html.emitter.dialect import Dialect
    from marktidy.from_html.emitter.escaping import escape_line_starts

    dialect = Dialect(flavor)
    text = _TERMINAL_COLOUR.sub("", text)
    if named := _EXCEL_SEPARATOR.match(text):
        separator, text, notes = named[1], text[named.end() :], list[str]()
    else:
        separator, notes = _separator_of(text, source)
    rows = [[unguarded(cell.strip(PADDING)) for cell in row] for row in _cut(text, separator)]
    check_table_area(len(rows), max(map(len, rows), default=0))
    count = count_titles(rows)
    between = " " if separator == "\t" else separator + " "
    titles = [between.join(filter(None, row)) for row in rows[:count] if any(row)]
    rows = without_empty_margins(rows[count:])
    return ReadTable(
        [escape_line_starts(text_to_cell(title, dialect)) for title in titles],
        [[text_to_cell(cell, dialect) for cell in row] for row in rows],
        [],
        notes + notes_on(titles, rows),
    )


def _separator_of(text: str, source: str) -> tuple[str, list[str]]:
    """The separator, and the doubts about it."""
    separator = best_separator(text, _CSV_SEPARATORS)
    name = SEPARATOR_NAMES[separator]
    if source == "tsv":
        is_other_kind = "\t" not in text and fit(text, separator).evenness == 2
        note = f"the text has no tab, so it is one column; as CSV it would be cut at {name}"
        return "\t", [note] if is_other_kind else []
    if separator != "\t" and _is_one_column(text, separator):
        return _NO_SEPARATOR, [f"the header has no {name}, so the text is one column"]
    return separator, doubts_about(text, separator, _CSV_SEPARATORS)


def _is_one_column(text: str, separator: str) -> bool:
    """Whether a first line without the separator is a header, and not a title above one."""
    rows = sample(text, separator)
    cut = [row for row in rows if len(row) > 1]
    if not cut or len(rows[0]) > 1:
        return False
    first, second = split_lines(text[:10_000].lstrip() + "\n")[0][:2]
    if first.startswith("#") or not second.strip(f" {separator}"):
        return False
    is_rare = len(cut) < 2 or len(cut) * 2 <= len(rows) - rows.index(cut[0])
    # As in `Smith; John` and in `4,50`.
    is_punctuation = len(cut[0]) == 2 and text.count(separator) == text.count(separator + " ")
    return is_rare or is_punctuation or all(map(is_value, cut[0]))


def _cut(text: str, separator: str) -> list[list[str]]:
    if len(text) > csv.field_size_limit():
        csv.field_size_limit(len(text))
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True
    )
    rows, line = [], 1
    try:
        for row in reader:
            rows.append(row)
            line = reader.line_num + 1
    except csv.Error as error:
        if separator == "\t":
            return _cut_loose_tsv(text)
        raise MarktidyError(
            f"the row on line {line} has a quote that is not closed or not doubled"
        ) from error
    return rows


def _cut_loose_tsv(text: str) -> list[list[str]]:
    """The rows of TSV as spreadsheets copy it, where only a cell with a line break is quoted."""
    rows: list[list[str]] = [[]]
    for quoted, plain, end in _LOOSE_CELL.findall(text):
        rows[-1].append(quoted.replace('""', '"') or plain)
        if end != "\t":
            rows.append([])
    return rows
