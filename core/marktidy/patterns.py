"""Regular expressions that cost nothing until they are used, and the pattern of a list marker.

A command uses few of the patterns that it imports, and compiling them all would be a fifth of its
start.
"""

import re
from typing import Any, cast

BULLET = r"[-+*]"
ITEM_NUMBER = r"[0-9]{1,9}"
# What starts a list item, if a space or the end of the line follows.
LIST_MARKER = rf"(?:{BULLET}|{ITEM_NUMBER}[.)])"


def regex(source: str, flags: int = 0) -> re.Pattern[str]:
    """A pattern that is compiled on first use, for constants. Use it through its own methods."""
    return cast("re.Pattern[str]", _Pattern(source, flags))


def skip(pattern: re.Pattern[str], text: str, start: int) -> int:
    """The offset after the pattern's match at `start`, or `start` if it has none there."""
    return found.end() if (found := pattern.match(text, start)) else start


class _Pattern:
    def __init__(self, source: str, flags: int) -> None:
        self.pattern, self._flags = source, flags

    def __getattr__(self, name: str) -> Any:
        value = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, value)
        return value
