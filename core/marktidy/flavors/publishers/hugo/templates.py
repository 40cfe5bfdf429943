"""Finds a site's Go templates, and the ids that they write. Templates are read and never run."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import filterfalse
from typing import NamedTuple, Protocol

from marktidy.flavors.patterns import with_gaps
from marktidy.flavors.publishers.hugo.modules import Mount
from marktidy.flavors.publishers.hugo.themes import Theme
from marktidy.patterns import regex

ACTION = r"\{\{(?:(?!\}\}|\{\{)(?s:.))*+\}\}"
_COMMENT = regex(r"\{\{-?\s*+/\*(?s:.*?)(?:\*/\s*+-?\}\}|\Z)")
# The group is empty where the name is computed.
_PARTIAL = regex(
    r"""[{(|=]-?\s*+(?:partial(?:Cached)?|partials\.Include\w*)\s++(?:["`]([^"`]+))?"""
)
_DEFINED_PARTIAL = regex(r'\bdefine "_?partials/([^"]+?)(?:\.html)?"')
# An `id`, the `name` of an `<a>`, or `{#id}`. In a string of Go's, its quotes may be escaped.
_ID = regex(
    rf"""(?:(?<![\w$.:-])id|<a\s++name)=(?:\\?(["'])((?:{ACTION}|[^"'\\{{\n])*+)"""
    rf"""|((?:{ACTION}|[\w%-])++))|\{{#((?:{ACTION}|[\w-])++)\}}"""
)
_HEADING = regex(r"(?m)(?:^|\}\}|[\"`]|\\n) {0,3}#{1,6} ++([^\n]++)")
# What a template fills in: an action, or a verb of `printf`.
_FILLED_IN = regex(rf"(?:{ACTION}|%[sqvd])++")


class Disk(Protocol):
    def text(self, path: str) -> str: ...

    def names_in(self, folder: str) -> Iterable[str]: ...


class Template(NamedTuple):
    # The text of the template and of each partial that it calls, by path and without comments.
    texts: dict[str, str]
    # Whether it, or a partial that it calls, cannot be read.
    has_gaps: bool

    @property
    def text(self) -> str:
        return "\n".join(self.texts.values())


class WrittenIds(NamedTuple):
    """The ids in a template's text."""

    names: set[str]
    # Patterns for those that are partly computed, as `tab-{{ .Ordinal }}` is.
    patterns: set[str]
    # The code of those that are wholly computed.
    computed: list[str]


@dataclass(frozen=True, eq=False)
class Templates:
    mounts: tuple[Mount, ...]
    # The modules that are not in the project: the common themes, and whether there are others.
    absent_themes: tuple[Theme, ...] = ()
    lacks_others: bool = False

    @property
    def may_hide_hooks(self) -> bool:
        return self.lacks_others or any(theme.has_hooks for theme in self.absent_themes)

    def find(self, disk: Disk, *stems: str) -> list[str]:
        """The files at those paths, with any language, output format and extension."""
        found = []
        for mount in self.mounts:
            paths = filter(None, map(mount.file_at, stems))
            for folder, stem in map(posixpath.split, paths):
                names = [name for name in disk.names_in(folder) if name.startswith(f"{stem}.")]
                found += [f"{folder}/{name}" for name in names]
            # The project's template hides a theme's.
            if found:
                break
        return found

    def find_shortcode(self, disk: Disk, name: str) -> list[str]:
        return self.find(disk, f"_shortcodes/{name}", f"shortcodes/{name}")

    def read(self, disk: Disk, paths: Iterable[str]) -> Template:
        texts: dict[str, str] = {}
        waiting = list(paths)
        # Nothing is known of a partial whose name is computed, or of a file without a text.
        absent = {"" for path in waiting if not disk.text(path)}
        while waiting:
            if (path := waiting.pop()) in texts:
                continue
            texts[path] = _COMMENT.sub("", disk.text(path))
            for name in set(_PARTIAL.findall(texts[path])):
                stem = posixpath.splitext(name.removeprefix("partials/"))[0]
                found = self.find(disk, f"_partials/{stem}", f"partials/{stem}") if name else []
                waiting += found
                absent.update([] if found else [stem])
        absent.difference_update(*map(_DEFINED_PARTIAL.findall, texts.values()))
        return Template(texts, "" in absent or (self.lacks_others and bool(absent)))


def written_ids(text: str, slug: Callable[[str], str] | None = None) -> WrittenIds:
    """The ids in a template. With a `slug` it is Markdown, whose headings have ids too."""
    found = WrittenIds(set(), set(), [])
    for value, pieces in _id_values(text, slug):
        if len(pieces) == 1:
            found.names.add(pieces[0])
        elif len(re.sub(r"[\W_]", "", "".join(pieces))) > 1 and not _has_condition(value):
            found.patterns.add(with_gaps(pieces))
        else:
            found.computed.append(value)
    return found


def _id_values(text: str, slug: Callable[[str], str] | None) -> Iterator[tuple[str, list[str]]]:
    """Each id as it is written, and its literal pieces."""
    for found in _ID.finditer(text):
        value = found[2] or found[3] or found[4] or ""
        yield value, _FILLED_IN.split(value)
    if slug:
        for heading in filterfalse(_ID.search, _HEADING.findall(text)):
            pieces = _FILLED_IN.split(heading.strip())
            yield heading, [slug(each) if re.search(r"\w", each) else "" for each in pieces]


def _has_condition(value: str) -> bool:
    """Whether the literal pieces may be left out."""
    return re.search(r"\{\{-?\s*(?:if|with|range|else)\b", value) is not None
