"""The parts of a link's address."""

import re
from typing import NamedTuple
from urllib.parse import unquote

from marktidy.patterns import regex

# Another site or program, or something that a template fills in.
_NO_PATH = regex(r"[a-zA-Z][a-zA-Z0-9+.\-]*:|[/\\]{2}|.*(?:\{\{|\{%|\$\{|<%|<\?)", re.DOTALL)


class Address(NamedTuple):
    """A link's decoded path and fragment. The path is empty in a link within its page."""

    path: str
    fragment: str | None


def parse_address(address: str, kind: str) -> Address | None:
    """The address's parts, or None where it names no file or anchor of the project."""
    if kind in ("wiki", "embed"):
        path, mark, fragment = address.partition("#")
        return Address(path.strip(), fragment.strip() if mark else None)
    if kind in ("ref", "include"):
        path, mark, fragment = address.partition("#")
        return Address(path, unquote(fragment) if mark else None)
    if _NO_PATH.match(address := address.strip()):
        return None
    path, mark, fragment = address.partition("#")
    return Address(unquote(path.partition("?")[0]), unquote(fragment) if mark else None)
