"""`Lead`, the answer of each source of evidence, and the ways in which one name may be spelled."""

import posixpath
import re
from typing import NamedTuple

from marktidy.patterns import regex

_PAGE_ENDINGS = (".md", ".mdx", ".markdown", "/index.md", "/index.mdx", "/_index.md", "/README.md")
_PAGE_ENDING = regex(r"(?:/(?:_?index|README))?\.(?:mdx?|markdown|html?)\Z|/\Z")
_EXTENSION = regex(r"\.[a-zA-Z][a-zA-Z0-9]{0,4}\Z")


class Lead(NamedTuple):
    """The place that a dead link means."""

    # None where the evidence is that the place is gone for good.
    file: str | None
    # A sentence for the user.
    why: str
    # Whether it rests on evidence, and not on likeness alone.
    is_certain: bool = True
    # The anchor in the file, "" for none, or None to keep the link's own.
    anchor: str | None = None


def page_names(path: str) -> list[str]:
    """The files that may hold the page at a path or a URL: `a.md`, `a/index.md` and so on."""
    stem = _PAGE_ENDING.sub("", path)
    if stem == path and _EXTENSION.search(posixpath.basename(path)):
        return []
    return [stem + ending for ending in _PAGE_ENDINGS]


def without_base(path: str) -> str:
    """The path without the `/`, `./` or `../` that says where it starts from."""
    return re.sub(r"\A(?:\.*/)+", "", path.replace("\\", "/"))


def letters_of(name: str) -> str:
    """What a heading, its anchor on any site, and a careless fragment have in common."""
    return re.sub(r"[\W_]+", "", name.casefold())
