"""How a project's Prettier draws tables. Its configuration is read, and never run."""

import os
import re
import sys
from typing import Any, NamedTuple

from marktidy.workspace.roots import folders_down_to
from marktidy.workspace.sites import configuration_text, names_in
from marktidy.workspace.stamps import until_changed

_SCRIPTS = (".js", ".ts", ".mjs", ".mts", ".cjs", ".cts")
_PACKAGES = ("package.json", "package.yaml")
# In the order in which Prettier tries them.
_NAMES = (
    *_PACKAGES,
    *(".prettierrc" + end for end in ("", ".json", ".yml", ".yaml", ".json5")),
    *(stem + end for end in _SCRIPTS for stem in (".prettierrc", "prettier.config")),
    ".prettierrc.toml",
)
_DEFAULT_WIDTH = 80


class _Configuration(NamedTuple):
    folder: str
    options: dict[str, Any]


def may_limit_tables(folder: str) -> bool:
    """Whether any page in the folder may have a `widest_padded_table`. A no is certain."""
    found = _configuration(folder)
    return found is not None and bool(found.options)


def widest_padded_table(page: str) -> int | None:
    """With `proseWrap: "never"`, the width past which Prettier does not pad the page's tables."""
    found = _configuration(os.path.dirname(page))
    if not (found and found.options):
        return None
    # Imported here because few projects have that option.
    from marktidy.flavors.configuration import list_at, table_at, texts_at
    from marktidy.workspace.globs import editorconfig_value, is_named, is_prettier_ignored

    options, inside = dict(found.options), page[len(found.folder) :].replace(os.sep, "/")
    for override in list_at(options, "overrides"):
        is_excluded = is_named(inside, texts_at(override, "excludeFiles"))
        if is_named(inside, texts_at(override, "files")) and not is_excluded:
            options |= table_at(override, "options")
    if options.get("proseWrap") != "never" or is_prettier_ignored(page):
        return None
    width = str(options.get("printWidth") or editorconfig_value(page, "max_line_length"))
    if width in ("off", "inf", ".inf"):
        return sys.maxsize
    return int(float(width)) if re.fullmatch(r"[0-9]{1,9}(?:\.0)?", width) else _DEFAULT_WIDTH


def _configuration(folder: str) -> _Configuration | None:
    """The nearest one. Its options are left out unless they may say `proseWrap`."""
    for each in reversed(folders_down_to(folder)):
        for name in _configurations_in(each):
            if (options := _options(each + name)) is not None:
                return _Configuration(each, _shared(each, options))
    return None


@until_changed
def _configurations_in(folder: str) -> list[str]:
    names = set(names_in(folder))
    return [name for name in _NAMES if name in names]


def _shared(folder: str, options: dict[str, Any] | str) -> dict[str, Any]:
    """The options themselves, or those of the file in the project that they name."""
    if isinstance(options, dict):
        return options
    path = os.path.realpath(os.path.join(folder, options.replace("\0", "")))
    is_inside = path.startswith(os.path.join(os.path.realpath(folders_down_to(folder)[0]), ""))
    named = _options(path) if is_inside else None
    return named if isinstance(named, dict) else {}


@until_changed
def _options(path: str) -> dict[str, Any] | str | None:
    """The options, or the name of another file that has them. None for a package without any."""
    text, is_package = configuration_text(path), os.path.basename(path) in _PACKAGES
    if is_package and "prettier" not in text:
        return None
    if not (is_package or "proseWrap" in text or text.lstrip().startswith(('"', "'", "."))):
        return {}
    values = _values(text, path)
    if is_package:
        values = values.get("prettier") if isinstance(values, dict) else None
        if not values:
            return None
    if isinstance(values, dict) and "proseWrap" in text:
        return values
    return values if isinstance(values, str) else {}


def _values(text: str, path: str) -> object:
    # Imported here because most projects have no Prettier.
    from marktidy.flavors.configuration import parse_values

    extension = os.path.splitext(path)[1]
    if extension in (*_SCRIPTS, ".json5"):
        from marktidy.flavors.scripts.literals import Literals

        return Literals(f"({text}\n)" if extension == ".json5" else text).outermost
    # A bare `.prettierrc` is JSON or YAML.
    return parse_values(text, extension or ".json", path) or parse_values(text, ".yaml", path)
