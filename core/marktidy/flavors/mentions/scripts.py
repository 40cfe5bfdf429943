"""The files that a script names: those that it imports, and those whose URL it asks for."""

from collections.abc import Iterator

from marktidy.flavors.mentions.scalars import Placed, placed
from marktidy.flavors.scripts.literals import string_in, tokens
from marktidy.patterns import regex

# The tokens before such a string, with a space between each two. The group is the mention's kind.
_BEFORE = regex(
    r"(?:\A|(?<!\.) )(?:(?P<module>from|import|(?:import|require|require \. resolve) \()"
    r"|(?P<entry>useBaseUrl \())\Z"
)
# A path or an alias, after any loaders and before any query. A bare word is a package.
_MODULE = regex(r"(?:.*!)?+(?P<path>(?:[.@~]|/(?!/))[^?#]*+)")
_URL = regex(r"(?P<path>.++)")


def named_in(source: str, start: int, end: int) -> Iterator[tuple[str, Placed]]:
    """The kind and the path of each mention between the two offsets."""
    found = list(tokens(source, start, end))
    words = [each[0] for each in found]
    for index, token in enumerate(found):
        if string_in(token[0]) is None or words[index + 1 : index + 2] == ["+"]:
            continue
        if not (before := _BEFORE.search(" ".join(words[max(index - 4, 0) : index]))):
            continue
        kind, quote = before.lastgroup or "", token[0][0]
        pattern = _MODULE if kind == "module" else _URL
        if named := pattern.match(source, token.start() + 1, token.end() - 1):
            path = string_in(quote + named["path"] + quote) or ""
            yield kind, placed(path, *named.span("path"), f"script {quote}")
