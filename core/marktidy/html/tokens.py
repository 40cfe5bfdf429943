"""The tags and comments of a piece of HTML, as a browser reads them, at their exact places."""

import re
from collections.abc import Iterator, Mapping
from itertools import accumulate
from typing import NamedTuple

from marktidy.html.characters import without_surrogates
from marktidy.patterns import regex

COMMENT = "!--"
DECLARATION = "!"

# The tokenizer gives the attributes' values, but not where they stand.
_ATTRIBUTE = regex(
    r"""[\s/]*+(?P<name>[^\s/>][^\s/>=]*+)
    (?:\s*+=\s*+(?:"(?P<double>[^"]*)"|'(?P<single>[^']*)'|(?P<bare>[^\s>]*)))?""",
    re.VERBOSE | re.ASCII,
)


class Token(NamedTuple):
    name: str  # in lower case, or `COMMENT` or `DECLARATION`
    start: int
    end: int
    attributes: Mapping[str, str] = {}
    is_start: bool = False
    is_end: bool = False
    self_closing: bool = False

    @property
    def anchor_names(self) -> list[str]:
        """The names under which a link reaches this element."""
        naming = ("id", "name") if self.name == "a" else ("id",)
        return [value for name, value in self.attributes.items() if name in naming and value]


class AttributePlace(NamedTuple):
    name: str
    start: int
    end: int
    # Without the quotes.
    value_start: int
    value_end: int


def tokens(html: str, offset: int = 0) -> list[Token]:
    """The tags and comments in order, with places counted from `offset`."""
    if html.lstrip().startswith("<!--") and html.count("<") == html.count("-->") == 1:
        # Most markers stand alone like this, and loading the tokenizer would slow down `format`.
        return [Token(COMMENT, offset + html.index("<"), offset + html.index("-->") + 3)]
    from turbohtml import TokenType, tokenize

    line_starts = [0, *accumulate((len(line) + 1 for line in html.split("\n")), initial=offset)]
    found = []
    for token in tokenize(without_surrogates(html), capture_source=True):
        if (source := token.source) is not None:
            start = line_starts[token.line] + token.col
            is_start = token.type == TokenType.START_TAG
            found.append(
                Token(
                    token.tag or (COMMENT if source.startswith("<!--") else DECLARATION),
                    start,
                    start + len(source),
                    dict(token.attrs or ()) if is_start else {},
                    is_start,
                    token.type == TokenType.END_TAG,
                    bool(token.self_closing),
                )
            )
    return found


def attribute_places(text: str, token: Token) -> Iterator[AttributePlace]:
    """Where the token's attributes stand in `text`, in which its own places count."""
    for found in _ATTRIBUTE.finditer(text, token.start + 1 + len(token.name), token.end):
        name = found["name"].lower()
        if name in token.attributes:
            value = found.span(found.lastgroup or 0)
            if found.lastgroup == "name":
                value = found.end(), found.end()
            yield AttributePlace(name, found.start("name"), found.end(), *value)
