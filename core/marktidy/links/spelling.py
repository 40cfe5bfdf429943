"""Spells a link's new path or fragment in the way that its writer spelled the old one."""

import re
from urllib.parse import quote, unquote

from marktidy.document import Edit
from marktidy.document.inline_syntax import unescaped
from marktidy.document.source_map import source_map, span_of
from marktidy.errors import MarktidyError
from marktidy.html.addresses import as_fragment
from marktidy.links.mentions import Link

# `&#35;` is a character, and starts no fragment.
_AFTER_PATH = re.compile(r"\\?\?|\\?(?<!&)#|\Z")
_BEFORE_FRAGMENT = re.compile(r"(?<!&)#|\Z")
# What would end the address or its table cell, or be read as something else.
_NEVER_PLAIN = r"[\x00-\x1f\x7f\"#%<>?\\`|$]|&(?=#?\w+;)|\{(?=[{%])"
_NOT_PLAIN_IN = {
    "bare": rf"{_NEVER_PLAIN}|[ ()]",
    "enclosed": rf"{_NEVER_PLAIN}|\A | \Z",
    "html": rf"{_NEVER_PLAIN}|[ '&=]",
}
_WIKI_KINDS = ("wiki", "embed")


def path_edit(link: Link, path: str) -> Edit:
    """Puts the decoded `path` in the link. The names that stay keep their spelling."""
    written, start = link.written, link.inline.target_start
    if link.inline.kind in _WIKI_KINDS:
        if re.search(r"[#|\[\]^]", path):
            raise MarktidyError(f"a wiki link cannot name {path}")
        end = len(written.partition("#")[0].rstrip())
        return Edit(span_of(link.block, start, start + end), path)
    end = found.start() if (found := _AFTER_PATH.search(written)) else len(written)
    old = written[:end]
    known = {unquote(unescaped(name)): name for name in old.split("/")}
    ascii_only = old.isascii() and not link.address.path.isascii()
    new = "/".join(
        known.get(name) or spelled_name(name, _context(link), ascii_only=ascii_only)
        for name in path.split("/")
    )
    # Before the first slash, a colon would make a scheme.
    if ":" in new.partition("/")[0]:
        new = "./" + new
    return Edit(span_of(link.block, start, start + end), new)


def spelled_name(name: str, context: str = "bare", *, ascii_only: bool = False) -> str:
    unfit = _NOT_PLAIN_IN[context] + r"|[^\x00-\x7f]" * ascii_only
    return re.sub(unfit, lambda found: quote(found[0], safe="", errors="surrogateescape"), name)


def fragment_offsets(link: Link) -> tuple[int, int]:
    """Where the fragment stands in the block, without its `#`."""
    found = _BEFORE_FRAGMENT.search(link.written)
    return link.inline.target_start + (found.end() if found else 0), link.inline.target_end


def fragment_edit(link: Link, anchor: str) -> Edit:
    start, end = fragment_offsets(link)
    if link.inline.kind not in _WIKI_KINDS:
        old = source_map(link.block).text[start:end]
        ascii_only = old.isascii() and not (link.address.fragment or "").isascii()
        anchor = as_fragment(anchor, ascii_only=ascii_only)
    return Edit(span_of(link.block, start, end), anchor)


def _context(link: Link) -> str:
    if link.inline.kind in ("href", "src"):
        return "html"
    before = source_map(link.block).text[link.inline.target_start - 1]
    return "enclosed" if before in '<"' else "bare"
