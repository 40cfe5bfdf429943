"""Tells from its first rows what kind of table a text is, and what parts its cells."""

import csv
import io
import re
from collections import Counter
from itertools import islice
from typing import NamedTuple

from marktidy.actions.tables.importing.grid_lines import is_grid_line
from marktidy.patterns import regex
from marktidy.tables.rows import read_alignments

NAMES = {"html": "HTML", "pipes": "text with pipes", "tsv": "TSV", "csv": "CSV"}
SEPARATOR_NAMES = {"\t": "tabs", "|": "pipes", ";": "semicolons", ",": "commas"}

# Another tag follows, which it does not where a value only mentions the tag.
_HTML_TABLE = regex(r"<(?:table|tr)(?:\s[^<>]*+)?>\s*+<", re.IGNORECASE)
_SAMPLE_ROWS = 50
_SAMPLE_CHARACTERS = 100_000


class Fit(NamedTuple):
    """How well a separator cuts the text. A greater one is better."""

    # The share of rows that it cuts at all, plus the share that it cuts into the usual count.
    evenness: float
    # Quotes that are left in the cells count against it.
    tidiness: int


def likely_source(text: str) -> str | None:
    """One of the `SOURCES`, unless the text may as well be prose."""
    has_html = is_html(text)
    if has_html and text.lstrip().startswith("<"):
        return "html"
    if is_drawn_with_pipes(text):
        return "pipes"
    separator = best_separator(text, "\t|;,")
    rows = sample(text, separator)
    is_even = fit(text, separator).evenness > 1
    if has_html and not (is_even and any(map(_has_html_as_value, rows[1:]))):
        return "html"
    if separator == "|":
        return "pipes" if is_even else None
    if separator == "\t":
        return "tsv" if any(len("\t".join(row).strip().split("\t")) > 1 for row in rows) else None
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return "csv" if is_even and max(widths.values()) > 1 else None


def is_html(text: str) -> bool:
    return _HTML_TABLE.search(text) is not None


def _has_html_as_value(row: list[str]) -> bool:
    """Whether a cell holds HTML, unlike a line of HTML that the separator happens to cut."""
    first, *others = row
    return any(map(is_html, others)) or (bool(others) and "</table>" in first.lower())


def is_drawn_with_pipes(text: str) -> bool:
    """Whether outer pipes, a delimiter row or a grid leave no doubt about the separator."""
    lines = [line for line in text[:_SAMPLE_CHARACTERS].splitlines() if line.strip()][:_SAMPLE_ROWS]
    has_rule = any(is_grid_line(line) or ("|" in line and read_alignments(line)) for line in lines)
    framed = sum(line.lstrip(" ").startswith("|") for line in lines)
    return (has_rule and "|" in text) or framed * 2 > len(lines)


def best_separator(text: str, candidates: str) -> str:
    """The separator that fits the text best, or the first of several that fit equally well."""
    # Not csv.Sniffer, which takes letters for separators and gives up at a title or a short row.
    return max(candidates, key=lambda candidate: fit(text, candidate))


def doubts_about(text: str, separator: str, others: str) -> list[str]:
    """Says so if another separator fits as well."""
    own = fit(text, separator)
    return [
        f"the cells are cut at {SEPARATOR_NAMES[separator]}, though {SEPARATOR_NAMES[other]} "
        "fit as well"
        for other in others
        if other != separator and own.evenness and fit(text, other) >= own
    ]


def fit(text: str, separator: str) -> Fit:
    rows = sample(text, separator)
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return Fit(0, 0)
    quotes = sum(cell.count('"') for row in rows for cell in row)
    return Fit((widths.total() + max(widths.values())) / len(rows), -quotes)


def sample(text: str, separator: str) -> list[list[str]]:
    """The first rows that are not blank."""
    start = io.StringIO(text[:_SAMPLE_CHARACTERS], newline="")
    reader = csv.reader(start, delimiter=separator, skipinitialspace=True)
    return list(islice((row for row in reader if "".join(row).strip()), _SAMPLE_ROWS))
