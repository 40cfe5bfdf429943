"""Hides the body rows of tables from comrak, which would spend most of its time on their cells."""

from marktidy.patterns import LIST_MARKER, regex

# What may begin another block. Of tags, only those that are common in cells are told apart.
_BLOCK_START = (
    rf"[\s>|]|#++\s|{LIST_MARKER}\s|```|~~~|\[\^|:::|!!!|\?\?\?|==="
    r"|<(?!(?:a|b|i|br|code|em|img|kbd|span|strong)\b[^<>|\n]*+>)"
)
# Under a top-level table, a line like this is a row whatever else it holds.
PLAIN_ROW = regex(rf"(?:\|[ \t\v\f]*+[^\n]++| {{0,3}}+(?!{_BLOCK_START})[^|\n]++\|[^\n]*+)")
# A line that looks like a delimiter row, then such rows.
_BODY = regex(rf"\n(?=[-:]*+ ?\|)[ \t:|]*+-[ \t:|-]*+((?:\n{PLAIN_ROW.pattern})++)")
_BLANK_LINE = regex(r"\n[ \t]*+(?:\n|\Z)|\Z")


def without_table_bodies(source: str) -> tuple[str, dict[int, int]]:
    """The source with likely body rows left blank, and the end line of each run by its first.

    The guess is right for a run that the parser then finds under a table or inside code.
    """
    parts: list[str] = []
    bodies = {}
    done = line = 0
    for found in _BODY.finditer(source):
        start, end = found.span(1)
        if _BLANK_LINE.match(source, end):
            line += source.count("\n", done, start)
            rows = source.count("\n", start, end)
            bodies[line + 1] = line + 1 + rows
            parts += (source[done:start], "\n" * rows)
            done, line = end, line + rows
    return "".join(parts) + source[done:], bodies
