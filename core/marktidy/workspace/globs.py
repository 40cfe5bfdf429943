"""The patterns by which Prettier and EditorConfig name files."""

import os
import re
from collections.abc import Iterable

from marktidy.patterns import regex
from marktidy.workspace.git.ignores import Ignores, path_pattern
from marktidy.workspace.roots import folders_down_to
from marktidy.workspace.sites import configuration_text

# `{md,mdx}` or `@(md|mdx)`, with no other choice inside.
_CHOICE = regex(r"\{([^{}]*+)\}|[@+]?\(([^()]*+)\)")
_MAX_EXPANSIONS = 1000
_SECTION = regex(r"(?m)^[ \t]*+\[(.*)\][ \t]*+$")
_IS_ROOT = regex(r"(?im)^[ \t]*+root[ \t]*+=[ \t]*+true\b")


def is_named(path: str, globs: Iterable[str]) -> bool:
    """Whether any glob names the relative path. One without a slash names a file at any depth."""
    return any(_matches(path, glob.removeprefix("!")) != glob.startswith("!") for glob in globs)


def is_prettier_ignored(page: str) -> bool:
    ignores, folders = Ignores(), folders_down_to(os.path.dirname(page))
    for folder, inner in zip(folders, [*folders[1:], page], strict=False):
        ignores = ignores.adding(folder, configuration_text(folder + ".prettierignore"))
        if ignores.cover(inner):
            return True
    return False


def editorconfig_value(page: str, key: str) -> str | None:
    for folder in reversed(folders_down_to(os.path.dirname(page))):
        preamble, *parts = _SECTION.split(configuration_text(folder + ".editorconfig"))
        inside = page[len(folder) :].replace(os.sep, "/")
        for glob, body in reversed(list(zip(parts[::2], parts[1::2], strict=True))):
            values = re.findall(rf"(?im)^[ \t]*+{key}[ \t]*+=[ \t]*+(\w+)", body)
            # There, `**.md` reaches into folders as `**/*.md` does.
            if values and _matches(inside, re.sub(r"\*\*(?=[^/])", "**/*", glob)):
                return str(values[-1]).lower()
        if _IS_ROOT.search(preamble):
            break
    return None


def _matches(path: str, glob: str) -> bool:
    waiting = [re.sub(r"\A\./", "/", glob)]
    for _ in range(_MAX_EXPANSIONS):
        if not waiting:
            break
        each = waiting.pop()
        if choice := _CHOICE.search(each):
            before, after = each[: choice.start()], each[choice.end() :]
            waiting += (
                before + one + after for one in re.split("[,|]", choice[1] or choice[2] or "")
            )
        elif (pattern := path_pattern(each)) and re.match(pattern, path):
            return True
    return False
