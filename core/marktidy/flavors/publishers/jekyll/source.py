"""What Jekyll makes of each file in its source: a page, a copy or nothing."""

import posixpath
import re
from collections.abc import Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase, translate
from functools import cached_property
from typing import Any, NamedTuple

from marktidy.flavors.configuration import flag_at, list_at, table_at, text_at, texts_at
from marktidy.flavors.patterns import with_gaps
from marktidy.flavors.publishers.jekyll.permalinks import GAP, POST_NAME, Permalinks, Place, tidied
from marktidy.flavors.routing.routes import Files, is_markdown, is_within, joined, relative
from marktidy.patterns import regex

# The files that become pages of HTML, some with a plugin's help.
PAGE_EXTENSION = regex(r"(?i)\.(?:md|markdown|mkdn?|mkdown|x?html?|adoc|asciidoc|textile)\Z")
# Other files that are text, and so pages if they have front matter.
OTHER_TEXT = regex(r"(?i)\.(?:txt|text|rst|org|php|xml)\Z")
_AMONG_POSTS = regex(r"(?s)(?:(?P<above>.*?)/)??_(?P<collection>posts|drafts)/(?P<below>.+)")
_ALWAYS_EXCLUDED = ("gemfiles", "Gemfile", "node_modules", "vendor/bundle", "vendor/cache")
# Without front matter, GitHub Pages makes no page of a file with such a name.
REPOSITORY_FILE = regex(
    r"(?i)readme|licen[sc]e|copying|code_of_conduct|contributing|(?:issue|pull_request)_template"
)


class Output(NamedTuple):
    """What becomes of one file."""

    # Its URL, and any others that it may have in its place. Empty where that cannot be told.
    urls: tuple[str, ...]
    is_page: bool
    # Why Jekyll does not publish it, as the end of a sentence. Empty if it does.
    withheld: str = ""
    redirects_from: tuple[str, ...] = ()
    # A pattern for its URL, where that is only known in part.
    possible: str = ""


@dataclass(frozen=True, eq=False)
class SourceFolder:
    folder: str
    # Those of `_config.yml`.
    values: Mapping[str, Any]
    # Whether a Markdown file without front matter is a page too, as on GitHub Pages.
    has_bare_pages: bool

    def place_of(self, file: str) -> Place:
        path, start = relative(file, self.folder), self.collections_folder
        if start and not path.startswith(f"{start}/"):
            return Place(path)
        inner = path[len(start) :].lstrip("/")
        if found := _AMONG_POSTS.fullmatch(inner):
            return Place(inner, found["collection"], found["above"] or "", found["below"])
        first, _, below = inner.partition("/")
        is_collection = first[:1] == "_" and first[1:] in self._collections and below
        return Place(inner, first[1:], "", below) if is_collection else Place(path)

    @cached_property
    def collections_folder(self) -> str:
        return text_at(self.values, "collections_dir").strip("./")

    def includes_folder(self, beside: str | None = None) -> str:
        """Where `include` looks, or `include_relative` in the page `beside`."""
        if beside:
            return posixpath.dirname(beside)
        return joined(self.folder, text_at(self.values, "includes_dir") or "_includes")

    def exclusion_of(self, file: str) -> str:
        """Why Jekyll does not even read the file, or "" if it does."""
        if not is_within(file, self.folder):
            return "publishes nothing from outside its source folder"
        place = self.place_of(file)
        if place.path in texts_at(self.values, "include"):
            return ""
        path = ""
        for name in place.path.split("/"):
            path += f"{name}/"
            if self._included.match(f"{name}/") or self._included.match(path):
                continue
            if self._excluded.match(path):
                return "leaves out what its configuration excludes"
            if name[:1] in "._#~" and not (place.collection and name == f"_{place.collection}"):
                return f"leaves out what has a name that starts with {name[:1]}"
        return ""

    def values_of(self, file: str, files: Files) -> dict[str, Any]:
        """A page's front matter, over the defaults for its path and its collection."""
        place = self.place_of(file)
        values: dict[str, Any] = {}
        for scope, kind, own in self._defaults:
            is_of_kind = not kind or (place.collection or "pages") in (kind, f"{kind}s")
            if is_of_kind and fnmatchcase(place.path, f"{scope}*"):
                values |= own
        return values | dict(files.front_matter(file))

    def output_of(self, file: str, files: Files) -> Output:
        place, excluded = self.place_of(file), self.exclusion_of(file)
        if not self._is_page(file, place, files):
            urls = self._urls_of_copy(file, place, files)
            is_readme = bool(urls) and urls[0].endswith("/")
            return Output(urls, is_readme, excluded or self._withheld_collection(place))
        values = self.values_of(file, files)
        is_published = flag_at(values, "published", default=True)
        if is_published or flag_at(self.values, "unpublished"):
            withheld = excluded or self._withheld_collection(place)
        else:
            withheld = excluded or "leaves out a page that has published: false"
        extension = ".html" if PAGE_EXTENSION.search(file) else posixpath.splitext(file)[1]
        permalinks = Permalinks(self.values, extension)
        redirects = tuple(map(tidied, texts_at(values, "redirect_from")))
        if not place.collection:
            return Output((permalinks.of_page(place.path, values),), True, withheld, redirects)
        urls = permalinks.of_document(place, values)
        if GAP not in urls[0]:
            return Output(urls, True, withheld, redirects)
        pieces = urls[0].removesuffix(".html").rstrip("/").split(GAP)
        possible = with_gaps([pieces[0], pieces[-1]]) + r"(?:/|\.html)?"
        return Output((), True, withheld, redirects, possible)

    @cached_property
    def _collections(self) -> Mapping[str, Any]:
        listed = dict.fromkeys(texts_at(self.values, "collections"))
        return table_at(self.values, "collections") or listed

    @cached_property
    def _included(self) -> re.Pattern[str]:
        return _pattern_of(texts_at(self.values, "include"))

    @cached_property
    def _excluded(self) -> re.Pattern[str]:
        return _pattern_of([*texts_at(self.values, "exclude"), *_ALWAYS_EXCLUDED])

    @cached_property
    def _defaults(self) -> list[tuple[str, str, dict[str, Any]]]:
        """The path, the type and the values of each set of defaults, the weakest first."""
        found = []
        for each in list_at(self.values, "defaults"):
            path = text_at(each, "scope", "path").removeprefix("/")
            path = path.removeprefix(f"{self.collections_folder}/")
            found.append((path, text_at(each, "scope", "type"), table_at(each, "values")))
        return sorted(found, key=lambda each: (len(each[0]), bool(each[1])))

    def _is_page(self, file: str, place: Place, files: Files) -> bool:
        if not PAGE_EXTENSION.search(file):
            return bool(OTHER_TEXT.search(file)) and has_front_matter(file, files)
        if place.collection in ("posts", "drafts") or has_front_matter(file, files):
            return True
        stem = posixpath.splitext(posixpath.basename(file))[0]
        if REPOSITORY_FILE.fullmatch(stem) and not self._included.match(f"{place.path}/"):
            return False
        return self.has_bare_pages and is_markdown(file) and not place.collection

    def _withheld_collection(self, place: Place) -> str:
        if place.collection == "drafts":
            return "" if flag_at(self.values, "show_drafts") else "leaves out drafts"
        if place.collection == "posts":
            is_dated = POST_NAME.match(posixpath.basename(place.path))
            return "" if is_dated else "publishes from _posts only what is named by its date"
        if place.collection and not flag_at(self._collections, place.collection, "output"):
            return "leaves out a collection that lacks output: true"
        return ""

    def _urls_of_copy(self, file: str, place: Place, files: Files) -> tuple[str, ...]:
        if place.collection:
            url = Permalinks(self.values).of_copy(place)
            return () if GAP in url else (url,)
        stem, extension = posixpath.splitext(place.path)
        is_readme = is_markdown(file) and posixpath.basename(stem).lower() == "readme"
        if is_readme and self.has_bare_pages:
            names = files.names_in(posixpath.dirname(file))
            if not any(name.startswith("index.") and PAGE_EXTENSION.search(name) for name in names):
                return tidied(posixpath.dirname(stem) + "/"), f"/{place.path}"
        return (f"/{stem}.css",) if extension in (".scss", ".sass") else (f"/{place.path}",)


def has_front_matter(file: str, files: Files) -> bool:
    return bool(files.front_matter(file)) or files.text(file).startswith("---")


def _pattern_of(entries: list[str]) -> re.Pattern[str]:
    """A pattern for paths with a slash at the end. An entry is a glob, or a path's start."""
    paths = [path for entry in entries if (path := entry.removeprefix("./").lstrip("/"))]
    patterns = (f"{re.escape(path)}|{translate(path + '/')}" for path in paths)
    return re.compile("|".join(patterns) or "(?!)")
