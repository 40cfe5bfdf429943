"""The patterns by which a site's configuration leaves files out."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache

from marktidy.patterns import regex

_CHOICE = regex(r"\{([^{}]*)\}")
# What only a shell's extended patterns have, and the choices of a pattern that has too many.
_UNREAD = regex(r"[!@+?*]\(|\A!|(?:\{.*){4}")


def as_gitignore(lines: list[str]) -> Callable[[str], bool]:
    """A test of a relative path. A malformed pattern leaves nothing out."""

    @cache
    def matcher() -> Callable[[str], bool]:
        # Imported on first use, since a save reads the configuration too.
        from pathspec import GitIgnoreSpec

        try:
            return GitIgnoreSpec.from_lines(lines).match_file
        except (ValueError, re.error):
            return lambda _path: False

    return lambda path: bool(lines) and matcher()(path)


def as_globs(globs: Iterable[str]) -> Callable[[str], bool]:
    """A test for the globs of JavaScript's tools, which count from the top and have `{a,b}`."""
    plain = (glob.removeprefix("./") for glob in globs if not _UNREAD.search(glob))
    return as_gitignore([f"/{each}" for glob in plain for each in _expanded(glob)])


def _expanded(glob: str) -> Iterator[str]:
    found = _CHOICE.search(glob)
    if not found:
        yield glob
        return
    for choice in found[1].split(","):
        yield from _expanded(glob[: found.start()] + choice + glob[found.end() :])
