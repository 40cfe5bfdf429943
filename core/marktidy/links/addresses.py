"""The parts of a link's address."""

import re
from typing import NamedTuple
from urllib.parse import unquote

from marktidy.flavors.routing.full_addresses import may_name_a_file
from marktidy.patterns import regex

# The kinds of `[[Note]]` and `![[Note]]`.
WIKI_KINDS = ("wiki", "embed")
# Another site or program, or something that a template fills in.
_TEMPLATE = r".*(?:\{\{|\{%|\$\{|<%|<\?)"
_NO_PATH = regex(rf"[a-zA-Z][a-zA-Z0-9+.\-]*:|[/\\]{{2}}|{_TEMPLATE}", re.DOTALL)
# `$NAME` alone is a placeholder too.
_PLACEHOLDER = regex(r"\$[A-Z][A-Z0-9_]*+\Z")
# The kinds of mention whose path a generator takes as it is written, with no percent signs to
# decode: those that name a page and may have a fragment, and the others.
_LITERAL_PAGES = frozenset({"ref", "translation", "post", "menu", "nav", "listed"})
_LITERAL_FILES = frozenset(
    {"include", "snippet", "insert", "template", "sibling", "module", "picture"}
    | {"doc", "folder", "slug"}
)


class Address(NamedTuple):
    """A link's decoded path and fragment. The path is empty in a link within its page."""

    path: str
    fragment: str | None

    @property
    def is_full(self) -> bool:
        """Whether the path is a whole address on GitHub or GitLab, from its scheme on."""
        return self.path.startswith(("https://", "http://"))


def parse_address(address: str, kind: str) -> Address | None:
    """The address's parts, or None where it names no file or anchor of the project."""
    if kind in WIKI_KINDS:
        path, mark, fragment = address.partition("#")
        return Address(path.strip(), fragment.strip() if mark else None)
    if kind == "chapter":
        return Address(address.replace("%20", " "), None)
    if (name := kind.partition(":")[0]) in _LITERAL_FILES:
        return Address(address, None)
    if name in _LITERAL_PAGES:
        path, mark, fragment = address.partition("#")
        return Address(path, unquote(fragment) if mark else None)
    if _NO_PATH.match(address := address.strip()) or _PLACEHOLDER.match(address):
        return None
    return _decoded(address)


def is_literal_kind(kind: str) -> bool:
    name = kind.partition(":")[0]
    return name in _LITERAL_PAGES or name in _LITERAL_FILES


def parse_full_address(address: str) -> Address | None:
    """The parts of a full address, if it may name a file in the project's own repository."""
    is_plain = may_name_a_file(address) and not re.match(_TEMPLATE, address)
    return _decoded(address) if is_plain else None


def _decoded(address: str) -> Address:
    path, mark, fragment = address.partition("#")
    return Address(unquote(path.partition("?")[0]), unquote(fragment) if mark else None)
