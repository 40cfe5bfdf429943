"""A generator's configuration, which is read and never run."""

import json
import posixpath
import re
from collections.abc import Callable
from typing import Any

from marktidy.flavors.routing.routes import joined
from marktidy.patterns import regex

_LOCAL_IMPORT = regex(r"""(?:\bfrom |\brequire\()['"](\.\.?/[^'"\n]+)""")


class Configuration:
    """The files around the one that marks a site. Names are relative to that one's folder."""

    def __init__(
        self, mark: str, read: Callable[[str], str], list_names: Callable[[str], list[str]]
    ) -> None:
        self.folder, self.mark = posixpath.split(mark)
        self._read, self._list_names = read, list_names

    def path(self, name: str) -> str:
        return joined(self.folder, name.replace("\\", "/"))

    def text(self, name: str) -> str:
        """A file's text, or "" if it cannot be read."""
        return self._read(self.path(name))

    def names_in(self, folder: str) -> list[str]:
        return self._list_names(self.path(folder))

    def values(self, name: str) -> dict[str, Any]:
        """The table that a file holds. Empty if it is missing or malformed."""
        return table_at(parse_values(self.text(name), posixpath.splitext(name)[1], self.path(name)))

    def why_unread(self, name: str) -> str:
        """Why `values` has nothing for the file, as a reason for the user."""
        try:
            _parsed(self.text(name), posixpath.splitext(name)[1], self.path(name))
        except (ValueError, RecursionError) as error:
            return f"{name} is malformed: {error}"
        return f"{name} sets nothing, or cannot be read"

    def version_of(self, package: str) -> str:
        """The version that the nearest `package.json` asks for, such as "^1.2.0". Or ""."""
        for folder in (".", "..", "../.."):
            values = self.values(f"{folder}/package.json")
            for table in ("dependencies", "devDependencies"):
                if version := text_at(values, table, package):
                    return version
        return ""

    def script(self, name: str) -> str:
        """A script's text, after that of the project's own scripts that it imports."""
        text, folder = self.text(name), posixpath.dirname(name)
        paths = [posixpath.join(folder, path) for path in _LOCAL_IMPORT.findall(text)]
        stems = (re.sub(r"\.[cm]?[jt]s\Z", "", path) for path in dict.fromkeys(paths))
        imported: list[str] = []
        for stem in stems:
            parent, own = posixpath.split(stem)
            names = [f"{parent}/{each}" for each in self.names_in(parent) if each.startswith(own)]
            names += [f"{stem}/index.ts", f"{stem}/index.js"] * (stem in names)
            is_script = re.compile(rf"{re.escape(stem)}(?:/index)?\.[cm]?[jt]s").fullmatch
            imported += map(self.text, filter(is_script, names))
        return ";\n".join([*imported, text])


def parse_values(text: str, extension: str, source: str = "a configuration") -> object:
    """The values in a configuration file, or None if it is malformed. YAML scalars stay strings.

    YAML past the limits is refused, in the name of its `source`.
    """
    try:
        return _parsed(text, extension, source) if text else None
    except (ValueError, RecursionError):
        return None


def _parsed(text: str, extension: str, source: str) -> object:
    if extension == ".json":
        return json.loads(text)
    if extension == ".toml":
        import tomllib

        return tomllib.loads(text)
    from marktidy.flavors.yaml_values import yaml_values

    return yaml_values(text, source)


def at(values: object, *keys: str) -> Any:
    """The value under those keys, each in the table of the one before. None if there is none."""
    for key in keys:
        if not isinstance(values, dict):
            return None
        values = values.get(key)
    return values


def text_at(values: object, *keys: str, default: str = "") -> str:
    found = at(values, *keys)
    return found if isinstance(found, str) else default


def table_at(values: object, *keys: str) -> dict[str, Any]:
    found = at(values, *keys)
    return found if isinstance(found, dict) else {}


def list_at(values: object, *keys: str) -> list[Any]:
    """The list under those keys. A lone value counts as a list of one."""
    found = at(values, *keys)
    return found if isinstance(found, list) else [] if found in (None, "") else [found]


def texts_at(values: object, *keys: str) -> list[str]:
    return [each for each in list_at(values, *keys) if isinstance(each, str)]


def flag_at(values: object, *keys: str, default: bool = False) -> bool:
    flags = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
    found = at(values, *keys)
    return flags.get(str(found).lower(), default) if isinstance(found, (str, bool)) else default


def merged(earlier: dict[str, Any], later: dict[str, Any]) -> dict[str, Any]:
    """Both tables as one, merged at every depth. Of any other two values, the later wins."""
    both = {
        key: merged(earlier[key], value)
        for key, value in later.items()
        if isinstance(value, dict) and isinstance(earlier.get(key), dict)
    }
    return earlier | later | both
