"""A generator's configuration, which is read and never run."""

import json
import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from typing import Any

from marktidy.errors import SettingsError
from marktidy.flavors.routing.routes import joined
from marktidy.patterns import regex

_LOCAL_IMPORT = regex(r"""(?:\bfrom |\brequire\()['"](\.\.?/[^'"\n]+)""")
# A wildcard in a host's redirect rule: `:name` for one part of the path, `*` for the rest.
_WILDCARD = regex(r"[*(].*|:\w+\W*")
_MAX_YAML_DEPTH = 100
_TOO_DEEP = f"the YAML nests {_MAX_YAML_DEPTH} or more levels deep"
_MAX_REPEATED_CHARACTERS = 1_000_000
# Each level of nesting needs one of these, and most front matter has too few to reach the limit.
_NESTING_MARKS = "[{-:?"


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
        values = parse_values(self.text(name), posixpath.splitext(name)[1], self.path(name))
        return values if isinstance(values, dict) else {}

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

    def redirected(self, *static_folders: str, written: str = "") -> Iterator[str]:
        """Patterns for the URLs that Netlify, Cloudflare or Vercel would send elsewhere.

        `written` is the text of a `_redirects` file that the build writes.
        """
        sources = []
        texts = (self.text(f"{folder}/_redirects") for folder in (".", *static_folders))
        for lines in (written, *texts):
            sources += re.findall(r"(?m)^(/\S*)[ \t]+\S+(?![^\n]*\b404\b)(?!\S)", lines)
        for folder in (".", ".."):
            for name, key in (("netlify.toml", "from"), ("vercel.json", "source")):
                values = self.values(f"{folder}/{name}")
                rules = [*list_at(values, "redirects"), *list_at(values, "rewrites")]
                sources += [text_at(rule, key) for rule in rules if at(rule, "status") != 404]
        for source in sources:
            names = source.strip("/").split("/")
            # A rule for every URL serves an error page or an application, and mends no link.
            if source.startswith("/") and not _WILDCARD.match(names[0]):
                fixed = _WILDCARD.split("/" + "/".join(names))
                yield ".*".join(map(re.escape, fixed))


def parse_values(text: str, extension: str, source: str = "a configuration") -> object:
    """The values in a configuration file, or None if it is malformed. YAML scalars stay strings.

    YAML past the limits is refused, in the name of its `source`.
    """
    if not text:
        return None
    try:
        if extension == ".json":
            return json.loads(text)
        if extension == ".toml":
            import tomllib

            return tomllib.loads(text)
        return _yaml_values(text, source)
    except (ValueError, RecursionError):
        return None


def at(values: object, *keys: str) -> Any:
    for key in keys:
        # Asking for the abstract class alone would take several times as long.
        if values is None or not isinstance(values, (dict, Mapping)):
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


def _yaml_values(text: str, source: str) -> object:
    import yaml

    try:
        may_be_deep = sum(map(text.count, _NESTING_MARKS)) >= _MAX_YAML_DEPTH
        if may_be_deep or ("&" in text and "*" in text):
            _check_bounds(yaml.parse(text, _yaml_loader()), source)
        return yaml.load(text, _yaml_loader())
    except yaml.YAMLError as error:
        # libyaml reads ahead within a line, and may meet a limit of its own first.
        if "maximum nesting depth" in str(error):
            raise SettingsError(f"{source}: {_TOO_DEEP}") from error
        raise ValueError(error) from error


def _check_bounds(events: Iterable[Any], source: str) -> None:
    """Refuses YAML whose nesting would overflow the stack, or whose aliases multiply its size."""
    import yaml

    # For the whole and for each open collection: its anchor, and its size with aliases expanded.
    anchors: list[str | None] = [None]
    sizes = [0]
    named: dict[str | None, int] = {}
    repeated = 0
    for event in events:
        if isinstance(event, yaml.CollectionStartEvent):
            anchors.append(event.anchor)
            sizes.append(1)
        elif isinstance(event, yaml.CollectionEndEvent):
            size = named[anchors.pop()] = sizes.pop()
            sizes[-1] += size
        elif isinstance(event, yaml.ScalarEvent):
            size = named[event.anchor] = 1 + len(event.value)
            sizes[-1] += size
        elif isinstance(event, yaml.AliasEvent):
            size = named.get(event.anchor, 1)
            sizes[-1] += size
            repeated += size
        if len(sizes) > _MAX_YAML_DEPTH:
            raise SettingsError(f"{source}: {_TOO_DEEP}")
        if repeated > _MAX_REPEATED_CHARACTERS:
            raise SettingsError(
                f"{source}: the YAML's aliases repeat over {_MAX_REPEATED_CHARACTERS:,} characters"
            )


@cache
def _yaml_loader() -> Any:
    """A YAML loader that builds no objects. A Python tag becomes a table with the tag under "!"."""
    import yaml

    def as_table(loader: Any, tag: str, node: yaml.Node) -> dict[str, object]:
        is_table = isinstance(node, yaml.MappingNode)
        return {"!": tag, **(loader.construct_mapping(node, deep=True) if is_table else {})}

    def as_default(loader: Any, node: yaml.Node) -> object:
        """What MkDocs takes for `!ENV [NAME, default]` where no variable is set."""
        has_default = isinstance(node, yaml.SequenceNode) and len(node.value) > 1
        return loader.construct_object(node.value[-1], deep=True) if has_default else None

    def with_merged(loader: Any, node: yaml.Node, deep: bool = False) -> dict[str, object]:
        table: dict[str, object] = yaml.BaseLoader.construct_mapping(loader, node, deep)  # type: ignore[arg-type,assignment]
        for merged in list_at(table, "<<"):
            table = table_at(merged) | table
        table.pop("<<", None)
        return table

    base = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    loader: Any = type("Loader", (base,), {"construct_mapping": with_merged})
    loader.add_constructor("!ENV", as_default)
    loader.add_multi_constructor("tag:yaml.org,2002:python/", as_table)
    return loader
