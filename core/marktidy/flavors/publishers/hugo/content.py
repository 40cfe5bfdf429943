"""Which files are Hugo's pages, where each stands in its language's content, and if it is built."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import NamedTuple

from marktidy.flavors.configuration import (
    flag_at,
    list_at,
    parse_values,
    table_at,
    text_at,
    texts_at,
)
from marktidy.flavors.publishers.hugo.modules import Mount
from marktidy.flavors.publishers.hugo.options import Options, in_lower_case, matches
from marktidy.flavors.routing.routes import Files, relative
from marktidy.patterns import regex

CONTENT_FILE = regex(r"(?i)\.(?:md|mdown|markdown|html?|adoc|asciidoc|ad|org|rst|pdc|pandoc)\Z")
_LEAF_INDEX = regex(rf"(?i)index(?:\.[\w-]+)?{CONTENT_FILE.pattern.removeprefix('(?i)')}")
# Hugo alone lets blank lines stand before it, and a value on the line of its mark.
_LOOSE_FRONT_MATTER = regex(r"(?s)\s*+(?P<mark>---|\+\+\+)(?P<text>.*?)\n(?P=mark)")
_REPETITION = regex(r"[*+{]")
_REPEATED_GROUP = regex(r"\)[*+{]")
_MOST_REPETITIONS = 4


class Place(NamedTuple):
    language: str
    # From the top of the content, without an extension or a language, as in `docs/_index`.
    stem: str

    @property
    def name(self) -> str:
        return self.stem.rpartition("/")[2]

    @property
    def is_bundle(self) -> bool:
        return self.name in ("index", "_index")

    @property
    def path(self) -> str:
        """What Hugo calls the logical path, as in `docs`."""
        return posixpath.dirname(self.stem) if self.is_bundle else self.stem

    @property
    def kind(self) -> str:
        return "home" if not self.path else "section" if self.name == "_index" else "page"

    def is_target(self, target: object, kind: str = "") -> bool:
        """Whether a cascade's or a permalink's `target` takes the page in."""
        if target is None:
            return True
        own = {
            "path": f"/{self.path}",
            "kind": kind or self.kind,
            "lang": self.language,
            "environment": "production",
        }
        languages = texts_at(target, "sites", "matrix", "languages")
        return (not languages or is_among(self.language, languages)) and all(
            matches(glob, value) for key, value in own.items() if (glob := text_at(target, key))
        )


@dataclass(frozen=True, eq=False)
class Content:
    # The folder of the site's configuration.
    folder: str
    mounts: tuple[Mount, ...]
    # The options that hold in each language. The default language is first.
    languages: Mapping[str, Options]
    # What follows from the mounts alone, and is asked for with every link.
    _places: dict[str, Place] = field(default_factory=dict)
    _mounts_by_folder: dict[str, list[Mount]] = field(default_factory=dict)

    def pages(self, files: Files) -> list[tuple[Place, str]]:
        """Every content file at each of its places. Ask for it through `derived`."""
        found = [
            (place, file)
            for mount in self.mounts
            if mount.source
            for file in files.once(_content_files, mount.source)
            if not (mount.leaves_out(file) and len(self.mounts_of(file)) > 1)
            for place in self._places_in(mount, file)
        ]
        # Of two at one place the first counts, so a page that stands in gives way to a translation.
        return sorted(found, key=lambda each: each[0] != self.place_of(each[1]))

    def place_of(self, file: str) -> Place:
        """The place that a file was written for, if it is mounted at several."""
        if file not in self._places:
            mounts = self.mounts_of(file) or self.mounts
            self._places[file] = self._places_in(mounts[0], file)[0]
        return self._places[file]

    def places_of(self, page: str, files: Files) -> list[Place]:
        """Every place of a page, by its mounts and by the languages that it names itself."""
        mounts = (mount for mount in self.mounts_of(page) if not mount.leaves_out(page))
        places = [place for mount in mounts for place in self._places_in(mount, page)]
        named = texts_at(files.once(self.values_of, page), "sites", "matrix", "languages")
        others = [name for name in self.languages if named and is_among(name, named)]
        return [*places, *(self.place_of(page)._replace(language=name) for name in others)]

    def mounts_of(self, file: str) -> list[Mount]:
        """The mounts that hold a file or a folder. The one that it was written for is first."""
        key = file if file in self._sources else posixpath.dirname(file)
        if key not in self._mounts_by_folder:
            default = next(iter(self.languages))
            around = [mount for mount in self.mounts if mount.holds(key)]
            around.sort(key=lambda mount: default not in self.languages_of[mount])
            around.sort(key=lambda mount: (bool(mount.below), -len(mount.source)))
            self._mounts_by_folder[key] = around
        return self._mounts_by_folder[key]

    @cached_property
    def languages_of(self) -> dict[Mount, list[str]]:
        """For each mount, the languages of the files that have none in their names."""
        return {
            mount: [name for name in self.languages if is_among(name, mount.languages)]
            or [*map(str.lower, mount.languages), *self.languages][:1]
            for mount in self.mounts
        }

    @cached_property
    def _sources(self) -> set[str]:
        return {mount.source for mount in self.mounts}

    def values_of(self, page: str, files: Files) -> Options:
        """A page's front matter over what cascades to it. Ask for it through `once`."""
        place = self.place_of(page)
        values: Options = {}
        for cascade in files.once(self._cascades, posixpath.dirname(page), place.language):
            if place.is_target(cascade.get("target") or cascade.get("_target")):
                values = cascade | values
        return values | dict(in_lower_case(_front_matter(page, files), 2))

    def index_of(self, folder: str, language: str, files: Files) -> str | None:
        """The `_index` page of a folder in that language."""
        names = (f"_index{code}{end}" for end in (".md", ".html") for code in (f".{language}", ""))
        pages = (f"{folder}/{name}" for name in names)
        return next((page for page in pages if files.kind(page) == "file"), None)

    def section_around(self, file: str, files: Files) -> str | None:
        """The page of the nearest section, whose resource a file outside a leaf bundle is."""
        language, folder = self.place_of(file).language, posixpath.dirname(file)
        while self.mounts_of(folder) and folder != posixpath.dirname(folder):
            if index := self.index_of(folder, language, files):
                return index
            folder = posixpath.dirname(folder)
        return None

    def leaf_around(self, folder: str, files: Files) -> str | None:
        """The page of the outermost leaf bundle that holds the folder. Ask through `once`."""
        parent = posixpath.dirname(folder)
        mounts = self.mounts_of(folder)
        if not mounts or (folder == mounts[0].source and not mounts[0].below):
            return None
        names = files.names_in(folder)
        indexes = [] if "_index.md" in names else filter(_LEAF_INDEX.fullmatch, names)
        pages = [f"{folder}/{name}" for name in sorted(indexes, key=len)]
        own = next((page for page in pages if self.place_of(page).name == "index"), None)
        return (parent != folder and files.once(self.leaf_around, parent)) or own

    def why_no_page(self, page: str, files: Files) -> str:
        """Why Hugo makes no page of a content file, after "Hugo". Empty if it makes one."""
        place, folder = self.place_of(page), posixpath.dirname(page)
        options, values = self.languages.get(place.language, {}), files.once(self.values_of, page)
        leaf = files.once(self.leaf_around, folder)
        if leaf and (place.name != "index" or posixpath.dirname(leaf) != folder):
            return "makes no page of a file in the folder of an index.md"
        if self._is_ignored(page, options):
            return "is configured to ignore that file"
        disabled = map(str.lower, texts_at(options, "disablelanguages"))
        if flag_at(options, "disabled") or place.language in disabled:
            return "is configured to leave out that language"
        if flag_at(values, "draft") and not flag_at(options, "builddrafts"):
            return "leaves out a draft"
        expiry = str(values.get("expirydate") or values.get("unpublishdate"))[:10]
        if "1" < expiry < date.today().isoformat() and not flag_at(options, "buildexpired"):
            return "leaves out a page that has expired"
        return ""

    def why_unpublished(self, page: str, files: Files) -> str:
        """Why Hugo makes no page of a file, or gives that no address. Ask through `once`."""
        if reason := self.why_no_page(page, files):
            return reason
        place, values = self.place_of(page), files.once(self.values_of, page)
        disabled = texts_at(self.languages.get(place.language), "disablekinds")
        is_never = rendering_of(values) in ("never", "false")
        if flag_at(values, "headless") or is_never or place.kind in disabled:
            return "is told not to render that page"
        return ""

    def _places_in(self, mount: Mount, file: str) -> list[Place]:
        stem = posixpath.splitext(mount.path_of(file))[0]
        shorter, code = posixpath.splitext(stem)
        if code[1:].lower() in self.languages:
            return [Place(code[1:].lower(), shorter)]
        return [Place(language, stem) for language in self.languages_of[mount]]

    def _cascades(self, folder: str, language: str, files: Files) -> list[Options]:
        """What the sections around a folder hand down, the nearest first."""
        parent = posixpath.dirname(folder)
        if parent == folder or not self.mounts_of(folder):
            return list(_cascades_in(self.languages.get(language)))
        index = self.index_of(folder, language, files)
        is_own = index and self.place_of(index).language == language
        values = in_lower_case(_front_matter(index, files)) if index and is_own else {}
        return [*_cascades_in(values), *files.once(self._cascades, parent, language)]

    def _is_ignored(self, file: str, options: Options) -> bool:
        mounts, patterns = self.mounts_of(file), texts_at(options, "ignorefiles")
        if mounts and all(mount.leaves_out(file) for mount in mounts):
            return True
        if posixpath.basename(file).startswith((".", "#")):
            return True
        return any(_is_found(each, "/" + relative(file, self.folder)) for each in patterns)


def rendering_of(values: Options) -> str:
    """A page's build option `render`, such as "never". Older sites give it as true or false."""
    options = table_at(values, "_build") | table_at(values, "build")
    return str(options.get("render", "always")).lower()


def is_among(language: str, globs: list[str] | tuple[str, ...]) -> bool:
    """Whether the globs take the language in. The first match decides, and `! ` says no."""
    deciding = (glob for glob in globs if matches(glob.removeprefix("! "), language))
    return not next(deciding, "! ").startswith("! ")


def _content_files(source: str, files: Files) -> list[str]:
    found = [source] if files.kind(source) == "file" else files.under(source)
    return list(filter(CONTENT_FILE.search, found))


def _front_matter(page: str, files: Files) -> Mapping[str, object]:
    values = files.front_matter(page)
    if values or not (found := _LOOSE_FRONT_MATTER.match(files.text(page))):
        return values
    return table_at(parse_values(found["text"], ".toml" if "+" in found["mark"] else ".yaml"))


def _cascades_in(values: object) -> Iterator[Options]:
    return (each for each in list_at(values, "cascade") if isinstance(each, dict))


def _is_found(pattern: str, path: str) -> bool:
    """Whether Go's pattern matches. False if Python cannot tell, or only in exponential time."""
    if _REPEATED_GROUP.search(pattern) or len(_REPETITION.findall(pattern)) > _MOST_REPETITIONS:
        return False
    try:
        return "[[" not in pattern and re.search(pattern, path) is not None
    except re.error:
        return False
