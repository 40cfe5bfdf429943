"""Makes a table of an HTML table, text with pipes, TSV or CSV."""

from typing import NamedTuple

from marktidy.actions.tables.importing.delimited import read_delimited
from marktidy.actions.tables.importing.piped import read_piped
from marktidy.actions.tables.importing.separators import NAMES, is_html, likely_source
from marktidy.document.limits import check_size, utf8_size
from marktidy.document.lines import BOM
from marktidy.errors import MarktidyError
from marktidy.patterns import regex
from marktidy.settings import Settings, flavor_of, with_options
from marktidy.tables.layout import draw_table

SOURCES = ("html", "pipes", "tsv", "csv")

# A fence with at most a language's name, as text is copied from a chat or a README.
_OPENING_FENCE = regex(r"\s*+(```++|~~~++) *+[A-Za-z]*+ *+(?=[\r\n])")


class Imported(NamedTuple):
    lines: list[str]
    # What the user should know about the choices that were made for them.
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
    if isinstance(text, bytes):
        return _import_html(text, settings)
    text = _without_fence(text.removeprefix(BOM))
    notes = []
    if source is None:
        source = _noticed_source(text)
        if source in ("csv", "tsv"):
            notes.append(f"the text is read as {NAMES[source]}, with pipes or tags in its values")
    if source == "html":
        return _import_html(text, settings)
    flavor = flavor_of(settings)
    table = read_piped(text) if source == "pipes" else read_delimited(text, source, flavor)
    if not table.rows:
        raise MarktidyError("the text has no rows")
    above = [line for title in table.titles for line in (title, "")]
    lines = above + draw_table(table.rows, table.alignments, settings.table)
    return Imported(lines, "; ".join(notes + table.notes) or None)


def _import_html(html: str | bytes, settings: Settings) -> Imported:
    from marktidy.from_html import first_table

    found = first_table(html, settings)
    if found is None:
        raise MarktidyError("the HTML has no <table> with cells in it")
    return Imported(draw_table(*found, settings.table))


def _noticed_source(text: str) -> str:
    if "|" not in text and not is_html(text):
        raise MarktidyError(
            "the text has no pipe and no <table>; name TSV or CSV as such, as with --from csv"
        )
    return likely_source(text) or "pipes"


def _without_fence(text: str) -> str:
    fence = _OPENING_FENCE.match(text)
    if fence and text.rstrip().endswith("\n" + fence[1]):
        return text[fence.end() :].rstrip().removesuffix(fence[1])
    return text
