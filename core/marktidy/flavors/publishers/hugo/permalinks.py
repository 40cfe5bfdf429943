"""The URL that Hugo gives a page: by its path, `slug`, `url` or a permalink pattern."""

import posixpath
import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from marktidy.flavors.configuration import at, flag_at, list_at, table_at, text_at, texts_at
from marktidy.flavors.publishers.hugo.content import Content, Place
from marktidy.flavors.publishers.hugo.options import Options
from marktidy.flavors.routing.routes import Files, joined
from marktidy.flavors.routing.urls import with_slashes
from marktidy.patterns import regex

_TOKEN = regex(r"(?<!\\):(\w+(?:\[[^\]]+\])?)")
# `sections`, `sections[1:]` or `sections[last]`.
_SECTIONS = regex(r"sections(?:\[(?P<low>\d*|last)(?P<to>:(?P<high>\d*|last))?\])?")
_DATE = regex(r"(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)")
_DATED_NAME = regex(r"(?P<date>\d{4}-\d\d-\d\d)(?:.\d\d-\d\d-\d\d)?[ _-]*(?P<slug>.*?)[ _-]*")
_DATE_KEYS = ("date", "publishdate", "pubdate", "published", "lastmod", "modified")
# Stands for any term of a taxonomy. No site has it, and a URL keeps it as it is.
_ANY_TERM = "0any0term0"


@dataclass(frozen=True, eq=False)
class Permalinks:
    content: Content
    # What each language's URLs start with.
    prefixes: Mapping[str, str]

    def url_of(self, page: str, place: Place, files: Files, *, is_old: bool = False) -> str | None:
        """The URL of a page at one of its places. None if the source does not show enough.

        Older versions of Hugo ignore a section's `slug`, and keep the slashes of a `:title`.
        """
        options = self.content.languages.get(place.language, {})
        values = _with_date(files.once(self.content.values_of, page), place, options)
        return self._url(_Tokens(self.content, page, place, values, files, is_old))

    def aliases_of(self, page: str, place: Place, files: Files) -> Iterator[str]:
        written = " ".join(texts_at(files.once(self.content.values_of, page), "aliases"))
        start, own = self.prefixes.get(place.language, "/"), None
        for alias in written.split():
            own = own or self.url_of(page, place, files) or start
            parent = posixpath.dirname(own.rstrip("/")) or "/"
            # Hugo's versions differ in whether an alias starts with its language.
            for folder in ("/", start) if alias.startswith("/") else (parent, start):
                yield joined(folder, alias)
                if own.endswith(".html"):
                    yield joined(folder, alias) + ".html"

    def section_url(self, language: str, name: str) -> str | None:
        """The URL of a folder at the top that has no page of its own."""
        return self._list_url(Place(language, f"{name}/_index"), "section")

    def taxonomy_urls(self) -> Iterator[str]:
        """Patterns for the URLs of the lists of tags and the like, without a slash at the end."""
        for language, options in self.content.languages.items():
            if {"taxonomy", "term"} <= set(texts_at(options, "disablekinds")):
                continue
            for name in taxonomies_of(options):
                for kind, path in (("taxonomy", name), ("term", f"{name}/{_ANY_TERM}")):
                    url = self._list_url(Place(language, f"{path}/_index"), kind) or _ANY_TERM
                    yield re.escape(url.rstrip("/")).replace(_ANY_TERM, ".+")

    def _list_url(self, place: Place, kind: str) -> str | None:
        values = {"title": posixpath.basename(place.path)}
        return self._url(_Tokens(self.content, "", place, values, None), kind)

    def _url(self, tokens: "_Tokens", kind: str = "") -> str | None:
        place = tokens.place
        options = self.content.languages.get(place.language, {})
        start = self.prefixes.get(place.language, with_slashes(place.language))
        section = place.path.partition("/")[0].lower()
        if place.kind == "section" and section in taxonomies_of(options):
            kind = kind or ("term" if "/" in place.path else "taxonomy")
        if place.kind == "home":
            return start
        if own := text_at(tokens.values, "url"):
            if (url := tokens.filled_in(own)) is None:
                return None
            url = joined("/" if own.startswith("/") else start, url)
            return url if "." in own and not own.endswith("/") else with_slashes(url)
        pattern = _pattern_for(place, kind or place.kind, options)
        path = tokens.filled_in(pattern) if pattern else tokens.path_with_slugs()
        if path is None:
            return None
        url = with_slashes(start, *_sanitized(path.split("/"), options))
        is_ugly = flag_at(options, "uglyurls") or flag_at(options, "uglyurls", section)
        return f"{url[:-1]}.html" if is_ugly and (kind or place.kind) in ("page", "term") else url


def taxonomies_of(options: Options) -> list[str]:
    names = table_at(options, "taxonomies")
    plurals = [str(name).lower() for key, name in names.items() if key != "_merge"]
    return plurals or ["tags", "categories"]


def _pattern_for(place: Place, kind: str, options: Options) -> str:
    """The page's pattern in `permalinks`: a list of rules, or tables by section or by kind."""
    rules = options.get("permalinks")
    if not isinstance(rules, dict):
        fitting = (
            rule
            for rule in list_at(options, "permalinks")
            if place.is_target(at(rule, "target"), kind)
        )
        return text_at(next(fitting, None), "pattern")
    names = place.path.lower().split("/")
    sections = ["/".join(names[:count]) for count in range(len(names), 0, -1)]
    sections += ["/"] * (len(names) == 1)
    tables = [table_at(rules, kind), rules if kind in ("page", "term") else {}]
    patterns = (text_at(table, section) for table in tables for section in sections)
    return next(filter(None, patterns), "")


def _with_date(values: Options, place: Place, options: Options) -> Options:
    """The values with the date that Hugo settles on, and the slug that a dated name gives."""
    for source in map(str.lower, texts_at(options, "frontmatter", "date") or [":default"]):
        if source == ":filename" and (name := _DATED_NAME.fullmatch(place.path.split("/")[-1])):
            return {"slug": name["slug"]} | values | {"date": name["date"]}
        if source in (":git", ":filemodtime"):
            return values | {"date": None}
        keys = _DATE_KEYS if source == ":default" else (source,)
        if found := next(filter(None, map(values.get, keys)), None):
            return values | {"date": found}
    return values | {"date": "0001-01-01"}


def _sanitized(names: list[str], options: Options) -> list[str]:
    plain = [_plain(name, options) for name in names]
    return plain if flag_at(options, "disablepathtolower") else list(map(str.lower, plain))


def _plain(name: str, options: Options) -> str:
    def if_mark(found: re.Match[str]) -> str:
        return found[0] if unicodedata.category(found[0]).startswith("M") else ""

    if flag_at(options, "removepathaccents"):
        parts = unicodedata.normalize("NFD", name)
        kept = (each for each in parts if unicodedata.category(each) != "Mn")
        name = unicodedata.normalize("NFC", "".join(kept))
    name = re.sub(r"[^\w\s./#+~@-]", if_mark, name).strip()
    # White space becomes a hyphen, unless it stands beside one.
    return re.sub(r"\s+", "-", re.sub(r"(?<=-)\s++|(?<!\s)\s++(?=-)", "", name))


@dataclass(frozen=True)
class _Tokens:
    """What `:slug` and its like stand for in one page's URL."""

    content: Content
    page: str
    place: Place
    values: Options
    # None for a list that has no file.
    files: Files | None
    is_old: bool = False

    def path_with_slugs(self) -> str:
        slugs = [text_at(values, "slug") for values in self._sections() if not self.is_old]
        names = self.place.path.split("/")
        names[: len(slugs)] = (slug or name for slug, name in zip(slugs, names, strict=False))
        if self.place.kind == "page":
            names[-1] = text_at(self.values, "slug") or names[-1]
        return "/".join(names)

    def filled_in(self, pattern: str) -> str | None:
        parts = _TOKEN.split(pattern)
        filled = [self._value_of(token) for token in parts[1::2]]
        if None in filled:
            return None
        options = self.content.languages.get(self.place.language, {})
        parts[1::2] = _sanitized([each or "" for each in filled], options)
        return "".join(parts).replace("\\:", ":")

    def _value_of(self, token: str) -> str | None:
        """What a token stands for. None for a rare one, which leaves missing URLs unjudged."""
        slug, title = text_at(self.values, "slug"), text_at(self.values, "title")
        title = title if self.is_old else title.replace("/", "-")
        name = posixpath.basename(self.place.path)
        file_name = "" if self.place.name == "_index" else name
        plain = {
            "title": title,
            "slug": slug or title,
            "filename": file_name,
            "slugorfilename": slug or file_name,
            "contentbasename": name,
            "slugorcontentbasename": slug or name,
        }
        if token in plain:
            return plain[token]
        if wanted := _SECTIONS.fullmatch("sections[0]" if token == "section" else token):
            names = self._section_names()
            low, high = (
                -1 if text == "last" else int(text[:9]) if text else None
                for text in (wanted["low"], wanted["high"])
            )
            is_single = low is not None and not wanted["to"]
            return "/".join(names[low:][:1] if is_single else names[low:high])
        day = _DATE.match(str(self.values.get("date")))
        return day.groupdict().get(token) if day else None

    def _section_names(self) -> list[str]:
        """The names of the folders down to the page's own section."""
        # A folder at the top is a section even without a page.
        are_sections = [values is not None for values in self._sections()]
        depths = (depth for depth, is_one in enumerate(are_sections, 1) if is_one or depth == 1)
        return self.place.path.split("/")[: max(depths, default=0)]

    def _sections(self) -> tuple[Options | None, ...]:
        """The values of each folder from the top down to the page. None for one with no page."""
        levels = 2 if self.place.name == "index" else 1
        depth = self.place.stem.count("/") + 1 - levels
        if self.files is None:
            return ({},) * depth
        folder = self.page.rsplit("/", levels)[0]
        return self.files.once(_sections_down_to, self.content, folder, self.place.language, depth)


def _sections_down_to(
    content: Content, folder: str, language: str, depth: int, files: Files
) -> tuple[Options | None, ...]:
    if depth <= 0:
        return ()
    above = files.once(_sections_down_to, content, posixpath.dirname(folder), language, depth - 1)
    index = content.index_of(folder, language, files)
    return (*above, files.once(content.values_of, index) if index else None)
