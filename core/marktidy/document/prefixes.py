"""The start of a line that belongs to its quotes, list items and footnotes."""

from marktidy.document.lines import BOM
from marktidy.patterns import LIST_MARKER, regex

_ITEM_MARKER = rf"{LIST_MARKER}(?=[ \t]|$)"
QUOTES_AND_INDENT = " \t>"
FOOTNOTE_MARKER = r"\[\^[^\] \t]+\]:"
CONTAINER_MARKER = f">|{_ITEM_MARKER}|{FOOTNOTE_MARKER}"
_PREFIX = regex(rf"{BOM}?(?:[ \t]*+(?:{CONTAINER_MARKER}))*+[ \t]*")
_OPENING_MARKER = regex(rf"(?P<footnote>{FOOTNOTE_MARKER}[ \t]*)|{_ITEM_MARKER}")


def container_prefix(line: str) -> str:
    """The indentation and markers before the content: `> 1. ` of `> 1. text`."""
    match = _PREFIX.match(line)
    return match[0] if match else ""


def continuation_prefix(prefix: str) -> str:
    """What keeps a further line in the same containers: `>    ` for `> 1. `."""
    return _OPENING_MARKER.sub(
        lambda marker: " " * (4 if marker["footnote"] else len(marker[0])), prefix.removeprefix(BOM)
    )


def has_text(line: str) -> bool:
    """Whether the line holds more than indentation and quote markers."""
    return bool(line.strip(QUOTES_AND_INDENT))


def width(prefix: str) -> int:
    """The columns that the start of a line takes up, with a tab stop at every fourth."""
    return len(prefix.removeprefix(BOM).expandtabs(4))
