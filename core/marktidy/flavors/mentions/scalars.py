"""The values in YAML, TOML, JSON and JavaScript, with the place and the quoting of each string."""

import re
from contextlib import suppress
from typing import Any, NamedTuple

from marktidy.flavors.configuration import parse_values, text_at
from marktidy.flavors.mentions.table import Picker
from marktidy.flavors.scripts.literals import Literals
from marktidy.patterns import regex

_SCRIPT_EXTENSION = regex(r"\.[cm]?[jt]sx?")
_TOML_STRING_OR_COMMENT = regex(
    r'''(?s)#[^\n]*+|"""(?:[^\\]|\\.)*?"{3,5}|\'\'\'.*?'{3,5}'''
    r"""|(?P<string>"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')"""
)
# What stands for a string while TOML is parsed, before the string's number.
_STAND_IN = "\ue000"
_MAX_DEPTH = 100


class Placed(str):
    """A string that knows where it is written, without its quotes."""

    __slots__ = ("end", "quoting", "start")
    start: int
    end: int
    # A name in `links/quoting.py`.
    quoting: str


def placed(value: str, start: int, end: int, quoting: str) -> Placed:
    made = Placed(value)
    made.start, made.end, made.quoting = start, end, quoting
    return made


class Call(NamedTuple):
    """The value of a function without arguments. `Script.returned` may have it."""

    name: str


class Script(Literals):
    """A script's literals, in which each string is `Placed`."""

    def __init__(self, source: str) -> None:
        # The first literal that each function returns.
        self.returned: dict[str, object] = {}
        self._function = ""
        super().__init__(source)

    def _string(self, value: str, start: int, token: str) -> str:
        return placed(value, start + 1, start + len(token) - 1, f"script {token[0]}")

    def _step(self) -> object:
        before = self._tokens[self._at - 1]
        if before == "function":
            self._function = self._next
        value = super()._step()
        if before == "return" and isinstance(value, list | dict):
            self.returned.setdefault(self._function, value)
        return value

    def _value(self) -> object:
        name, *after = self._tokens[self._at : self._at + 3]
        return Call(name) if name.isidentifier() and after == ["(", ")"] else super()._value()


def picked(text: str, extension: str, pick: Picker) -> list[tuple[str, Placed]]:
    """The strings that `pick` chooses, in order and each once, with their kinds."""
    found: dict[int, tuple[str, Placed]] = {}
    # Values may be nested deeper than a picker can follow.
    with suppress(RecursionError):
        for kind, value in pick(_placed_values(text, extension)):
            if isinstance(value, Placed) and value.strip():
                found.setdefault(value.start, (kind, value))
    return [found[start] for start in sorted(found)]


def _placed_values(text: str, extension: str) -> object:
    """A `Script`, or else tables, lists and strings. None if the text is malformed."""
    if _SCRIPT_EXTENSION.fullmatch(extension):
        return Script(text)
    if extension == ".json":
        script = Script(text)
        found = script.arrays if text.lstrip().startswith("[") else script.objects
        return found[-1] if found else None
    return _in_toml(text) if extension == ".toml" else _in_yaml(text)


def _in_toml(text: str) -> object:
    """The values in TOML. Its parser tells no places, so it is shown a number for each string."""
    strings: dict[str, Placed] = {}

    def numbered(found: re.Match[str]) -> str:
        if not (written := found["string"]):
            return found[0]
        value = written[1:-1]
        if written[0] == '"' and "\\" in value:
            value = text_at(parse_values(f"value = {written}", ".toml"), "value")
        name = f"{_STAND_IN}{len(strings)}"
        strings[name] = placed(value, found.start() + 1, found.end() - 1, f"toml {written[0]}")
        return f"'{name}'"

    def restored(value: object) -> object:
        if isinstance(value, dict):
            return {restored(key): restored(each) for key, each in value.items()}
        if isinstance(value, list):
            return list(map(restored, value))
        return strings.get(value, value) if isinstance(value, str) else value

    return restored(parse_values(_TOML_STRING_OR_COMMENT.sub(numbered, text), ".toml"))


def _in_yaml(text: str) -> object:
    """The values in YAML. An alias is None, as its value has its place where the anchor is."""
    import yaml

    # The keys and values so far of each collection that is open.
    opened: list[list[Any]] = [[]]
    try:
        for event in yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
            if isinstance(event, yaml.CollectionStartEvent):
                opened.append([])
            elif isinstance(event, yaml.MappingEndEvent):
                items = opened.pop()
                pairs = zip(items[::2], items[1::2], strict=True)
                opened[-1].append({key: value for key, value in pairs if isinstance(key, str)})
            elif isinstance(event, yaml.SequenceEndEvent):
                items = opened.pop()
                opened[-1].append(items)
            elif isinstance(event, yaml.NodeEvent):
                opened[-1].append(_scalar(event, text))
            if len(opened) > _MAX_DEPTH:
                return None
    except (yaml.YAMLError, ValueError):
        return None
    return next(iter(opened[0]), None)


def _scalar(event: Any, text: str) -> str | None:
    """A scalar's string, which has a place only if it is on one line and no tag computes it."""
    value: str | None = getattr(event, "value", None)
    if value is None or event.tag:
        return None
    start, end, quote = event.start_mark.index, event.end_mark.index, event.style or ""
    if quote in ("'", '"'):
        start, end = text.find(quote, start) + 1, end - 1
        is_whole = "\n" not in text[start:end]
    else:
        start = end - len(value)
        is_whole = not quote and text[start:end] == value
    return placed(value, start, end, f"yaml {quote}".strip()) if is_whole else value
