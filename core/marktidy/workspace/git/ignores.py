"""What Git ignores. Paths are absolute here, and that of a folder ends with a separator."""

import os
import re
from collections.abc import Container
from functools import lru_cache
from typing import NamedTuple

from marktidy.patterns import regex
from marktidy.workspace.git.folders import git_folder, text_in
from marktidy.workspace.names import system_path

_IGNORES_CASE = regex(r"(?im)^\s*ignorecase\s*(=\s*(true|yes|on|1)\s*)?([#;].*)?$")
# How pathspec lets a pattern match all that is inside a folder. The walk does that for us.
_OR_INSIDE = "(?:(?P<ps_d>/)|$)"
_ONLY_INSIDE = "(?P<ps_d>/)"


class _Rules(NamedTuple):
    """The rules of one file, last first, as one pattern with a group for each."""

    pattern: re.Pattern[str]
    excludes: tuple[bool, ...]


class Ignores(NamedTuple):
    """The rules in force in one folder: the nearest first, each with its own folder."""

    rules: tuple[tuple[str, _Rules], ...] = ()
    ignores_case: bool = False

    def cover(self, path: str) -> bool:
        for folder, (pattern, excludes) in self.rules:
            found = pattern.match(path[len(folder) :].replace(os.sep, "/"))
            if found and found.lastindex:
                return excludes[found.lastindex - 1]
        return False

    def entering(self, folder: str, names: Container[str]) -> "Ignores":
        """The rules in force in a folder that holds these names."""
        ignores = self
        # The rules of a repository do not reach into another one inside it.
        if ".git" in names:
            git = git_folder(folder)
            ignores = Ignores((), bool(_IGNORES_CASE.search(text_in(git, "config"))))
            ignores = ignores.adding(folder, text_in(git, "info/exclude"))
        if ".gitignore" in names:
            ignores = ignores.adding(folder, text_in(folder, ".gitignore"))
        return ignores

    def adding(self, folder: str, text: str) -> "Ignores":
        rules = _compiled(text, self.ignores_case)
        return self._replace(rules=((folder, rules), *self.rules)) if rules else self


def ignores_above(folder: str) -> Ignores:
    """The rules that reach a folder from those above it in its repository."""
    chain = [folder]
    while not os.path.exists(chain[-1] + ".git"):
        parent = os.path.join(os.path.dirname(os.path.dirname(chain[-1])), "")
        if parent == chain[-1]:
            return Ignores()
        chain.append(parent)
    ignores, names = Ignores(), [".git", ".gitignore"]
    while len(chain) > 1:
        ignores, names = ignores.entering(chain.pop(), names), [".gitignore"]
        # A folder named outright is entered even where Git ignores the whole of it.
        if ignores.cover(chain[-1]):
            return Ignores((), ignores.ignores_case)
    return ignores


def is_ignored_by_git(root: str, path: str) -> bool:
    """Whether a file below the folder would be ignored, if it were there."""
    folder = os.path.join(os.path.normpath(system_path(root)), "")
    ignores = ignores_above(folder)
    *folders, name = path[len(folder) :].split("/")
    for each in (*(each + os.sep for each in folders), name):
        names = [own for own in (".git", ".gitignore") if os.path.exists(folder + own)]
        ignores, folder = ignores.entering(folder, names), folder + each
        if ignores.cover(folder):
            return True
    return False


@lru_cache(maxsize=64)
def _compiled(text: str, ignores_case: bool) -> _Rules | None:
    lines = [line for line in text.split("\n") if line and not line.startswith("#")]
    rules = [rule for rule in map(_rule, reversed(lines)) if rule]
    if not rules:
        return None
    patterns, excludes = zip(*rules, strict=True)
    pattern = "|".join(f"({pattern})" for pattern in patterns)
    return _Rules(re.compile(pattern, re.IGNORECASE if ignores_case else 0), excludes)


def path_pattern(glob: str) -> str | None:
    """A pattern for the paths that a glob names in Git's way, but not for what is inside them."""
    rule = _rule(glob)
    return rule[0] if rule else None


def _rule(line: str) -> tuple[str, bool] | None:
    """A pattern for the paths that a line names, and whether it excludes them."""
    # Imported here because many runs have no pattern to match.
    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

    try:
        # To Git, `a/**` is all that is in `a`, and not `a` itself.
        line = re.sub(r"(?<![^!/])\*\*(?=/?$)", "**/*", line)
        pattern, excludes = GitIgnoreSpecPattern.pattern_to_regex(line)
        if "[" in line:
            re.compile(pattern or "")
    except (ValueError, re.error):
        # Git passes over a pattern that it cannot read, such as `build\` written on Windows.
        return None
    if pattern is None:
        return None
    pattern = pattern.replace(_OR_INSIDE, "/?$").replace(_ONLY_INSIDE, "/$")
    return pattern if pattern.startswith("^") else ".*" + pattern, bool(excludes)
