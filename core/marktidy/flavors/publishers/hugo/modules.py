"""The project, its themes and its modules, and the folders that each mounts into the site."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from marktidy.flavors.configuration import (
    Configuration,
    at,
    flag_at,
    list_at,
    table_at,
    text_at,
    texts_at,
)
from marktidy.flavors.publishers.hugo.options import Options, matches, options_in, with_theme
from marktidy.flavors.publishers.hugo.themes import known_theme
from marktidy.flavors.routing.routes import is_within, relative
from marktidy.patterns import regex

_COMPONENTS = ("content", "static", "assets", "layouts")
# `github.com/a/b => ../b` in `go.mod`, and the same with `->` in Hugo's `replacements`.
_REPLACEMENT = regex(r"([\w./-]++)(?: v\S++)? *+[=-]> *+([^\s,]++)")
_MOST_MODULES = 50


class Mount(NamedTuple):
    """A folder or a file, and its place among the site's content, static files or templates."""

    # Empty if it is in a module that is not in the project.
    source: str
    component: str
    below: str = ""
    # Globs. With none, a file without a language in its name is in the default language.
    languages: tuple[str, ...] = ()
    # Globs for the files that count, and with `! ` for those that do not.
    globs: tuple[str, ...] = ()
    # Whether the configuration names it, so that it will be there when the site is built.
    is_named: bool = False

    def holds(self, file: str) -> bool:
        return bool(self.source) and is_within(file, self.source)

    def path_of(self, file: str) -> str:
        """A file's path within the component."""
        return posixpath.normpath(posixpath.join(self.below, relative(file, self.source)))

    def file_at(self, path: str) -> str | None:
        """The file that stands at a path within the component. None if the mount gives none."""
        if not self.source or (self.below and not is_within(path, self.below)):
            return None
        return f"{self.source}/{path[len(self.below) :].lstrip('/')}".rstrip("/")

    def leaves_out(self, file: str) -> bool:
        """Whether the globs exclude the file. The first to match it or a folder above decides."""
        if not self.globs:
            return False
        names = relative(file, self.source).split("/")
        paths = ["/".join(names[: count + 1]) for count in range(len(names))]
        for glob in self.globs:
            bare = glob.removeprefix("! ").lstrip("/")
            if any(matches(bare, path) or matches(bare, f"/{path}") for path in paths):
                return glob.startswith("! ")
        return not all(glob.startswith("! ") for glob in self.globs)


class Modules(NamedTuple):
    # With what the themes add to them.
    options: Options
    # Of two that have a file at the same place, the first wins.
    mounts: list[Mount]
    # The themes and the other modules that are not in the project, and may mount anything.
    absent_themes: list[str]
    absent_others: list[str]

    def of(self, component: str) -> tuple[Mount, ...]:
        return tuple(mount for mount in self.mounts if mount.component == component)


def modules_of(configuration: Configuration, options: Options) -> Modules:
    found = Modules(options, list(_project_mounts(configuration, options)), [], [])
    waiting, seen = list(_imports(options)), set[str]()
    while waiting and len(seen) < _MOST_MODULES:
        entry = waiting.pop(0)
        name = text_at(entry, "path")
        if name in seen or flag_at(entry, "disable") or flag_at(entry, "nomounts"):
            continue
        seen.add(name)
        folder = _folder_of(configuration, options, name)
        own = options_in(configuration, folder) if folder else {}
        listed = list_at(entry, "mounts") or list_at(own, "module", "mounts")
        if not folder and known_theme(name):
            found.absent_themes.append(name)
        elif listed:
            found.mounts.extend(_listed_mounts(configuration, folder, listed))
        elif folder:
            present = filter(configuration.names_in(folder).__contains__, _COMPONENTS)
            found.mounts.extend(Mount(configuration.path(f"{folder}/{it}"), it) for it in present)
        elif name in texts_at(options, "theme") or "theme" in name.lower():
            found.absent_themes.append(name)
        else:
            found.absent_others.append(name)
        found = found._replace(options=with_theme(found.options, own))
        waiting += _imports(own)
    return found


def _imports(options: Options) -> Iterator[object]:
    yield from list_at(options, "module", "imports")
    yield from ({"path": name} for name in texts_at(options, "theme"))


def _folder_of(configuration: Configuration, options: Options, name: str) -> str | None:
    """Where the project has a module, relative to the site."""
    themes = text_at(options, "themesdir", default="themes")
    in_options = ",".join(texts_at(options, "module", "replacements"))
    replaced = dict(_REPLACEMENT.findall(configuration.text("go.mod")))
    replaced |= {old: f"{themes}/{new}" for old, new in _REPLACEMENT.findall(in_options)}
    folders = [replaced.get(name), f"_vendor/{name}", f"{themes}/{name}"]
    # A theme's example site stands in the theme's own repository, whatever that folder is called.
    for above in ("..", posixpath.join("..", name.partition("/")[2])):
        if "theme.toml" not in configuration.names_in(above):
            continue
        is_last_theme = name in texts_at(options, "theme")[-1:]
        if is_last_theme or f"module {name}" in configuration.text(f"{above}/go.mod"):
            folders.append(above)
    return next((each for each in folders if each and configuration.names_in(each)), None)


def _project_mounts(configuration: Configuration, options: Options) -> Iterator[Mount]:
    listed = list(_listed_mounts(configuration, ".", list_at(options, "module", "mounts")))
    yield from listed
    languages = table_at(options, "languages")
    default = text_at(options, "defaultcontentlanguage", default="en").lower()
    if not any(mount.component == "content" and not mount.below for mount in listed):
        usual = text_at(options, "contentdir", default="content")
        own = text_at(languages, default, "contentdir", default=usual)
        yield Mount(configuration.path(own), "content")
        for name in languages:
            if (folder := text_at(languages, name, "contentdir", default=own)) != own:
                yield Mount(configuration.path(folder), "content", languages=(name,))
    static = [
        folder
        for table in (options, *languages.values())
        for key in table_at(table)
        if re.fullmatch(r"staticdir\d*", key)
        for folder in texts_at(table, key)
    ]
    for folder in static if "staticdir" in options else ["static", *static]:
        yield Mount(configuration.path(folder), "static")
    for key, component in (("assetdir", "assets"), ("layoutdir", "layouts")):
        yield Mount(configuration.path(text_at(options, key, default=component)), component)


def _listed_mounts(
    configuration: Configuration, folder: str | None, listed: list[object]
) -> Iterator[Mount]:
    for entry in listed:
        component, _, below = text_at(entry, "target").strip("/").partition("/")
        source = configuration.path(f"{folder}/{text_at(entry, 'source')}") if folder else ""
        matrix = at(entry, "sites", "matrix")
        languages = [*texts_at(entry, "lang"), *texts_at(matrix, "languages")]
        globs = [f"! {glob}" for glob in texts_at(entry, "excludefiles")]
        globs += [*texts_at(entry, "includefiles"), *texts_at(entry, "files")]
        yield Mount(source, component, below, tuple(languages), tuple(globs), is_named=True)
