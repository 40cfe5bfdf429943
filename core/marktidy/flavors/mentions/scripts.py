"""The files that a script imports."""

from collections.abc import Iterator

from marktidy.flavors.javascript import string_in, tokens
from marktidy.flavors.mentions.scalars import Placed, placed
from marktidy.patterns import regex

# The tokens before a module's name.
_IMPORTING = regex(r"(?:\A|(?<!\.) )(?:from|import|(?:import|require|require \. resolve) \()\Z")
# A path or an alias, after any loaders and before any query. A bare word is a package.
_MODULE = regex(r"(?P<loaders>(?:.*!)?+)(?P<path>(?:[.@~]|/(?!/))[^?#]*+)")


def imported(source: str, start: int, end: int) -> Iterator[Placed]:
    """The paths in the `import`, `export` and `require` between the two offsets."""
    found = list(tokens(source, start, end))
    words = [each[0] for each in found]
    for index, token in enumerate(found):
        if string_in(token[0]) is None or words[index + 1 : index + 2] == ["+"]:
            continue
        module = _MODULE.match(source, token.start() + 1, token.end() - 1)
        if module and _IMPORTING.search(" ".join(words[max(index - 4, 0) : index])):
            quote = token[0][0]
            path = string_in(quote + module["path"] + quote) or ""
            yield placed(path, *module.span("path"), f"script {quote}")
