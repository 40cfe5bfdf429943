"""Reads a stranger's YAML: no tag builds an object, and nesting and aliases are bounded."""

from collections.abc import Iterable
from functools import cache
from typing import Any

import yaml

from marktidy.errors import SettingsError

_MAX_YAML_DEPTH = 100
_TOO_DEEP = f"the YAML nests {_MAX_YAML_DEPTH} or more levels deep"
_MAX_REPEATED_CHARACTERS = 1_000_000
# Each level of nesting needs one of these, and most front matter has too few to reach the limit.
_NESTING_MARKS = "[{-:?"


def yaml_values(text: str, source: str) -> object:
    """The values. Raises `ValueError` if it is malformed, `SettingsError` past the limits."""
    try:
        may_be_deep = sum(map(text.count, _NESTING_MARKS)) >= _MAX_YAML_DEPTH
        if may_be_deep or ("&" in text and "*" in text):
            _check_bounds(yaml.parse(text, _yaml_loader()), source)
        return yaml.load(text, _yaml_loader())
    except yaml.YAMLError as error:
        # libyaml reads ahead within a line, and may meet a limit of its own first.
        if "maximum nesting depth" in str(error):
            raise SettingsError(f"{source}: {_TOO_DEEP}") from error
        if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark:
            raise ValueError(f"{error.problem} (at line {error.problem_mark.line + 1})") from error
        raise ValueError(str(error).partition("\n")[0]) from error


def _check_bounds(events: Iterable[Any], source: str) -> None:
    """Refuses YAML whose nesting would overflow the stack, or whose aliases multiply its size."""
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

    def as_table(loader: Any, tag: str, node: yaml.Node) -> dict[str, object]:
        is_table = isinstance(node, yaml.MappingNode)
        return {"!": tag, **(loader.construct_mapping(node, deep=True) if is_table else {})}

    def as_default(loader: Any, node: yaml.Node) -> object:
        """What MkDocs takes for `!ENV [NAME, default]` where no variable is set."""
        has_default = isinstance(node, yaml.SequenceNode) and len(node.value) > 1
        return loader.construct_object(node.value[-1], deep=True) if has_default else None

    def with_merged(loader: Any, node: yaml.Node, deep: bool = False) -> dict[str, object]:
        table: dict[str, object] = yaml.BaseLoader.construct_mapping(loader, node, deep)  # type: ignore[arg-type,assignment]
        merged = table.pop("<<", [])
        for each in merged if isinstance(merged, list) else [merged]:
            table = each | table if isinstance(each, dict) else table
        return table

    base = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    loader: Any = type("Loader", (base,), {"construct_mapping": with_merged})
    loader.add_constructor("!ENV", as_default)
    loader.add_multi_constructor("tag:yaml.org,2002:python/", as_table)
    return loader
