"""Tells without parsing that formatting has nothing to do, as on most pages."""

from marktidy.document.parsing.guards import may_be_refused
from marktidy.document.remarks import opens_as_generated
from marktidy.patterns import regex
from marktidy.settings import Settings, TableSettings

_COMMENTS = (regex(r"<!--(?:[^-]++|-(?!->))*+"), regex(r"\{/\*(?:[^*]++|\*(?!/))*+"))
# Both are for text in lower case. Joined into one pattern they would be far slower.
_TOC_MARKERS = (regex(r"toc(?![a-z])"), regex(r"(?:<!--|/\*)[\s>]*+ts"))
# Where two cells of a delimiter row meet. The pipe comes first, as that makes the search quick.
_DELIMITER_JOINT = regex(r"\|(?<=[-: \t\v\f]\|)[ \t\v\f]*+:?-")
_DELIMITER_ROW = regex(r"[-|: \t\v\f>]++")


def may_change(text: str, settings: Settings) -> bool:
    """Whether formatting might change or refuse the text. A no is certain."""
    if may_be_refused(text, settings):
        return True
    has_work = (
        settings.leaks.mode == "strip"
        or _may_have_ragged_table(text, settings.table)
        or may_have_toc(text)
    )
    return has_work and not opens_as_generated(text)


def may_have_table(text: str) -> bool:
    """Whether the text might hold a table of two columns or more. A no is certain."""
    return "|" in text and bool(_DELIMITER_JOINT.search(text))


def may_have_toc(text: str) -> bool:
    """Whether a comment might be any tool's start marker. A no is certain."""
    comments = " ".join(comment for each in _COMMENTS for comment in each.findall(text)).lower()
    return any(marker.search(comments) for marker in _TOC_MARKERS)


def _may_have_ragged_table(text: str, settings: TableSettings) -> bool:
    """Whether any lines with a delimiter row are out of line, even in code or under a comment."""
    if settings.min_columns < 2:
        return True
    if "|" not in text:
        return False
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    done = 0
    while joint := _DELIMITER_JOINT.search(text, done):
        start = text.rfind("\n", 0, joint.start()) + 1
        done = _index(text, "\n", start)
        if start and _DELIMITER_ROW.fullmatch(text, start, done):
            header = text.rfind("\n", 0, start - 1) + 1
            done = _index(text, "\n\n", start)
            rows = [line for line in text[header:done].split("\n") if "|" in line]
            if settings.style != "aligned" or not _line_up(rows, settings):
                return True
    return False


def _index(text: str, sought: str, start: int) -> int:
    found = text.find(sought, start)
    return len(text) if found < 0 else found


def _line_up(rows: list[str], settings: TableSettings) -> bool:
    """Whether all rows open with the same indent and pipe, and have the others in line too."""
    # Imported here because most pages have no table.
    from marktidy.tables.rows import split_at_pipes
    from marktidy.tables.width import text_widths

    prefix = rows[0].partition("|")[0]
    if prefix.strip(" >") or not all(
        row.startswith(prefix + "|") and "\t" not in row for row in rows
    ):
        return False
    widths = (text_widths(split_at_pipes(row)[:-1], settings.ambiguous_width) for row in rows)
    first = next(widths)
    return all(other == first for other in widths)
