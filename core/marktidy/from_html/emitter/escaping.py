"""Backslashes for the characters that Markdown would otherwise read as syntax, and no others."""

import re
from collections.abc import Container
from html.entities import html5

from marktidy.document.inline.syntax import normalized
from marktidy.from_html.emitter.marks import (
    ALL,
    BREAK,
    DEL,
    EM,
    EMPHASIS_CLOSERS,
    END_LINK,
    FOOTNOTE,
    LINK,
    MARKDOWN,
    MATH,
    PLACEHOLDER,
    PLACEHOLDERS,
    STRONG,
)
from marktidy.patterns import BULLET, ITEM_NUMBER, regex

_PUNCTUATION = r"!-/:-@\[-`{-~"
# For a character class: all that can be syntax within a line.
SYNTAX = r"\\*_~`$<&\[\]!"
_MAY_BE_SYNTAX = regex(f"[{SYNTAX}]")
_BACKSLASH = regex(rf"\\(?=[{_PUNCTUATION}{ALL}]|$)")
_ENTITY = regex(r"&(?=(#[0-9]{1,8};|#[xX][0-9a-fA-F]{1,8};)|([A-Za-z][A-Za-z0-9]{1,31};))")
_ANY_MARK = regex(f"[{ALL}]")
# A tag, or an e-mail address in angle brackets.
_ANGLE_BRACKET = regex(rf"<(?=[A-Za-z/!?]|[^\s<>@{PLACEHOLDERS}]*+[@{PLACEHOLDERS}])")
_LINK_TEXT = regex(f"({LINK}[^{END_LINK}]*)")
_LABEL = regex(r"\[(?=([^\[\]]{1,999})\])")
_BEFORE_LINK = regex(f"!(?=[{LINK}{FOOTNOTE}])")
_AFTER_FOOTNOTE = regex(f"(?<={FOOTNOTE})[(\\[]|(?<=^{FOOTNOTE}):|(?<={BREAK}{FOOTNOTE}):")

# For each delimiter: a run that can neither open nor close, one that can open, one that can close.
_DELIMITER_RUNS = {
    one[-1]: (
        regex(rf"({one}(?:(?<= .){one}*+(?= ){within_a_word}))"),
        regex(rf"{one}(?![ {one}])"),
        regex(rf"{one}(?<![ {one}].)"),
    )
    for one, within_a_word in ((r"\*", ""), ("~", ""), ("_", r"|(?<=[^\W_].)_*+(?=[^\W_])"))
}
_MATH_OPENER = regex(r"\$(?! )")
_MATH_CLOSER = regex(r"(?<! )\$(?![0-9])|\$\$")

# GitHub links a bare address by its source text, up to the next space.
_BARE_ADDRESS = regex(
    rf"{LINK}[^{END_LINK}]*|(?P<head>(?:https?|ftp)(?=://)|\bwww(?=\.)|(?<=_)www(?=\.))"
    rf"(?P<rest>[^ {BREAK}]*)(?P<break>{BREAK})?",
    re.IGNORECASE,
)
_ADDRESS_HEAD = regex(r"(https?(?=://)|ftp(?=://)|www(?=\.))", re.IGNORECASE)
_NOT_OF_AN_ADDRESS = regex(rf"[\\<>{ALL}\u3000-\u303f\uff00-\uffef]")
_LEFT_OFF_AN_ADDRESS = EMPHASIS_CLOSERS + "?!.,:"

_LINE_START = regex(
    rf"""(?:^|(?<={BREAK})) (?:
        {ITEM_NUMBER} (?=[.)] (?:\ |$))                 # the number of a list item
      | (?= \#{{1,6}} (?:\ |$) | > | {BULLET} (?:\ |$)  # a heading, a quote or a bullet
          | [-|:\ ]*- [-|:\ ]* (?:$|{BREAK})            # a rule, an underline or a delimiter row
          | (?:\*\ *){{3,}}$ | (?:_\ *){{3,}}$
          | (?<={BREAK}) =+$
          | ``` | ~~~ | \+\+\+$ | \$\$
          | <[A-Za-z/!?]
          | \[ (?: [ xX]\] (?:\ |$) | ![A-Za-z]+\] )    # a task or an alert
      ))""",
    re.VERBOSE,
)
_FENCE_START = regex(rf"(?:^|(?<={BREAK}))(?:`{{3,}}|~{{3,}})")


def escape_text(text: str, crowded: bool, labels: Container[str]) -> str:
    """The text with its escapes. `crowded` says that other text will share the paragraph."""
    if _MAY_BE_SYNTAX.search(text):
        text = _escape_syntax(text, crowded or MARKDOWN in text, labels)
    if FOOTNOTE in text:
        text = _AFTER_FOOTNOTE.sub(r"\\\g<0>", text)
    if "://" in text or "www." in text:
        text = _BARE_ADDRESS.sub(_guard_bare_address, text)
    return text


def escape_line_starts(text: str) -> str:
    text = _FENCE_START.sub(_escape_each, text)
    return _LINE_START.sub(r"\g<0>\\", text)


def escape_literal(text: str) -> str:
    """Escapes an address, a title or a language. There cmark decodes entities first."""
    return _escape_entities(text.replace("\\", "\\\\"), "&amp;")


def _escape_entities(text: str, ampersand: str) -> str:
    return _ENTITY.sub(lambda found: ampersand if found[1] or found[2] in html5 else "&", text)


def escape_description(text: str) -> str:
    """Escapes the text between the brackets of an image."""
    return _escape_syntax(LINK + text + END_LINK, True, ())[1:-1]


def _escape_syntax(text: str, crowded: bool, labels: Container[str]) -> str:
    text = _BACKSLASH.sub(r"\\\\", text)
    emphasized = EM in text or STRONG in text or DEL in text
    for delimiter in "*_~":
        if delimiter in text:
            text = _escape_delimiters(text, delimiter, crowded or emphasized)
    if "`" in text and (crowded or text.count("`") > 1 or PLACEHOLDER.search(text)):
        text = text.replace("`", "\\`")
    if "$" in text and (MATH in text or _could_be_math(text)):
        text = text.replace("$", "\\$")
    if "<" in text and (crowded or ">" in text or _ANY_MARK.search(text)):
        text = _ANGLE_BRACKET.sub(r"\\<", text)
    text = _escape_entities(text, "\\&")
    if "[" in text or "]" in text:
        text = _escape_brackets(text, crowded, labels)
    return _BEFORE_LINK.sub(r"\\!", text)


def _escape_delimiters(text: str, delimiter: str, always: bool) -> str:
    """Escapes the runs that could open or close, if `always` or if two of them could pair."""
    inert, opening, closing = _DELIMITER_RUNS[delimiter]
    edge = "." if always else " "
    # Inert runs and what lies between them take turns.
    pieces = inert.split(edge + text + edge)
    if not always:
        active = "-".join(pieces[::2])
        opener = opening.search(active)
        if not (opener and closing.search(active, opener.end())):
            return text
    pieces[::2] = [piece.replace(delimiter, "\\" + delimiter) for piece in pieces[::2]]
    return "".join(pieces)[1:-1]


def _could_be_math(text: str) -> bool:
    opener = _MATH_OPENER.search(text)
    return bool(opener and _MATH_CLOSER.search(text, opener.end() + 1))


def _escape_brackets(text: str, crowded: bool, labels: Container[str]) -> str:
    pieces = _LINK_TEXT.split(text)
    pieces[1::2] = [piece.replace("[", "\\[").replace("]", "\\]") for piece in pieces[1::2]]
    could_define = text[0] == "[" and ("]:" in text or PLACEHOLDER.search(text))
    if crowded:
        pieces[::2] = [piece.replace("[", "\\[").replace("](", "\\](") for piece in pieces[::2]]
    elif could_define or "](" in text or "[^" in text:
        pieces[::2] = [piece.replace("[", "\\[") for piece in pieces[::2]]
    elif labels:
        pieces[::2] = [
            _LABEL.sub(lambda found: "\\[" if normalized(found[1]) in labels else "[", piece)
            for piece in pieces[::2]
        ]
    return "".join(pieces)


def _escape_each(found: re.Match[str]) -> str:
    return "".join(["\\" + character for character in found[0]])


def _guard_bare_address(found: re.Match[str]) -> str:
    """Keeps an address from becoming a link where that would swallow escapes or markup."""
    if not found["head"]:
        return found[0]
    # In angle brackets, it would have been a link already if that were meant.
    is_bracketed = found.string.endswith(("<", "< "), 0, found.start())
    if is_bracketed or _NOT_OF_AN_ADDRESS.search(found["rest"].rstrip(_LEFT_OFF_AN_ADDRESS)):
        return _ADDRESS_HEAD.sub(r"\1\\", found[0])
    return f"{found[0][:-1]} {BREAK}" if found["break"] else found[0]
