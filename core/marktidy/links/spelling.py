"""Spells a link's new path or fragment in the way that its writer spelled the old one."""

import posixpath
import re
from typing import NamedTuple
from urllib.parse import quote, unquote

from marktidy.document import Edit, Span
from marktidy.document.inline.syntax import unescaped
from marktidy.document.source_map import SourceMap
from marktidy.errors import MarktidyError
from marktidy.html.addresses import as_fragment
from marktidy.links.addresses import WIKI_KINDS, is_literal_kind
from marktidy.links.mentions import WrittenLink
from marktidy.links.quoting import QUOTINGS
from marktidy.patterns import regex

# `&#35;` is a character, and starts no fragment.
_AFTER_PATH = regex(r"\\?\?|\\?(?<!&)#")
_BEFORE_FRAGMENT = regex(r"(?<!&)#")
# What a wiki link cannot hold. Obsidian finds a heading without it.
_NOT_IN_WIKI_FRAGMENT = regex(r"\s*+(?:[\[\]|]\s*+)++")
# What is Markdown in a link's text. An underscore within a word is not.
_SYNTAX_IN_LABEL = regex(r"[\\\[\]*`<|~$&{]|(?<![^\W_])_|_(?![^\W_])")
# A part of a link's text, by its offsets there, and what takes its place.
_Change = tuple[int, int, str]


class Respelling(NamedTuple):
    """What a path or a fragment must say, or None if it can stay; and what is wrong even so."""

    text: str | None = None
    fault: str = ""


def address_edits(
    link: WrittenLink, path: str | None = None, fragment: str | None = None
) -> list[Edit]:
    """Puts a decoded path, an anchor or both in the link, and in a label that spells the address.

    Refuses a name that cannot be written where the link stands.
    """
    changes = [] if path is None else [_path_change(link, path)]
    changes += [] if fragment is None else [_fragment_change(link, fragment)]
    return sorted([*_edits(link, changes), *_label_edits(link, path, fragment)])


def path_edit(link: WrittenLink, path: str) -> Edit:
    """Puts the decoded `path` in the link. The names that stay keep their spelling."""
    return _edits(link, [_path_change(link, path)])[0]


def fragment_edit(link: WrittenLink, anchor: str) -> Edit:
    return _edits(link, [_fragment_change(link, anchor)])[0]


def fragment_span(link: WrittenLink) -> Span:
    """The place of a link's fragment, without its `#`."""
    return _part(link, len(link.text) - len(_written_fragment(link)), len(link.text))


def spelled_path(path: str, kind: str, quoting: str) -> str:
    """The decoded path as it is written in a new link. Refuses one that cannot be."""
    _check_path(path, kind, quoting)
    if kind in WIKI_KINDS:
        return path
    if not is_literal_kind(kind):
        return _without_scheme(_encoded(path, quoting))
    if re.search(QUOTINGS[quoting].needs_quotes, path):
        raise MarktidyError(f"{path} needs quotes in {QUOTINGS[quoting].title}")
    return QUOTINGS[quoting].spelled(path)


def _check_path(path: str, kind: str, quoting: str) -> None:
    """Refuses a path with a character that has a meaning in its kind of link, and no escape."""
    if kind in WIKI_KINDS and re.search(r"[#|\[\]^]", path):
        raise MarktidyError(f"a wiki link cannot name {path}")
    if is_literal_kind(kind) and "#" in path:
        raise MarktidyError(f"{path} cannot be written in {QUOTINGS[quoting].title}")


def _encoded(name: str, quoting: str, *, ascii_only: bool = False) -> str:
    unfit = QUOTINGS[quoting].encoded + r"|[^\x00-\x7f]" * ascii_only
    return re.sub(unfit, lambda found: quote(found[0], safe="", errors="surrogateescape"), name)


def _without_scheme(path: str) -> str:
    """The path with `./` before it, where a colon before its first slash would make a scheme."""
    return f"./{path}" if ":" in path.partition("/")[0] else path


def _path_change(link: WrittenLink, path: str) -> _Change:
    _check_path(path, link.kind, link.quoting)
    quoting = QUOTINGS[link.quoting]
    if link.kind in WIKI_KINDS:
        return 0, len(link.text.partition("#")[0].rstrip()), quoting.spelled(path)
    if link.kind == "chapter":
        spelled = quoting._replace(unfit="%20").spelled(path)
        return 0, len(link.text), spelled if " " in link.text else spelled.replace(" ", "%20")
    if is_literal_kind(link.kind):
        # The end of an instruction may stand between the path and the fragment.
        is_plain = link.text.startswith(link.address.path)
        end = len(link.address.path if is_plain else link.text.partition("#")[0])
        return 0, end, quoting.spelled(path)
    old = _AFTER_PATH.split(link.text, 1)[0]
    if link.quoting == "liquid":
        # A filter may stand between the quoted path and the fragment.
        old = re.split("['\"]", old)[0]
    known = {unquote(unescaped(name)): name for name in old.split("/")}
    ascii_only = old.isascii() and not link.address.path.isascii()
    new = "/".join(
        known.get(name) or _encoded(name, link.quoting, ascii_only=ascii_only)
        for name in path.split("/")
    )
    return 0, len(old), new if link.address.is_full else _without_scheme(new)


def _fragment_change(link: WrittenLink, anchor: str) -> _Change:
    old, quoting = _written_fragment(link), QUOTINGS[link.quoting]
    if link.kind in WIKI_KINDS:
        anchor = _NOT_IN_WIKI_FRAGMENT.sub(" ", anchor).strip()
    else:
        ascii_only = old.isascii() and not (link.address.fragment or "").isascii()
        anchor = as_fragment(anchor, ascii_only=ascii_only)
        if link.quoting not in ("bare", "enclosed"):
            anchor = anchor.replace("'", "%27").replace('"', "%22")
    spelled = quoting._replace(unfit="(?!)").spelled(anchor)
    return len(link.text) - len(old), len(link.text), spelled


def _edits(link: WrittenLink, changes: list[_Change]) -> list[Edit]:
    """An edit for each change, or one for the whole of a bare word that now needs quotes."""
    quoting, text = QUOTINGS[link.quoting], link.text
    end = next(re.finditer(quoting.end, text)).start()
    word, inside = text[:end], [change for change in changes if change[1] <= end]
    for first, last, new in reversed(inside):
        word = word[:first] + new + word[last:]
    if inside and re.search(quoting.needs_quotes, word):
        mark = quoting.quoted[-1]
        quoted = mark + QUOTINGS[quoting.quoted].spelled(quoting.read(word))
        changes = [(0, end, quoted + mark.replace("<", ">")), *changes[len(inside) :]]
    return [Edit(_part(link, first, last), new) for first, last, new in changes]


def _label_edits(link: WrittenLink, path: str | None, fragment: str | None) -> list[Edit]:
    if link.label is None:
        return []
    old = link.address
    shown, mark, anchor = link.label.text.partition("#")
    if path is not None:
        if old.path in (shown, unquote(shown)):
            shown = path
        elif shown == old.path.removeprefix("./"):
            shown = path.removeprefix("./")
        else:
            shown = posixpath.basename(path)
    new = shown + mark + (fragment if mark and fragment is not None else anchor)
    if new == link.label.text or (link.label.is_code and re.search("[`|]", new)):
        return []
    return [
        Edit(link.label.span, new if link.label.is_code else _SYNTAX_IN_LABEL.sub(r"\\\g<0>", new))
    ]


def _written_fragment(link: WrittenLink) -> str:
    return "".join(_BEFORE_FRAGMENT.split(link.text, 1)[1:])


def _part(link: WrittenLink, start: int, end: int) -> Span:
    line, column = link.span.start
    # Only an attribute's value can span lines.
    starts = SourceMap((" " * column + link.text).split("\n"))
    return starts.span(column + start, column + end, line)
