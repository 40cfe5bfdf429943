"""Every setting, defined once: its name, default, allowed values and description."""

from collections.abc import Iterator, Mapping
from dataclasses import Field, dataclass, field, fields, is_dataclass, replace
from typing import Any, TypeVar

from marktidy.errors import MarktidyError
from marktidy.flavors import ANCHOR_STYLES, AUTO, FLAVOR_NAMES, Flavor, chosen_flavor

Value = TypeVar("Value")


def _setting(
    default: Value,
    description: str,
    *,
    choices: tuple[object, ...] = (),
    minimum: int | None = None,
) -> Value:
    return field(
        default=default,
        metadata={"description": description, "choices": choices, "minimum": minimum},
    )


_LEVELS = (1, 2, 3, 4, 5, 6)
CHECK_LEVELS = ("warning", "hint", "off")
CHECK_CODES = (
    *("bare-pipe", "dropped-cells", "column-mismatch", "swallowed-line"),
    *("stale-toc", "unclosed-toc", "bad-toc-option"),
    *("broken-link", "broken-fragment", "undefined-reference"),
    *("blocked-tag", "blocked-attribute", "blocked-address"),
    *("leaked-tag", "leaked-citation", "leaked-call"),
)


@dataclass(frozen=True, slots=True)
class TableSettings:
    style: str = _setting(
        "aligned",
        "Pad cells so that pipes line up, or put one space around each cell.",
        choices=("aligned", "compact"),
    )
    on_save: str = _setting(
        "all",
        "Which tables a save aligns: all, or those changed since the file was opened.",
        choices=("all", "edited"),
    )
    min_columns: int = _setting(2, "Formatting leaves tables with fewer columns alone.", minimum=1)
    max_column_width: int = _setting(
        300, "A wider cell overflows and does not widen its column.", minimum=3
    )
    ambiguous_width: int = _setting(
        1, "The width of characters that are wide only in East Asian fonts.", choices=(1, 2)
    )


@dataclass(frozen=True, slots=True)
class TocSettings:
    min_level: int = _setting(1, "The shallowest heading level listed.", choices=_LEVELS)
    max_level: int = _setting(6, "The deepest heading level listed.", choices=_LEVELS)
    anchors: str = _setting(
        AUTO,
        "Whose rules turn a heading into a link, if not the flavor's.",
        choices=(AUTO, *ANCHOR_STYLES),
    )
    bullet: str = _setting(
        "-", "The list marker of a new table of contents.", choices=("-", "*", "+", "1.")
    )


@dataclass(frozen=True, slots=True)
class PreviewSettings:
    raw_html: str = _setting(
        "sanitize",
        "Keep harmless embedded HTML, or show all of it as text.",
        choices=("sanitize", "escape"),
    )
    remote_images: bool = _setting(
        False, "Load remote images without asking. Only the editor can turn this on."
    )


@dataclass(frozen=True, slots=True)
class PasteSettings:
    images: str = _setting("images", "The folder for pasted pictures, relative to the page.")


@dataclass(frozen=True, slots=True)
class LeakSettings:
    mode: str = _setting(
        "report",
        "Report leaked assistant markup, also strip stray tags on save, or do neither.",
        choices=("report", "strip", "off"),
    )
    exclude: tuple[str, ...] = _setting(
        (), "Files in which leaks are never stripped on save, as gitignore patterns."
    )


@dataclass(frozen=True, slots=True)
class Settings:
    format_on_save: bool = _setting(
        True, "Align tables and refresh the table of contents on every save."
    )
    flavor: str = _setting(
        AUTO,
        "Where the page is published. With auto, that is its site, or else GitHub.",
        choices=(AUTO, *FLAVOR_NAMES),
    )
    exclude: tuple[str, ...] = _setting(
        (), "Files that are never formatted or checked, as gitignore patterns."
    )
    max_bytes: int = _setting(16_000_000, "Larger input is refused.", minimum=1)
    clear_marker: str = _setting(
        "(history cleared)", "The line that stands in for cleared chat history."
    )
    # Settings key a cache that every save reads, and hashing the sections would slow that down.
    table: TableSettings = field(default_factory=TableSettings, hash=False)
    toc: TocSettings = field(default_factory=TocSettings, hash=False)
    preview: PreviewSettings = field(default_factory=PreviewSettings, hash=False)
    paste: PasteSettings = field(default_factory=PasteSettings, hash=False)
    leaks: LeakSettings = field(default_factory=LeakSettings, hash=False)
    checks: Mapping[str, str] = field(
        default_factory=dict,
        hash=False,
        metadata={"description": 'Each finding\'s level, by its code: "warning", "hint" or "off".'},
    )
    # No setting, but found beside them: the flavor of the site that the page belongs to.
    site_flavor: Flavor | None = field(default=None, hash=False, metadata={"found": True})


DEFAULTS = Settings()


def flavor_of(settings: Settings) -> Flavor:
    return chosen_flavor(settings.flavor, settings.toc.anchors, settings.site_flavor)


def overlay(base: Settings, values: Mapping[str, object]) -> Settings:
    """`base` with the nested, hyphenated `values` of a settings file or an editor laid over it."""
    settings = _overlay_section(base, values, "")
    if settings.toc.min_level > settings.toc.max_level:
        raise MarktidyError("setting toc.min-level must not be greater than toc.max-level")
    return settings


def with_options(base: Settings = DEFAULTS, /, **options: object) -> Settings:
    """`base` with a library call's keywords: each setting's name without its section.

    A keyword that is None is left out, as an option not given on the command line is.
    """
    values: dict[str, Any] = {}
    for keyword, value in options.items():
        if value is None:
            continue
        name = keyword.replace("_", "-")
        key = next((key for key, _ in definitions() if key.rpartition(".")[2] == name), name)
        section = key.rpartition(".")[0]
        (values.setdefault(section, {}) if section else values)[name] = value
    return overlay(base, values) if values else base


def definitions(section: Any = DEFAULTS, prefix: str = "") -> Iterator[tuple[str, Field[Any]]]:
    """Each setting's dotted key, such as `table.on-save`, and its definition."""
    for definition in _settings_of(section):
        key = prefix + definition.name.replace("_", "-")
        if is_dataclass(value := getattr(section, definition.name)):
            yield from definitions(value, key + ".")
        else:
            yield key, definition


def _settings_of(section: Any) -> list[Field[Any]]:
    return [definition for definition in fields(section) if "found" not in definition.metadata]


def _overlay_section(section: Value, values: object, prefix: str) -> Value:
    # Lua cannot tell an empty table from an empty list.
    if values is None or values == []:
        return section
    if not isinstance(values, Mapping):
        raise MarktidyError(f"setting {prefix[:-1] or 'marktidy'} must be a table of settings")
    current: Any = section
    known = {definition.name.replace("_", "-"): definition for definition in _settings_of(current)}
    changes: dict[str, object] = {}
    for name, value in values.items():
        if name not in known:
            raise MarktidyError(f"unknown setting {prefix}{name}; choose from {', '.join(known)}")
        definition = known[name]
        if is_dataclass(inner := getattr(section, definition.name)):
            changes[definition.name] = _overlay_section(inner, value, f"{prefix}{name}.")
        elif isinstance(inner, dict):
            changes[definition.name] = inner | _checked_levels(value or {})
        elif value is not None:
            changes[definition.name] = _checked(prefix + name, definition, value)
    changed: Value = replace(current, **changes)
    return changed


def _checked(key: str, definition: Field[Any], value: Any) -> object:
    kind = type(definition.default)
    choices, minimum = definition.metadata["choices"], definition.metadata["minimum"]
    if kind is tuple:
        if isinstance(value, list | tuple) and all(isinstance(item, str) for item in value):
            return tuple(value)
        expected = "a list of strings"
    elif choices:
        if type(value) is kind and value in choices:
            return value
        expected = "one of " + ", ".join(map(repr, choices))
    elif kind is int:
        if type(value) is int and value >= minimum:
            return value
        expected = f"a whole number, {minimum} or more"
    elif kind is bool:
        if isinstance(value, bool):
            return value
        expected = "true or false"
    else:
        if isinstance(value, str) and "\n" not in value and "\r" not in value:
            return value
        expected = "one line of text"
    raise MarktidyError(f"setting {key} must be {expected}, not {value!r}")


def _checked_levels(levels: object) -> dict[str, str]:
    if not isinstance(levels, Mapping):
        raise MarktidyError("setting checks must be a table of codes and their levels")
    for code, level in levels.items():
        if code not in CHECK_CODES:
            raise MarktidyError(
                f"unknown setting checks.{code}; choose from {', '.join(CHECK_CODES)}"
            )
        if level not in CHECK_LEVELS:
            expected = ", ".join(map(repr, CHECK_LEVELS))
            raise MarktidyError(f"setting checks.{code} must be one of {expected}, not {level!r}")
    return dict(levels)
