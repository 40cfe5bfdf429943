"""What a page brings in, and so has ids that its own source does not show.

A flavor's `instructions` pattern finds where a page asks for an include, a component or a
shortcode. Its `brought_in` function says what each of those adds, and `links/parts.py` follows it.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from marktidy.flavors.routing.routes import Files, Route

# A pattern for any id or label, for where nobody can tell which there are.
ANY = "(?s:.*)"
_CHARACTERS_SHOWN = 40


class Instruction(NamedTuple):
    """Text outside code that the site replaces."""

    text: str
    # Where the mentions in it lead, in their order.
    routes: Sequence[Route] = ()


class Source(NamedTuple):
    """A page, or a Markdown file that it brings in."""

    page: str
    # The file that has the instructions: the page itself, or one of its parts.
    file: str
    instructions: Sequence[Instruction]
    # None where only the page's text is at hand, as when a TOC is refreshed.
    files: Files | None


class Included(NamedTuple):
    """A file that is read as Markdown. Its anchors, and those of its own parts, are the page's."""

    path: str
    # Picks the part of the file's text that is shown. Without it, all counts.
    cut: Callable[[str], str] | None = None


class Id(NamedTuple):
    """An id that a template writes as it stands."""

    name: str


class PossibleIds(NamedTuple):
    """The fragments that cannot be judged."""

    # A short phrase for the user, as "the component Table makes ids".
    reason: str
    pattern: str = ANY


Part = Included | Id | PossibleIds


def included_or_unknown(source: Source) -> Iterator[Part]:
    """The files that the instructions name. One that names none may add any id."""
    for instruction in source.instructions:
        yield from files_of(instruction)


def files_of(instruction: Instruction) -> Iterator[Part]:
    if not instruction.routes:
        yield PossibleIds(f"the site fills in {quoted(instruction.text)}")
    for route in instruction.routes:
        if route.kind == "file":
            yield Included(route.path)
        else:
            yield PossibleIds(f"the file of {quoted(instruction.text)} is not in the project")


def quoted(text: str) -> str:
    """The start of an instruction, to name it in a reason."""
    words = " ".join(text.lstrip(" \t>").split())
    return f"`{words[:_CHARACTERS_SHOWN]}{'…' * (len(words) > _CHARACTERS_SHOWN)}`"


def made_of(words: str) -> str:
    """A pattern for the ids that a slug of the words may be, with any prefix and any number."""
    slug = r"[\W_]*".join(re.findall(r"[^\W_]+", words))
    return rf"(?i:(?:.*[\W_])?{slug}[\W_]*\d*)"
