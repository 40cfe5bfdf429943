"""The folders that the content plugins of Docusaurus publish, as its configuration has them."""

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from marktidy.flavors.configuration import Configuration, at, parse_values, text_at, texts_at
from marktidy.flavors.exclusions import as_globs
from marktidy.flavors.routing.site_routes import Root
from marktidy.flavors.routing.urls import with_slashes
from marktidy.flavors.scripts.literals import COMPUTED, Literals
from marktidy.patterns import regex

# Each kind of content: its usual folder and URL.
_USUAL = {"docs": ("docs", "docs"), "blog": ("blog", "blog"), "pages": ("src/pages", "/")}
_NAMED_PLUGIN = regex(r"""(?<!from )(?<!import\()['"][\w@/-]*content-(?:docs|blog|pages)['"]""")
_PARTIAL = regex(r"(?<![^/])_")
_LISTS = ("tags", "page", "authors")


class Content(NamedTuple):
    """A folder of pages."""

    root: Root
    # "docs", "blog" or "pages".
    kind: str
    # The plugin's name and id. A link to a file works only among the pages of one plugin.
    plugin: str
    # The folder of its translation, below that of a language.
    translation: str
    # Whether the plugin passes over a file, by its path in the folder.
    is_excluded: Callable[[str], object]
    # Whether `01-intro` is published as `intro`.
    strips_numbers: bool
    # Whether this version is built.
    is_built: bool
    # A pattern for the URLs below the root of the lists that the plugin makes.
    listings: str

    def translated_in(self, language_folder: str) -> "Content":
        return self._replace(root=Root(f"{language_folder}/{self.translation}", self.root.url))


def contents_of(configuration: Configuration, literals: Literals) -> list[Content]:
    return [
        content
        for kind, options in _instances(literals)
        for content in _of_plugin(configuration, kind, options)
    ]


def are_literal(source: str, literals: Literals) -> bool:
    """Whether the configuration says in plain words where each plugin's pages are and go."""
    pairs = sum(_is_plugin(each, "content-(?:docs|blog|pages)") for each in literals.arrays)
    if len(_NAMED_PLUGIN.findall(source)) > pairs:
        return False
    return all(_is_literal(options) for _, options in _instances(literals))


def _instances(literals: Literals) -> Iterator[tuple[str, Any]]:
    """The kind and the options of each plugin that publishes a folder."""
    presets = [each[1] for each in literals.arrays if _is_plugin(each, "classic")]
    # The preset's options may stand in a call or a cast, where only their keys tell them.
    presets += [
        each for each in literals.objects if {"docs", "blog"} & each.keys() and "theme" in each
    ]
    preset = next((each for each in presets if isinstance(each, dict)), None)
    if preset is None:
        preset = dict.fromkeys(_USUAL, COMPUTED) if presets else {}
    for kind in _USUAL:
        own = [each[1] for each in literals.arrays if _is_plugin(each, f"content-{kind}$")]
        if preset.get(kind) is not False and all(at(options, "id") for options in own):
            yield kind, preset.get(kind, {})
        yield from ((kind, options) for options in own)


def _is_plugin(array: list[Any], name: str) -> bool:
    return len(array) == 2 and isinstance(array[0], str) and bool(re.search(name, array[0]))


def _is_literal(options: object) -> bool:
    keys = ("path", "routeBasePath", "lastVersion")
    return (
        isinstance(options, dict)
        and all(isinstance(options.get(key, ""), str) for key in keys)
        and isinstance(versions := options.get("versions", {}), dict)
        and not any(COMPUTED in (each, at(each, "path")) for each in versions.values())
        and isinstance(options.get("numberPrefixParser", True), bool)
    )


def _of_plugin(configuration: Configuration, kind: str, options: object) -> Iterator[Content]:
    usual_folder, usual_url = _USUAL[kind]
    folder = configuration.path(text_at(options, "path", default=usual_folder))
    url, name = text_at(options, "routeBasePath", default=usual_url), text_at(options, "id")
    name = "" if name == "default" else name
    plugin = f"docusaurus-plugin-content-{kind}" + f"-{name}" * bool(name)
    content = Content(
        Root(folder, with_slashes(url)),
        kind,
        plugin,
        translation=plugin,
        is_excluded=_exclusions(options),
        strips_numbers=at(options, "numberPrefixParser") is not False,
        is_built=True,
        listings=_listings(kind, options),
    )
    if kind != "docs":
        yield content
        return
    start = f"{name}_" * bool(name)
    versions = texts_at(parse_values(configuration.text(f"{start}versions.json"), ".json"))
    built = _built_versions(options, versions)
    released = (version for version in built if version != "current")
    last = text_at(options, "lastVersion") or next(released, "current")
    for version in ("current", *versions):
        usual = "" if version == last else "next" if version == "current" else version
        part = text_at(options, "versions", version, "path", default=usual)
        label = "current" if version == "current" else f"version-{version}"
        own = configuration.path(f"{start}versioned_docs/{label}")
        yield content._replace(
            root=Root(folder if version == "current" else own, with_slashes(url, part)),
            translation=f"{plugin}/{label}",
            is_built=version in built,
        )


def _built_versions(options: object, versions: list[str]) -> list[str]:
    """The versions that are built. What a script decides is taken to leave none out."""
    if at(options, "disableVersioning") is True:
        return ["current"]
    built = versions if at(options, "includeCurrentVersion") is False else ["current", *versions]
    chosen = at(options, "onlyIncludeVersions")
    is_literal = isinstance(chosen, list) and all(isinstance(each, str) for each in chosen)
    return [each for each in built if each in chosen] if is_literal else built


def _exclusions(options: object) -> Callable[[str], object]:
    """A test for the files left out: the site's own list, or else names with an underscore."""
    if at(options, "exclude") is None:
        return _PARTIAL.search
    return as_globs(texts_at(options, "exclude"))


def _listings(kind: str, options: object) -> str:
    def base(name: str) -> str:
        return re.escape(text_at(options, f"{name}BasePath", default=name).strip("/"))

    if kind == "blog":
        return rf"(?:/{base('archive')}|/(?:{'|'.join(map(base, _LISTS))})(?:/.*)?)?"
    return rf"/(?:{base('tags')}|category)(?:/.*)?" if kind == "docs" else "(?!)"
