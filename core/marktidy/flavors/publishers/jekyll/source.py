"""What Jekyll makes of each file in its source: whether it publishes it, and at which URL."""

import posixpath
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from fnmatch import fnmatchcase, translate
from functools import cached_property
from typing import Any, NamedTuple

from marktidy.flavors.configuration import flag_at, list_at, table_at, text_at, texts_at
from marktidy.flavors.routing.routes import Files, is_markdown, is_within, joined, relative
from marktidy.patterns import regex

POST_NAME = regex(r"(?P<date>\d{2,4}-\d\d?-\d\d?)-(?P<slug>.*)")
# The files that become pages of HTML, some with a plugin's help.
PAGE_EXTENSION = regex(r"(?i)\.(?:md|markdown|mkdn?|mkdown|x?html?|adoc|asciidoc|textile)\Z")
_AMONG_POSTS = regex(r"(?s)(?:(?P<above>.*?)/)??_(?P<collection>posts|drafts)/(?P<below>.+)")
_STYLES = {
    "date": "/:categories/:year/:month/:day/:title:output_ext",
    "pretty": "/:categories/:year/:month/:day/:title/",
    "ordinal": "/:categories/:year/:y_day/:title:output_ext",
    "weekdate": "/:categories/:year/W:week/:short_day/:title:output_ext",
    "none": "/:categories/:title:output_ext",
}
_ALWAYS_EXCLUDED = ("gemfiles", "Gemfile", "node_modules", "vendor/bundle", "vendor/cache")
# Without front matter, GitHub Pages makes no page of a file with such a name.
REPOSITORY_FILE = regex(
    r"(?i)readme|licen[sc]e|copying|code_of_conduct|contributing|(?:issue|pull_request)_template"
)
# A placeholder may be followed by an underscore that is no part of its name.
_PLACEHOLDER = regex(r":([a-z]+(?:_[a-z]+)*)")
# What stands in a URL for a placeholder whose value is not known.
_UNKNOWN = "\0"
_DATE = regex(r"(\d{2,4})-(\d\d?)-(\d\d?)(?P<time>[ T]+\d)?")
_MONTHS = "January February March April May June July August September October November December"
_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"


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


class Place(NamedTuple):
    """Where a file stands in the source."""

    # Its path as the `link` tag names it.
    path: str
    # The name of its collection, such as "posts" or "drafts". Empty outside any.
    collection: str = ""
    # Its path above and below the collection's folder.
    above: str = ""
    below: str = ""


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
        place, withheld = self.place_of(file), self.exclusion_of(file)
        if not self._is_page(file, place, files):
            urls = self._urls_of_copy(file, place, files)
            is_readme = bool(urls) and urls[0].endswith("/")
            return Output(urls, is_readme, withheld or self._withheld_collection(place))
        values = self.values_of(file, files)
        if not flag_at(values, "published", default=True) and not self._is_on("unpublished"):
            withheld = withheld or "leaves out a page that has published: false"
        withheld = withheld or self._withheld_collection(place)
        redirects = tuple(map(_tidied, texts_at(values, "redirect_from")))
        if not place.collection:
            return Output((self._url_of_page(place.path, values),), True, withheld, redirects)
        urls = self._urls_of_document(place, values)
        if _UNKNOWN not in urls[0]:
            return Output(urls, True, withheld, redirects)
        pieces = urls[0].removesuffix(".html").rstrip("/").split(_UNKNOWN)
        possible = re.escape(pieces[0]) + ".*" + re.escape(pieces[-1]) + r"(?:/|\.html)?"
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

    def _is_on(self, key: str) -> bool:
        return flag_at(self.values, key)

    def _is_page(self, file: str, place: Place, files: Files) -> bool:
        if not PAGE_EXTENSION.search(file):
            return False
        if place.collection in ("posts", "drafts") or has_front_matter(file, files):
            return True
        stem = posixpath.splitext(posixpath.basename(file))[0]
        is_usual = not REPOSITORY_FILE.fullmatch(stem) or bool(
            self._included.match(f"{place.path}/")
        )
        return self.has_bare_pages and is_markdown(file) and is_usual and not place.collection

    def _withheld_collection(self, place: Place) -> str:
        if place.collection == "drafts":
            return "" if self._is_on("show_drafts") else "leaves out drafts"
        if place.collection == "posts":
            is_dated = POST_NAME.match(posixpath.basename(place.path))
            return "" if is_dated else "publishes from _posts only what is named by its date"
        is_published = not place.collection or flag_at(
            self._collections, place.collection, "output"
        )
        return "" if is_published else "leaves out a collection that lacks output: true"

    def _urls_of_copy(self, file: str, place: Place, files: Files) -> tuple[str, ...]:
        stem, extension = posixpath.splitext(place.below or place.path)
        if place.collection:
            known = {"collection": place.collection, "path": stem, "title": "", "output_ext": ""}
            url = _filled(self._template(place), known | {"name": posixpath.basename(stem)})
            return (url.rstrip("/") + extension,) if _UNKNOWN not in url else ()
        if (
            self.has_bare_pages
            and is_markdown(file)
            and posixpath.basename(stem).lower() == "readme"
        ):
            names = files.names_in(posixpath.dirname(file))
            if not any(name.startswith("index.") and PAGE_EXTENSION.search(name) for name in names):
                return _tidied(posixpath.dirname(stem) + "/"), f"/{place.path}"
        return (f"/{stem}.css",) if extension in (".scss", ".sass") else (f"/{place.path}",)

    def _url_of_page(self, path: str, values: Mapping[str, Any]) -> str:
        folder, name = posixpath.split(posixpath.splitext(path)[0])
        usual = "/:path/" if name == "index" else "/:path/:basename" + self._ending()
        url = set_text(values, "permalink") or usual
        # A page has no other placeholders, and keeps their names as text.
        for key, value in (("path", folder), ("basename", name), ("output_ext", ".html")):
            url = url.replace(f":{key}", value)
        return _tidied(url)

    def _urls_of_document(self, place: Place, values: Mapping[str, Any]) -> tuple[str, ...]:
        stem = posixpath.splitext(place.below)[0]
        name = posixpath.basename(stem)
        post = POST_NAME.fullmatch(name)
        slug = set_text(values, "slug") or (post["slug"] if post else name)
        categories = [*filter(None, place.above.split("/")), *_categories(values)]
        known = {
            "collection": place.collection,
            "path": f"{place.above}/{stem}",
            "name": _slugified(name).lower(),
            "title": _slugified(slug, kept="._~!$&'()+,;=@"),
            "slug": _slugified(slug).lower(),
            "categories": "/".join(dict.fromkeys(each.lower() for each in categories)),
            "slugified_categories": "/".join(
                dict.fromkeys(_slugified(each).lower() for each in categories)
            ),
            "output_ext": ".html",
        }
        template = set_text(values, "permalink") or self._template(place)
        days = _possible_days(set_text(values, "date") or name)
        urls = [_filled(template, known | day) for day in map(_names_of_day, days)]
        return tuple(dict.fromkeys(urls or [_filled(template, known)]))

    def _template(self, place: Place) -> str:
        is_post = place.collection in ("posts", "drafts")
        own = set_text(
            table_at(self._collections, "posts" if is_post else place.collection), "permalink"
        )
        return own or (self._style() if is_post else "/:collection/:path" + self._ending())

    def _style(self) -> str:
        style = set_text(self.values, "permalink") or "date"
        return _STYLES.get(style, style)

    def _ending(self) -> str:
        """Pages and collections end their URLs as the posts do."""
        return next((end for end in ("/", ":output_ext") if self._style().endswith(end)), "")


def has_front_matter(file: str, files: Files) -> bool:
    return bool(files.front_matter(file)) or files.text(file).startswith("---")


def set_text(values: Mapping[str, Any], key: str) -> str:
    """The text under the key, or "" if it is YAML's null."""
    text = text_at(values, key)
    return "" if text in ("null", "~") else text


def _pattern_of(entries: list[str]) -> re.Pattern[str]:
    """For paths with a slash at the end. An entry is a glob, or the start of a path."""
    paths = [path for entry in entries if (path := entry.removeprefix("./").lstrip("/"))]
    patterns = (f"{re.escape(path)}|{translate(path + '/')}" for path in paths)
    return re.compile("|".join(patterns) or "(?!)")


def _categories(values: Mapping[str, Any]) -> list[str]:
    several = text_at(values, "categories").split() or texts_at(values, "categories")
    return [*several, *texts_at(values, "category")]


def _slugified(text: str, kept: str = "") -> str:
    from unicodedata import category

    spaced = (
        each if category(each)[0] in "LM" or each.isdecimal() or each in kept else " "
        for each in text
    )
    return "-".join("".join(spaced).split())


def _possible_days(text: str) -> list[date]:
    """The day as it is written. With a time, the build's zone may make it the next or the last."""
    with suppress(ValueError, OverflowError):
        if found := _DATE.match(text):
            day = date(int(found[1]), int(found[2]), int(found[3]))
            return [day + timedelta(shift) for shift in ((0, -1, 1) if found["time"] else (0,))]
    return []


def _names_of_day(day: date) -> dict[str, str]:
    month, weekday = _MONTHS.split()[day.month - 1], _DAYS.split()[day.weekday()]
    formats = {"year": "%Y", "month": "%m", "day": "%d", "short_year": "%y", "y_day": "%j"}
    formats |= {"w_year": "%G", "week": "%V", "w_day": "%u"}
    names = {"i_day": str(day.day), "i_month": str(day.month), "long_month": month}
    names |= {"short_month": month[:3], "long_day": weekday, "short_day": weekday[:3]}
    return names | {name: day.strftime(each) for name, each in formats.items()}


def _filled(template: str, known: Mapping[str, str]) -> str:
    return _tidied(_PLACEHOLDER.sub(lambda found: known.get(found[1], _UNKNOWN), template))


def _tidied(url: str) -> str:
    return re.sub("/+", "/", f"/{url}".replace("..", "/").replace("./", ""))
