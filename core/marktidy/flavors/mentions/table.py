"""A flavor's table of the places that name a file.

A mention's `kind` picks the rule that resolves it. A kind may carry a word for its rule after a
colon, such as the language in `translation:fr`.
"""

import re
from collections.abc import Callable, Iterable
from typing import Any, Literal, NamedTuple, Protocol

from marktidy.flavors.routing.routes import Files, Route


class Rule(Protocol):
    """The part of a site's `Routes` that one kind of mention needs."""

    def __hash__(self) -> int: ...

    def resolve(self, page: str, path: str, kind: str, files: Files) -> Route: ...

    def spellings(self, page: str, target: str, kind: str, files: Files) -> dict[str, str]: ...


class Form(NamedTuple):
    """An instruction in a page's text that names a file or a URL."""

    kind: str
    # Its group `path` is the name. It may have a `fragment` after that, a `word` for the kind's
    # rule, and a `quote` that opens the name.
    pattern: re.Pattern[str]
    # "address": a piece of the site's code that the site replaces with an address.
    # "code": any other piece of the site's code. "line": a line of that code.
    # "anywhere": also in a code block, as the site fills it in before it parses the page.
    # "anywhere if there": the same, but in code it is a mere sample if its file is not there.
    stands: Literal["address", "code", "line", "anywhere", "anywhere if there"] = "code"
    # A name in `links/quoting.py`, for where no `quote` matches.
    quoting: str = "word"
    # For a list of names: finds each one's `path` in what `pattern` took for the path.
    each: re.Pattern[str] | None = None


# Picks the mentions, with their kinds, from the values that `scalars.py` reads.
Picker = Callable[[Any], Iterable[tuple[str, object]]]


class FrontMatter(NamedTuple):
    # Front matter without a match is not parsed.
    trigger: re.Pattern[str]
    pick: Picker


class Listing(NamedTuple):
    """Files of a site's configuration that name pages, as a sidebar does."""

    # Found in such a file's path.
    name: re.Pattern[str]
    pick: Picker
    # The folder that they are in, at any depth. Without one, they are among `Flavor.configuration`.
    below: str = ""


class Mentions(NamedTuple):
    forms: tuple[Form, ...] = ()
    # Whether the page's own scripts are built, so that what they import is of the kind "module".
    has_imports: bool = False
    front_matter: FrontMatter | None = None
    listings: tuple[Listing, ...] = ()
    # The page whose links name files as they are written, of the kind "chapter".
    summary: str = ""
    # Whether `[text](a b.md)` is a link.
    allows_spaces: bool = False
    # The rule for each kind that the site's routes do not resolve.
    rules: tuple[tuple[str, Rule], ...] = ()
    # Gives a page's path without its language, by which the site pairs it with its translations.
    untranslated: Callable[[str], str] | None = None

    def rule_for(self, kind: str) -> Rule | None:
        name = kind.partition(":")[0]
        return next((rule for each, rule in self.rules if each == name), None)

    def with_rules(self, **rules: Rule) -> "Mentions":
        return self._replace(rules=tuple((dict(self.rules) | rules).items()))


def at_keys(having: str = "", /, **paths_by_kind: str) -> Picker:
    """A picker of the strings at paths of keys such as `hero.actions.link`, which spaces part.

    A list stands for each of its items, `*` for any key, and `**` for any number of keys.
    Only a string in which the pattern `having` is found counts.
    """

    def pick(values: object) -> Iterable[tuple[str, object]]:
        for kind, paths in paths_by_kind.items():
            for path in paths.split():
                texts = (each for each in values_at(values, path) if isinstance(each, str))
                yield from ((kind, text) for text in texts if re.search(having, text))

    return pick


def values_at(values: object, path: str) -> Iterable[Any]:
    key, _, rest = path.partition(".")
    if isinstance(values, list):
        for item in values:
            yield from values_at(item, path)
    elif not key:
        yield values
    elif key == "**":
        yield from values_at(values, rest)
        if isinstance(values, dict):
            yield from values_at(list(values.values()), path)
    elif isinstance(values, dict) and (key == "*" or key in values):
        yield from values_at(list(values.values()) if key == "*" else values[key], rest)
