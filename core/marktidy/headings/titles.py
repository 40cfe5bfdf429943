"""What a heading says: as plain text, as the text of a link, and as the slug for its anchor."""

import re
from collections.abc import Iterable, Iterator, Mapping
from html import unescape
from typing import NamedTuple

from marktidy.document.inline.syntax import normalized
from marktidy.document.parsing.markdown_parser import (
    emoji_named,
    parse_events,
    unescaped_xml,
    verbatim_value,
)
from marktidy.flavors.flavor import Anchors
from marktidy.html.tokens import tokens
from marktidy.patterns import regex

OMIT_COMMENT = regex(
    r"(?:<!--|\{/\*)\s*"
    r"(?:omit (?:from|in) toc|doctoc exclude|toc ignore:true|markdowntoc:excluded)\s*(?:-->|\*/\})",
    re.IGNORECASE,
)
# MkDocs: `{#id}` or `{: #id .class }` at the end of a heading.
_ANY_ATTRIBUTE_LIST = regex(r"\{:? *+([^:{}\n][^{}\n]*+)\}")
ATTRIBUTE_LIST = regex(rf" {_ANY_ATTRIBUTE_LIST.pattern}\Z")
_ID_ATTRIBUTE = regex(r"""(?<!\S)(?:#|id=["']?)([^\s"']+)""")
_ATTRIBUTES_OF_AN_ICON = regex(r"(?<=\w:)\{:? *+[.#][^{}\n]*+\}")
# Without its last colon, which may be the first of the next name.
_EMOJI_NAME = regex(r":([a-z0-9+-]++(?:_[a-z0-9+-]++)*+)(?=:)")
# Where a code span may start with the mark of its language.
_CODE_MARK = regex(r"` ?(?:#!|:::)")

_MARKUP = regex(r"[\\`*_~\[\]<&$\n\0]")
# Most headings of reference pages, which are spared the parser.
_WORDS_AND_CODE = regex(
    r"(?:[^\\`*_~\[\]<&$\n\0]++|(?<=[^\W_])_(?=[^\W_])|`(?! )[^`\n\0]++(?<! )`(?!`))*+"
)
_DELIMITERS = {"emph": "*", "strong": "**", "strikethrough": "~~"}
_LITERALS = frozenset({"text", "code", "math", "html_inline"})
# GitHub shows these tags as text.
_FILTERED_TAG = regex(
    r"</?(?:title|textarea|style|xmp|iframe|noembed|noframes|script|plaintext)[\s/>]", re.IGNORECASE
)
_LINE_BREAK_TAG = regex(r"<br[\s/>]", re.IGNORECASE)
# What could hide or pair with a link's brackets, and emphasis that would flank them differently.
_MAY_CHANGE_IN_LINK = regex(r"[\\`\[\]<$]|\A[*_~]++(?![^\W_])|(?<![^\W_])(?<![*_~])[*_~]++\Z")
_SPACES = regex(r"[ \t\r\n]+")
_BACKTICKS = regex(r"`+")
_NEEDS_ESCAPE = regex(r"[\\`*~\[\]<$]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)")

_VISIBLE = frozenset({"text", "code", "math", "space"})


class _Piece(NamedTuple):
    kind: str
    text: str


class Title(NamedTuple):
    text: str
    label: str  # Markdown that is safe between the brackets of a link
    slug: str
    fixed_anchor: str | None = None  # one that the writer chose, and that takes no number
    aliases: tuple[str, ...] = ()  # the HTML anchors inside the heading
    omitted: bool = False
    has_image: bool = False


def markdown_title(
    source: str, anchors: Anchors, context: str = "", footnotes: Mapping[str, int] | None = None
) -> Title:
    """A heading's title. `context` has the definitions it uses, `footnotes` their numbers."""
    fixed = None
    if anchors.explicit_ids and (suffix := re.search(anchors.id_suffix, source)):
        source = source[: suffix.start()].rstrip(" ")
        fixed = next(reversed(_ID_ATTRIBUTE.findall(suffix[1])), None)
    is_as_typed = _as_set(source, anchors) == source and not (
        (anchors.inline_attributes and "{" in source)
        or (anchors.code_mark and _CODE_MARK.search(source))
    )
    if is_as_typed and not _MARKUP.search(source):
        return Title(source, source, anchors.slug(source), fixed)
    if is_as_typed and _WORDS_AND_CODE.fullmatch(source) and "code" in anchors.pieces:
        text = source.replace("`", "")
        return Title(_SPACES.sub(" ", text), source, anchors.slug(text), fixed)
    pieces = _as_shown(_markdown_pieces(source, context, footnotes or {}), anchors)
    title = _title(pieces, anchors, source)._replace(fixed_anchor=fixed)
    if "&" in source and not anchors.decodes_entities:
        as_written = _markdown_pieces(source.replace("&", "\\&"), context, footnotes or {})
        return title._replace(slug=_title(_as_shown(as_written, anchors), anchors, None).slug)
    return title


def html_title(source: str, anchors: Anchors) -> Title:
    pieces, done = [], 0
    for token in tokens(source):
        text, tag = unescape(source[done : token.start]), source[token.start : token.end]
        pieces += [_Piece("text", text), _html_piece(tag)]
        done = token.end
    return _title([*pieces, _Piece("text", unescape(source[done:]))], anchors, None)


def ids_in_attribute_lists(text: str) -> Iterator[tuple[str, int, int]]:
    """Each id that MkDocs would find, with the start and end of its braces."""
    for found in _ANY_ATTRIBUTE_LIST.finditer(text):
        for name in _ID_ATTRIBUTE.findall(found[1])[-1:]:
            yield name, *found.span()


def label_text(label: str) -> str | None:
    """What a link with this text shows, or None where the text would break the link."""
    if not _MARKUP.search(label):
        return label
    pieces = list(_markdown_pieces(f"[{label}](#)", "", {}))
    edges = [index for index, piece in enumerate(pieces) if piece.kind == "link"]
    return _visible_text(pieces) if edges == [0, len(pieces) - 1] else None


def _title(pieces: list[_Piece], anchors: Anchors, source: str | None) -> Title:
    text = _visible_text(pieces)
    tags = [piece.text for piece in pieces if piece.kind == "html"]
    counted = (
        _as_set(text, anchors) if kind == "text" else text
        for kind, text in pieces
        if kind in anchors.pieces
    )
    return Title(
        text,
        _label(pieces, text, source),
        anchors.slug("".join(counted)),
        aliases=tuple(
            name for html in tags for token in tokens(html) for name in token.anchor_names
        ),
        omitted=any(map(OMIT_COMMENT.match, tags)),
        has_image=any(piece.kind == "image" for piece in pieces),
    )


def _as_shown(pieces: Iterable[_Piece], anchors: Anchors) -> list[_Piece]:
    """The pieces without what the site reads as attributes or as a language's mark."""
    shown: list[_Piece] = []
    # The links and emphases that are open, and whether the last piece ended an element.
    opened: set[_Piece] = set()
    follows_an_element = False
    for piece in pieces:
        kind, text = piece
        if (kind, text) == ("text", "\n"):
            text = anchors.line_break
        elif kind == "code" and anchors.code_mark:
            text = re.sub(anchors.code_mark, "", text)
        elif kind == "text" and anchors.inline_attributes:
            if follows_an_element and (found := _ANY_ATTRIBUTE_LIST.match(text)):
                shown.append(_Piece("attributes", found[0]))
                text = text[found.end() :]
            if anchors.drops_emoji:
                text = _ATTRIBUTES_OF_AN_ICON.sub("", text)
        shown.append(_Piece(kind, text))
        follows_an_element = kind in ("code", "image") or piece in opened
        if kind in ("link", "delimiter"):
            opened ^= {piece}
    return shown


def _as_set(text: str, anchors: Anchors) -> str:
    """Text outside code after the site's replacements, as far as they change a slug."""
    text = anchors.typography(text) if anchors.typography else text
    if not (anchors.drops_emoji and ":" in text):
        return text
    kept, done = [], 0
    for found in _EMOJI_NAME.finditer(text):
        if found.start() >= done and emoji_named(found[1]) != f":{found[1]}:":
            kept.append(text[done : found.start()])
            done = found.end() + 1
    return "".join([*kept, text[done:]])


def _visible_text(pieces: list[_Piece]) -> str:
    text = "".join(piece.text for piece in pieces if piece.kind in _VISIBLE)
    return _SPACES.sub(" ", text).strip(" ")


def _label(pieces: list[_Piece], text: str, source: str | None) -> str:
    """The writer's own spelling where it fits in a link, else one with as much of its format."""
    as_written = ("text", "code", "math", "delimiter")
    if (
        source is not None
        and "\n" not in source
        and not _FILTERED_TAG.search(source)
        and all(piece.kind in as_written for piece in pieces)
        and (_is_same_in_link(source) or label_text(source) == text)
    ):
        return source
    rebuilt = _SPACES.sub(" ", "".join(map(_markdown_of, pieces))).strip(" ")
    return rebuilt if label_text(rebuilt) == text else _NEEDS_ESCAPE.sub(r"\\\g<0>", text)


def _is_same_in_link(source: str) -> bool:
    """Whether it is plain, without a parse, that the text reads the same inside a link."""
    return not _MAY_CHANGE_IN_LINK.search(source) and sum(mark in source for mark in "*_~") < 2


def _markdown_of(piece: _Piece) -> str:
    if piece.kind == "text":
        return _NEEDS_ESCAPE.sub(r"\\\g<0>", piece.text)
    if piece.kind == "code":
        fence = "`" * (max(map(len, _BACKTICKS.findall(piece.text)), default=0) + 1)
        padding = " " if len(fence) > 1 else ""
        return f"{fence}{padding}{piece.text}{padding}{fence}"
    return piece.text if piece.kind in ("math", "delimiter", "space") else ""


def _markdown_pieces(source: str, context: str, footnotes: Mapping[str, int]) -> Iterator[_Piece]:
    heading = source.replace("\n", "\n    ") + "\n=" if "\n" in source else f"# {source} #"
    images = 0
    for event, _, attributes, text, is_empty in parse_events(heading, context)[0]:
        name = event.removeprefix("/")
        if name == "image":
            images += 0 if is_empty else 1 if event == name else -1
            yield _Piece("image", "")
        elif name in _LITERALS:
            yield _literal_piece("description" if images else name, unescaped_xml(text))
        elif images:
            continue
        elif name in _DELIMITERS:
            yield _Piece("delimiter", _DELIMITERS[name])
        elif name in ("softbreak", "linebreak"):
            yield _Piece("text", "\n")
        elif name == "link":
            yield _Piece("link", "")
        elif name == "footnote_reference":
            number = footnotes.get("^" + normalized(verbatim_value(attributes)), "")
            yield _Piece("footnote", str(number))


def _literal_piece(name: str, text: str) -> _Piece:
    if name == "html_inline":
        return _html_piece(text)
    return _Piece(name, f"${text}$" if name == "math" else text)


def _html_piece(html: str) -> _Piece:
    if _FILTERED_TAG.match(html):
        return _Piece("text", html)
    return _Piece("space", " ") if _LINE_BREAK_TAG.match(html) else _Piece("html", html)
