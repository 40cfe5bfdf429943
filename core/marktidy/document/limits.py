"""How much marktidy takes on. Past a limit it refuses; it never truncates."""

from marktidy.errors import MarktidyError, counted
from marktidy.settings import Settings

MAX_LINES = 1_000_000
MAX_NESTING = 500
MAX_BLOCK_MARKS = 1_000_000
MAX_TABLE_CELLS = 2_000_000
MAX_TABLE_CHARACTERS = 50_000_000


def utf8_size(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-8", "surrogatepass"))


def check_size(size: int, settings: Settings) -> None:
    """Refuses input of `size` bytes where that is more than the settings allow."""
    if size > settings.max_bytes:
        raise MarktidyError(f"the input is larger than max-bytes ({settings.max_bytes:,} bytes)")


def check_line_count(line_ends: int) -> None:
    if line_ends > MAX_LINES:
        raise MarktidyError(f"the input has more than {MAX_LINES:,} lines")


def check_table_area(rows: int, columns: int) -> None:
    if rows * columns > MAX_TABLE_CELLS:
        raise MarktidyError(
            f"a table of {counted(rows, 'row')} and {counted(columns, 'column')} is over the "
            f"limit of {MAX_TABLE_CELLS:,} cells"
        )


def check_table_size(characters: int) -> None:
    if characters > MAX_TABLE_CHARACTERS:
        raise MarktidyError(
            f"aligned, a table would be over the limit of {MAX_TABLE_CHARACTERS:,} characters"
        )
