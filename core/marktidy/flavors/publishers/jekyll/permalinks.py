"""The URL that Jekyll gives a page, a post or a file of a collection, by its `permalink`."""

import posixpath
import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import date, timedelta
from typing import Any, NamedTuple
from unicodedata import category

from marktidy.flavors.configuration import table_at, text_at, texts_at
from marktidy.patterns import regex

POST_NAME = regex(r"(?P<date>\d{2,4}-\d\d?-\d\d?)-(?P<slug>.*)")
# What stands in a URL or an id for a value that is not known.
GAP = "\0"
_STYLES = {
    "date": "/:categories/:year/:month/:day/:title:output_ext",
    "pretty": "/:categories/:year/:month/:day/:title/",
    "ordinal": "/:categories/:year/:y_day/:title:output_ext",
    "weekdate": "/:categories/:year/W:week/:short_day/:title:output_ext",
    "none": "/:categories/:title:output_ext",
}
# A placeholder may be followed by an underscore that is no part of its name.
_PLACEHOLDER = regex(r":([a-z]+(?:_[a-z]+)*)")
_DATE = regex(r"(\d{2,4})-(\d\d?)-(\d\d?)(?P<time>[ T]+\d)?")
_DATE_FORMATS = {"year": "%Y", "month": "%m", "day": "%d", "short_year": "%y", "y_day": "%j"}


class Place(NamedTuple):
    """Where a file stands in the source."""

    # Its path as the `link` tag names it.
    path: str
    # The name of its collection, such as "posts" or "drafts". Empty outside any.
    collection: str = ""
    # Its path above and below the collection's folder.
    above: str = ""
    below: str = ""


class Permalinks(NamedTuple):
    # Those of `_config.yml`.
    options: Mapping[str, Any]
    # That of the built file.
    extension: str = ".html"

    def of_page(self, path: str, values: Mapping[str, Any]) -> str:
        folder, name = posixpath.split(posixpath.splitext(path)[0])
        usual = "/:path/" if name == "index" else "/:path/:basename" + self._ending()
        usual = usual if self.extension == ".html" else "/:path/:basename:output_ext"
        url = set_text(values, "permalink") or usual
        # A page has no other placeholders, and keeps their names as text.
        for key, value in (("path", folder), ("basename", name), ("output_ext", self.extension)):
            url = url.replace(f":{key}", value)
        return tidied(url)

    def of_document(self, place: Place, values: Mapping[str, Any]) -> tuple[str, ...]:
        """The URLs that a post or a page of a collection may have, the likeliest first."""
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
            "output_ext": self.extension,
        }
        template = set_text(values, "permalink") or self._template(place)
        days = _possible_days(set_text(values, "date") or name)
        urls = [_filled(template, known | day) for day in map(_names_of_day, days)]
        return tuple(dict.fromkeys(urls or [_filled(template, known)]))

    def of_copy(self, place: Place) -> str:
        """The URL of a collection's file that is no page."""
        stem, extension = posixpath.splitext(place.below)
        known = {"collection": place.collection, "path": stem, "title": "", "output_ext": ""}
        url = _filled(self._template(place), known | {"name": posixpath.basename(stem)})
        return url.rstrip("/") + extension

    def _template(self, place: Place) -> str:
        is_post = place.collection in ("posts", "drafts")
        collection = table_at(self.options, "collections", "posts" if is_post else place.collection)
        own = set_text(collection, "permalink")
        return own or (self._style() if is_post else "/:collection/:path" + self._ending())

    def _style(self) -> str:
        style = set_text(self.options, "permalink") or "date"
        return _STYLES.get(style, style)

    def _ending(self) -> str:
        """What the URLs of pages and collections end in, which is what those of posts do."""
        return next((end for end in ("/", ":output_ext") if self._style().endswith(end)), "")


def set_text(values: Mapping[str, Any], key: str) -> str:
    """The text under the key, or "" if it is YAML's null."""
    text = text_at(values, key)
    return "" if text in ("null", "~") else text


def _categories(values: Mapping[str, Any]) -> list[str]:
    several = text_at(values, "categories").split() or texts_at(values, "categories")
    return [*several, *texts_at(values, "category")]


def _slugified(text: str, kept: str = "") -> str:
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
    names = {name: day.strftime(each) for name, each in _DATE_FORMATS.items()}
    return names | {"i_day": str(day.day), "i_month": str(day.month)}


def _filled(template: str, known: Mapping[str, str]) -> str:
    return tidied(_PLACEHOLDER.sub(lambda found: known.get(found[1], GAP), template))


def tidied(url: str) -> str:
    return re.sub("/+", "/", f"/{url}".replace("..", "/").replace("./", ""))
