"""Every setting, defined once: its name, default, allowed values and description.

The sections are named tuples because importing dataclasses would slow every command's start.
"""

from collections.abc import Iterator, Mapping
from types import MappingProxyType
from typing import Annotated, Any, NamedTuple

from marktidy.errors import MarktidyError
from marktidy.flavors import ANCHOR_STYLES, AUTO, FLAVOR_NAMES, Flavor, chosen_flavor


class About(NamedTuple):
    """What a setting means, and the values that it allows."""

    description: str
    choices: tuple[object, ...] = ()
    minimum: int | None = None


_LEVELS = (1, 2, 3, 4, 5, 6)
CHECK_LEVELS = ("warning", "hint", "off")
CHECK_CODES = (
    *("bare-pipe", "dropped-cells", "column-mismatch", "swallowed-line"),
    *("stale-toc", "unclosed-toc", "bad-toc-option"),
    *("broken-link", "broken-fragment", "undefined-reference"),
    *("unjudged-link", "renamed-heading"),
    *("blocked-tag", "blocked-attribute", "blocked-address"),
    *("leaked-tag", "leaked-citation", "leaked-call"),
)


class TableSettings(NamedTuple):
    style: Annotated[
        str,
        About(
            "Pad cells so that pipes line up, or put one space around each cell.",
            choices=("aligned", "compact"),
        ),
    ] = "aligned"
    on_save: Annotated[
        str,
        About(
            "Which tables a save aligns: all, or those changed since the file was opened.",
            choices=("all", "edited"),
        ),
    ] = "all"
    min_columns: Annotated[
        int, About("Formatting leaves tables with fewer columns alone.", minimum=1)
    ] = 2
    max_column_width: Annotated[
        int, About("A wider cell overflows and does not widen its column.", minimum=3)
    ] = 300
    ambiguous_width: Annotated[
        int,
        About("The width of characters that are wide only in East Asian fonts.", choices=(1, 2)),
    ] = 1
    # For the style "prettier", the widest table that is padded. Both come from Prettier's
    # configuration, and are never set by the user.
    print_width: int = 80


class TocSettings(NamedTuple):
    min_level: Annotated[int, About("The shallowest heading level listed.", choices=_LEVELS)] = 1
    max_level: Annotated[int, About("The deepest heading level listed.", choices=_LEVELS)] = 6
    anchors: Annotated[
        str,
        About(
            "Whose rules turn a heading into a link, if not the flavor's.",
            choices=(AUTO, *ANCHOR_STYLES),
        ),
    ] = AUTO
    bullet: Annotated[
        str, About("The list marker of a new table of contents.", choices=("-", "*", "+", "1."))
    ] = "-"


class LinkSettings(NamedTuple):
    ignore: Annotated[
        tuple[str, ...], About("Addresses that are never reported, as gitignore patterns.")
    ] = ()


class PreviewSettings(NamedTuple):
    raw_html: Annotated[
        str,
        About(
            "Keep harmless embedded HTML, or show all of it as text.",
            choices=("sanitize", "escape"),
        ),
    ] = "sanitize"
    remote_images: Annotated[
        bool, About("Load remote images without asking. Only the editor can turn this on.")
    ] = False


class PasteSettings(NamedTuple):
    images: Annotated[str, About("The folder for pasted pictures, relative to the page.")] = (
        "images"
    )


class LeakSettings(NamedTuple):
    mode: Annotated[
        str,
        About(
            "Report leaked assistant markup, also strip stray tags on save, or do neither.",
            choices=("report", "strip", "off"),
        ),
    ] = "report"
    exclude: Annotated[
        tuple[str, ...],
        About("Files in which leaks are never stripped on save, as gitignore patterns."),
    ] = ()


class Settings(NamedTuple):
    format_on_save: Annotated[
        bool, About("Align tables and refresh the table of contents on every save.")
    ] = True
    flavor: Annotated[
        str,
        About(
            "Where the page is published. With auto, that is its site, or else GitHub.",
            choices=(AUTO, *FLAVOR_NAMES),
        ),
    ] = AUTO
    exclude: Annotated[
        tuple[str, ...], About("Files that are never formatted or checked, as gitignore patterns.")
    ] = ()
    max_bytes: Annotated[int, About("Larger input is refused.", minimum=1)] = 16_000_000
    clear_marker: Annotated[str, About("The line that stands in for cleared chat history.")] = (
        "(history cleared)"
    )
    table: TableSettings = TableSettings()
    toc: TocSettings = TocSettings()
    links: LinkSettings = LinkSettings()
    preview: PreviewSettings = PreviewSettings()
    paste: PasteSettings = PasteSettings()
    leaks: LeakSettings = LeakSettings()
    checks: Annotated[
        Mapping[str, str], About('Each finding\'s level, by its code: "warning", "hint" or "off".')
    ] = MappingProxyType({})
    # The flavor of the site that the page belongs to. Found on disk, and never set by the user.
    site_flavor: Flavor | None = None

    def __hash__(self) -> int:
        # Settings key a cache that every save reads, and hashing the sections would slow that down.
        return hash((self.format_on_save, self.flavor, self.exclude, self.max_bytes))


DEFAULTS = Settings()


def flavor_of(settings: Settings) -> Flavor:
    return chosen_flavor(settings.flavor, settings.toc.anchors, settings.site_flavor)


def overlay(base: Settings, values: Mapping[str, object]) -> Settings:
    """`base` with the nested, hyphenated `values` of a settings file or an editor laid over it."""
    settings: Settings = _overlay_section(base, values, "")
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
        key = next((key for key, _, _ in definitions() if key.rpartition(".")[2] == name), name)
        section = key.rpartition(".")[0]
        (values.setdefault(section, {}) if section else values)[name] = value
    return overlay(base, values) if values else base


def definitions(section: Any = DEFAULTS, prefix: str = "") -> Iterator[tuple[str, Any, About]]:
    """Each setting's dotted key, such as `table.on-save`, its default and its description."""
    for name, about in _contents(section).items():
        key, value = prefix + name.replace("_", "-"), getattr(section, name)
        if about:
            yield key, value, about
        else:
            yield from definitions(value, key + ".")


def _contents(section: Any) -> dict[str, About | None]:
    """The description of each of the section's fields, or None for a section inside it."""
    return {
        name: kind.__metadata__[0] if hasattr(kind, "__metadata__") else None
        for name, kind in type(section).__annotations__.items()
        if name not in ("site_flavor", "print_width")
    }


def _overlay_section(section: Any, values: object, prefix: str) -> Any:
    # Lua cannot tell an empty table from an empty list.
    if values is None or values == []:
        return section
    if not isinstance(values, Mapping):
        raise MarktidyError(f"setting {prefix[:-1] or 'marktidy'} must be a table of settings")
    contents = _contents(section)
    known = {field.replace("_", "-"): field for field in contents}
    changes: dict[str, object] = {}
    for name, value in values.items():
        if name not in known:
            raise MarktidyError(f"unknown setting {prefix}{name}; choose from {', '.join(known)}")
        field = known[name]
        current, about = getattr(section, field), contents[field]
        if about is None:
            changes[field] = _overlay_section(current, value, f"{prefix}{name}.")
        elif isinstance(current, Mapping):
            changes[field] = {**current, **_checked_levels(value or {})}
        elif value is not None:
            changes[field] = _checked(prefix + name, type(current), about, value)
    return section._replace(**changes)


def _checked(key: str, kind: type, about: About, value: Any) -> object:
    _, choices, minimum = about
    if kind is tuple:
        if isinstance(value, list | tuple) and all(isinstance(item, str) for item in value):
            return tuple(value)
        expected = "a list of strings"
    elif choices:
        if type(value) is kind and value in choices:
            return value
        expected = "one of " + ", ".join(map(repr, choices))
    elif kind is int:
        if type(value) is int and value >= (minimum or 0):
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
