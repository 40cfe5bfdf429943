"""The one table of markup that models leak, and how to find a whole or a begun piece of it."""

import re
from functools import reduce
from typing import Literal, NamedTuple

from marktidy.patterns import regex

# Nothing longer counts as markup, so a stream never holds back more for a partial tag.
MAX_LENGTH = 96

# The HTML elements whose content is code.
CODE_ELEMENTS = ("code", "pre", "kbd", "samp", "tt")


class _Pattern(NamedTuple):
    """One form of markup. A `tag` may be talked about, so it is stray only at the end of a line.

    `steps` are regular expressions, the first of them one character. Each takes at most one
    character or a run of like ones, so text that stops between or inside steps begins the pattern.
    """

    kind: Literal["tag", "citation"]
    steps: tuple[str, ...]

    @property
    def beginning(self) -> str:
        """The pattern of a text that ends after some of the steps, but not after all."""
        return reduce(lambda rest, step: rf"{step}(?:\Z|{rest})", reversed(self.steps[:-1]), r"\Z")


def _word(text: str) -> tuple[str, ...]:
    return tuple(map(re.escape, text))


_BARS = (" *+", "[｜|‖]", "[｜|‖ ]*+")
_NUMBER = "[0-9]++"
_OAICITE = (*_word("[oaicite:"), _NUMBER, r"\]")
_CONTENT_REFERENCE = (*_word(":contentReference"), *_OAICITE, *_word("{index="), _NUMBER, r"\}")

_PATTERNS = (
    # DeepSeek: </｜DSML｜invoke>, <｜DSML｜parameter name="path">, <｜end▁of▁sentence｜>
    _Pattern(
        "tag", ("<", " *+", "/?+", *_BARS, *_word("DSML"), *_BARS, "/?+", r"[^<>\r\n]++", ">")
    ),
    _Pattern("tag", ("<", *_BARS, *_word("end▁of▁sentence"), *_BARS, ">")),
    # ChatGPT: :contentReference[oaicite:0]{index=0}, often behind a zero-width space
    _Pattern("citation", _CONTENT_REFERENCE),
    # Alone on its line it has a second colon. Elsewhere that colon would be the writer's.
    _Pattern("citation", (":", r"(?<![^\r\n]:)", *_CONTENT_REFERENCE)),
    _Pattern("citation", ("\u200b", *_CONTENT_REFERENCE)),
    _Pattern("citation", (*_word("&#8203;"), *_CONTENT_REFERENCE)),
    # ChatGPT: citeturn0search1, between private-use characters
    _Pattern("citation", (*_word("\ue200cite\ue202"), "[a-zA-Z0-9\ue202-]++", "\ue201")),
    _Pattern("citation", (*_word("\ue200filecite\ue202"), "[a-zA-Z0-9\ue202-]++", "\ue201")),
    # OpenAI's assistants: 【4:0†notes.pdf】, 【4†source】, 【4†L10-L12】. People write 【3†注】.
    _Pattern("citation", ("【", _NUMBER, ":", _NUMBER, "†", r"[^【】\r\n]*+", "】")),
    _Pattern("citation", ("【", _NUMBER, *_word("†source】"))),
    _Pattern("citation", ("【", _NUMBER, "†", "L", _NUMBER, "-", "L", _NUMBER, "】")),
)

# Each pattern holds one of these, which are found many times as quickly.
TRIGGERS = ("DSML", "▁", "oaicite", "\ue200", "†")
FIRST_CHARACTERS = "".join(sorted({pattern.steps[0] for pattern in _PATTERNS}))
# The empty group tells which pattern matched. One around it would make searching 20 times slower.
ANY_MARKUP = regex("|".join("".join(pattern.steps) + "()" for pattern in _PATTERNS))
_BEGUN_MARKUP = regex("|".join(pattern.beginning for pattern in _PATTERNS))

_DSML_PARTS = regex(r"<[ ]*(/?).*?DSML[｜|‖ ]*(/?)(\w*)(.*)")
# How deep in a call each tag stands. The outermost goes by several names.
_DEPTHS = {"invoke": 2, "parameter": 3}
PARAMETER_DEPTH = 3


class Markup(NamedTuple):
    kind: Literal["tag", "citation"]
    end: int
    # 0 for markup that is no part of a tool call.
    depth: int = 0
    opens: bool = False
    has_attributes: bool = False


def markup_at(text: str, start: int) -> Markup | None:
    found = ANY_MARKUP.match(text, start, start + MAX_LENGTH)
    if not (found and found.lastindex):
        return None
    kind = _PATTERNS[found.lastindex - 1].kind
    if parts := _DSML_PARTS.match(found[0]):
        opens = not (parts[1] or parts[2])
        return Markup(kind, found.end(), _DEPTHS.get(parts[3], 1), opens, opens and "=" in parts[4])
    return Markup(kind, found.end())


def may_become_markup(text: str, start: int) -> bool:
    """Whether all of `text` from `start` on, be that nothing, is the beginning of a pattern."""
    length = len(text) - start
    return length == 0 or (length < MAX_LENGTH and _BEGUN_MARKUP.match(text, start) is not None)
