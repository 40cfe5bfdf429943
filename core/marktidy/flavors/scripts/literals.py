"""The plain literals in a JavaScript or TypeScript file. All else is `COMPUTED`."""

import re
import sys
from collections.abc import Iterator
from typing import Any

from marktidy.patterns import regex

COMPUTED = object()

_TOKEN = regex(
    r"""(?sx) //[^\n]*+ | /\*.*?(?:\*/|\Z)
    | (   "(?:[^"\\\n]|\\.)*+" | '(?:[^'\\\n]|\\.)*+' | `(?:[^`\\]|\\.)*+`
        | (?:(?<![\w)\]<])(?<![\w)\]]\ )|(?<=return\ )) /(?:[^/\\\n\[]|\\.|\[[^\]\n]*+\])++/
        | [\w$]++ | => | \.\.\. | \S )"""
)
_ESCAPE = regex(r"\\(?:u([0-9a-fA-F]{4})|(.))")
_CLOSERS = {"{": "}", "[": "]", "(": ")"}
# The tokens after which a brace opens an object. After any other, it opens a block of statements.
_BEFORE_AN_OBJECT = frozenset({*"=(,:[?|&", "", "...", "return", "default"})
_AFTER_A_VALUE = frozenset({",", ";", "}", "]", ")", "as", "satisfies", ""})
_STATEMENTS = frozenset({"const", "let", "var", "export", "import", "function", "module", "if"})
_WORDS = {"true": True, "false": False, "null": None, "undefined": None}


class Literals:
    def __init__(self, source: str) -> None:
        # The objects that stand in no other literal, merged. One of them is the configuration.
        self.outermost: dict[str, Any] = {}
        self.objects: list[dict[str, Any]] = []
        self.arrays: list[list[Any]] = []
        # Each call's first argument, by the name of the function.
        self.arguments: dict[str, Any] = {}
        self._constants: dict[str, Any] = {}
        found = list(tokens(source))
        self._tokens = [*(each[0] for each in found), "", ""]
        self._starts = [each.start() for each in found]
        self._at = self._depth = 0
        try:
            while self._next:
                self._step()
        except RecursionError:
            return

    def texts(self, key: str) -> Iterator[str]:
        """The strings under that key in any object, alone or in an array."""
        for each in self.objects:
            found = each.get(key)
            values = found if isinstance(found, list) else [found]
            yield from (value for value in values if isinstance(value, str))

    @property
    def _next(self) -> str:
        return self._tokens[self._at]

    def _take(self) -> str:
        token = self._next
        self._at += bool(token)
        return token

    def _step(self) -> object:
        """Reads one token, or all that it opens."""
        before, token = self._tokens[self._at - 1], self._take()
        if token == "[" or (token == "{" and before in _BEFORE_AN_OBJECT):
            return self._collection(token)
        if token in _CLOSERS:
            first = self._value() if token == "(" else COMPUTED
            self.arguments.setdefault(before, first)
            while self._next not in (_CLOSERS[token], ""):
                self._step()
            self._take()
            return COMPUTED if before.isidentifier() else first
        if token in ("const", "let", "var") and (name := self._next).isidentifier():
            while self._next not in ("=", ";", "of", "in", ""):
                self._take()
            self._take()
            self._constants[name] = self._value()
            return COMPUTED
        if (text := string_in(token)) is not None:
            return self._string(text, self._starts[self._at - 1], token)
        if token.isdecimal() or token == "Infinity":
            return float(token)
        return _WORDS.get(token, self._constants.get(token, COMPUTED))

    def _string(self, value: str, start: int, token: str) -> str:
        return value

    def _value(self) -> object:
        if self._next in _AFTER_A_VALUE:
            return COMPUTED
        value = self._step()
        return value if self._next in _AFTER_A_VALUE or self._next in _STATEMENTS else COMPUTED

    def _take_key(self) -> str | None:
        """Reads `key:`, or `[constant]:`. None if neither is next."""
        match self._tokens[self._at : self._at + 4]:
            case [key, ":", *_]:
                self._at += 2
                return key.strip("\"'")
            case ["[", name, "]", ":"] if isinstance(text := self._constants.get(name), str):
                self._at += 4
                return text
        return None

    def _collection(self, opener: str) -> object:
        table: dict[str, Any] = {}
        items = []
        self._depth += 1
        while self._next not in (_CLOSERS[opener], ""):
            if opener == "[":
                items.append(self._value())
            elif (key := self._take_key()) is not None:
                table[key] = self._value()
            else:
                key = self._next.strip("\"'")
                self._at += key == "..."
                value = self._value()
                table |= value if key == "..." and isinstance(value, dict) else {key: value}
            while self._next not in (",", _CLOSERS[opener], ""):
                self._step()
            self._at += self._next == ","
        self._take()
        self._depth -= 1
        if opener == "[":
            self.arrays.append(items)
            return items
        self.objects.append(table)
        if not self._depth:
            self.outermost |= table
        return table


def tokens(source: str, start: int = 0, end: int = sys.maxsize) -> Iterator[re.Match[str]]:
    """The words, strings and signs of a script, without its comments."""
    return (each for each in _TOKEN.finditer(source, start, end) if each[1])


def string_in(token: str) -> str | None:
    """The text of a token that is a plain string."""
    if len(token) < 2 or token[0] not in "\"'`" or (token[0] == "`" and "${" in token):
        return None
    return _ESCAPE.sub(lambda found: found[2] or chr(int(found[1], 16)), token[1:-1])
