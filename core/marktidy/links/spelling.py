"""Spells a link's new path or fragment in the way that its writer spelled the old one."""

import re
from urllib.parse import quote, unquote

from marktidy.document import Edit, Span
from marktidy.document.inline.syntax import unescaped
from marktidy.document.source_map import SourceMap
from marktidy.errors import MarktidyError
from marktidy.html.addresses import as_fragment
from marktidy.links.addresses import LITERAL_KINDS
from marktidy.links.mentions import WrittenLink
from marktidy.patterns import regex

# `&#35;` is a character, and starts no fragment.
_AFTER_PATH = regex(r"\\?\?|\\?(?<!&)#")
_BEFORE_FRAGMENT = regex(r"(?<!&)#")
# What would end the address or its table cell, or be read as something else.
_NEVER_PLAIN = r"[\x00-\x1f\x7f\"#%<>?\\`|$]|&(?=#?\w+;)|\{(?=[{%])"
_NOT_PLAIN_IN = {
    "bare": rf"{_NEVER_PLAIN}|[ ()]",
    "enclosed": rf"{_NEVER_PLAIN}|\A | \Z",
    "html": rf"{_NEVER_PLAIN}|[ '&=]",
    "liquid": rf"{_NEVER_PLAIN}|[ '(){{}}]",
}
_WIKI_KINDS = ("wiki", "embed")


def path_edit(link: WrittenLink, path: str) -> Edit:
    """Puts the decoded `path` in the link. The names that stay keep their spelling."""
    if link.kind in _WIKI_KINDS:
        if re.search(r"[#|\[\]^]", path):
            raise MarktidyError(f"a wiki link cannot name {path}")
        return Edit(_part(link, 0, len(link.text.partition("#")[0].rstrip())), path)
    if link.kind in LITERAL_KINDS:
        return Edit(_part(link, 0, len(link.address.path)), path)
    old = _AFTER_PATH.split(link.text, 1)[0]
    if link.kind == "url":
        # A filter may stand between the quoted path and the fragment.
        old = re.split("['\"]", old)[0]
    known = {unquote(unescaped(name)): name for name in old.split("/")}
    ascii_only = old.isascii() and not link.address.path.isascii()
    new = "/".join(
        known.get(name) or spelled_name(name, _context(link), ascii_only=ascii_only)
        for name in path.split("/")
    )
    # Before the first slash, a colon would make a scheme.
    if ":" in new.partition("/")[0] and not link.address.is_full:
        new = "./" + new
    return Edit(_part(link, 0, len(old)), new)


def spelled_name(name: str, context: str = "bare", *, ascii_only: bool = False) -> str:
    unfit = _NOT_PLAIN_IN[context] + r"|[^\x00-\x7f]" * ascii_only
    return re.sub(unfit, lambda found: quote(found[0], safe="", errors="surrogateescape"), name)


def fragment_span(link: WrittenLink) -> Span:
    """The place of a link's fragment, without its `#`."""
    return _part(link, len(link.text) - len(_written_fragment(link)), len(link.text))


def fragment_edit(link: WrittenLink, anchor: str) -> Edit:
    if link.kind not in _WIKI_KINDS:
        ascii_only = (
            _written_fragment(link).isascii() and not (link.address.fragment or "").isascii()
        )
        anchor = as_fragment(anchor, ascii_only=ascii_only)
    return Edit(fragment_span(link), anchor)


def _written_fragment(link: WrittenLink) -> str:
    return "".join(_BEFORE_FRAGMENT.split(link.text, 1)[1:])


def _part(link: WrittenLink, start: int, end: int) -> Span:
    line, column = link.span.start
    # Only an attribute's value can span lines.
    starts = SourceMap((" " * column + link.text).split("\n"))
    return starts.span(column + start, column + end, line)


def _context(link: WrittenLink) -> str:
    if link.kind == "url":
        return "liquid"
    return "html" if link.kind in ("href", "src") else "enclosed" if link.is_enclosed else "bare"
