"""Where MkDocs' parser finds other cells than GitHub's, so that redrawing a table moves text."""

from marktidy.document.inline.syntax import CODE_SPAN, PIPE
from marktidy.document.prefixes import QUOTES_AND_INDENT, container_prefix
from marktidy.patterns import regex
from marktidy.tables.rows import ends_with_pipe

_CODE = regex(rf"\\.|{CODE_SPAN}")
# There, a backslash that is itself escaped escapes no pipe.
_AFTER_ESCAPED_BACKSLASH = regex(r"(?<!\\)(?:\\\\)++\|")


def is_cut_elsewhere(row: str) -> bool:
    """Whether a pipe is a border to one parser alone. Any two backticks make code around it."""
    return bool(_AFTER_ESCAPED_BACKSLASH.search(row)) or any(
        found["ticks"] and PIPE.search(found[0]) for found in _CODE.finditer(row)
    )


def depends_on_open_header(lines: list[str], start: int) -> bool:
    """Whether outer pipes around the header would change the cells of another line.

    Under a header without any, an outer pipe borders one more, empty cell. The rows go on up to a
    blank line, however they are indented.
    """
    header = lines[start].removeprefix(container_prefix(lines[start]))
    if header.startswith("|") or ends_with_pipe(header):
        return False
    for number in range(start + 1, len(lines)):
        if not (text := lines[number].lstrip(QUOTES_AND_INDENT)):
            break
        if text.startswith("|"):
            return True
    return ends_with_pipe(lines[start + 1])
