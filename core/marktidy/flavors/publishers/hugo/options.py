"""Hugo's configuration, merged from its files as for a production build. Keys are in lower case."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache, reduce
from typing import Any

from marktidy.flavors.configuration import Configuration, at, merged
from marktidy.patterns import regex

Options = dict[str, Any]

_ROOT_FILE = regex(r"(?:hugo|config)\.(?:toml|ya?ml|json)")
# `markup.toml`, `languages.de.toml`, or the `module-template.yaml` that a script fills in.
_PART_FILE = regex(r"(?P<key>[^.]+?)(?:-template)?(?:\.(?P<language>[^.]+))?\.(?:toml|ya?ml|json)")
_TELLING_KEYS = {"baseurl", "languagecode", "contentdir", "markup", "permalinks"}
_GLOB_PART = regex(r"\*\*+|\{[^{}]*\}|.")
_WILDCARDS = {"*": "[^/]*", "?": "[^/]"}
# Each wildcard multiplies the time that a match can take.
_MOST_WILDCARDS = 5


def site_options(configuration: Configuration) -> Options | None:
    """The site's options, or None if the file that marks it is another tool's."""
    beside = configuration.names_in(".")
    folders = {"content", "archetypes", "layouts"}.intersection(beside)
    if not (configuration.mark.startswith("hugo") or folders):
        return None
    options = options_in(configuration, ".")
    root_files = list(filter(_ROOT_FILE.fullmatch, beside))
    is_named = configuration.names_in("config/_default") or any(
        name.startswith("hugo") for name in root_files
    )
    is_likely = root_files and folders - {"content"} and "base_url" not in options
    return options if is_named or is_likely or options.keys() & _TELLING_KEYS else None


def options_in(configuration: Configuration, folder: str) -> Options:
    """The options of the site or the theme in that folder."""
    return reduce(merged, _parts(configuration, folder), {})


def with_theme(options: Options, of_theme: Options) -> Options:
    """The options with a theme's, which adds only to the tables that ask for it with `_merge`."""
    wanted = {key: value for key, value in of_theme.items() if takes_from_themes(options, key)}
    return merged(wanted, options)


def takes_from_themes(options: Options, key: str) -> bool:
    return (at(options, key, "_merge") or options.get("_merge")) in ("deep", "shallow")


def in_lower_case(values: Any, depth: int = 7) -> Any:
    """The values with their keys in lower case, down to the depth of Hugo's deepest option."""
    if depth and isinstance(values, Mapping):
        return {str(key).lower(): in_lower_case(each, depth - 1) for key, each in values.items()}
    if depth and isinstance(values, list):
        return [in_lower_case(each, depth - 1) for each in values]
    return values


def matches(glob: str, text: str) -> bool:
    """Whether one of Hugo's globs, such as `/{news,blog}/**`, matches. Case does not count."""
    pattern = _compiled_glob(glob)
    return pattern is not None and pattern.fullmatch(text) is not None


def _parts(configuration: Configuration, folder: str) -> Iterator[Options]:
    names = configuration.names_in(folder)
    # `hugo` wins over `config`, and TOML over YAML over JSON.
    root_files = sorted(
        filter(_ROOT_FILE.fullmatch, names),
        key=lambda name: (name.startswith("config"), not name.endswith("toml"), "json" in name),
    )
    for name in root_files[:1]:
        yield in_lower_case(configuration.values(f"{folder}/{name}"))
    for environment in ("_default", "production") if "config" in names else ():
        inner = f"{folder}/config/{environment}"
        for name in configuration.names_in(inner):
            if not (found := _PART_FILE.fullmatch(name.lower())):
                continue
            key, language = found.groups()
            values = in_lower_case(configuration.values(f"{inner}/{name}"))
            if _ROOT_FILE.fullmatch(name):
                yield values
            elif not language:
                yield {key: values.get(key, values)}
            else:
                is_own_table = key in ("menu", "menus", "params")
                yield {"languages": {language: {key: values} if is_own_table else values}}


@lru_cache(maxsize=256)
def _compiled_glob(glob: str) -> re.Pattern[str] | None:
    if glob.count("{") > _MOST_WILDCARDS:
        return None
    longest = max(glob.split(","), key=lambda choice: choice.count("*"))
    if len(re.findall(r"\*+", longest)) > _MOST_WILDCARDS:
        return None
    return re.compile(_glob_pattern(glob), re.IGNORECASE)


def _glob_pattern(glob: str) -> str:
    def pattern_of(found: re.Match[str]) -> str:
        part = found[0]
        if part.startswith("**"):
            return ".*"
        if len(part) > 1:
            return "(?:{})".format("|".join(map(_glob_pattern, part[1:-1].split(","))))
        return _WILDCARDS.get(part) or re.escape(part)

    return _GLOB_PART.sub(pattern_of, glob)
