"""What names a file in a site of Hugo."""

import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from marktidy.flavors.configuration import table_at
from marktidy.flavors.mentions.rules import NO_SITE, FileRule, UrlRule
from marktidy.flavors.mentions.table import Form, FrontMatter, Listing, Mentions, at_keys
from marktidy.flavors.publishers.hugo.references import page_named
from marktidy.flavors.publishers.hugo.routes import HugoRoutes
from marktidy.flavors.routing.routes import Files, Route, joined, unknown
from marktidy.patterns import regex

_VALUE = r"""(?P<quote>["`])?(?P<path>(?(quote)[^"`\n]++|[^\s"`=>%]++))["`]?"""
_OTHER = r"""[\w-]++=(?:"(?:[^"\\]|\\.)*+"|`[^`]*+`|[^\s"`>%]++)\s*+"""
_REF = r"\{\{[<%]\s*+(?:rel)?ref\s++"
_END = r"\s*+/?[>%]\}\}(?P<fragment>#[\w%-]++)?"
_LANGUAGE = rf"""(?=(?:{_OTHER})*?lang=["`]?(?P<word>[\w-]++))"""
_NAMED = rf"(?:{_OTHER})*?path={_VALUE}\s*+(?:{_OTHER})*+{_END}"
_FIGURE = rf"\{{\{{[<%]\s*+figure\s++(?:{_OTHER})*?"

_WITHOUT_SITE = FileRule(doubt=NO_SITE)

MENTIONS = Mentions(
    forms=(
        Form("ref", regex(rf"{_REF}{_VALUE}{_END}"), "address", "shortcode"),
        Form("translation", regex(_REF + _LANGUAGE + _NAMED), "address", "shortcode"),
        Form("ref", regex(_REF + _NAMED), "address", "shortcode"),
        Form("figure", regex(rf"{_FIGURE}src={_VALUE}"), "code", "shortcode"),
    ),
).with_rules(translation=_WITHOUT_SITE, figure=_WITHOUT_SITE)
_PICTURES = at_keys(figure="images image featured_image cover.image params.images")


def mentions_of(routes: HugoRoutes) -> Mentions:
    """The table for a site, whose menus name pages too."""
    site = re.escape(routes.content.folder)
    own = rf"\A{site}/(?:config/.*|(?:hugo|config))\.(?:toml|ya?ml|json)"
    menus = rf"\A{site}/config/.*/menus?(?:\.[\w-]+)?\.\w+"
    in_menus = partial(_in_options, is_in_menu=True)
    listings = [
        Listing(regex(rf"(?={menus}).*\.{re.escape(code)}\.\w+"), partial(in_menus, language=code))
        for code in routes.content.languages
    ]
    listings += [
        Listing(regex(rf"\A{site}/config/.*/languages\.\w+\Z"), _in_languages),
        Listing(regex(menus), in_menus),
        Listing(regex(own), _in_options),
    ]
    return MENTIONS._replace(
        front_matter=FrontMatter(regex(r"image"), _in_front_matter),
        listings=tuple(listings),
        untranslated=lambda page: routes.content.place_of(page).stem,
    ).with_rules(
        translation=_PageRule(routes),
        menu=_PageRule(routes),
        entry=UrlRule(routes, "href", routes.base or "/", "the theme decides what that URL means"),
        figure=_Figure(routes),
    )


def _in_front_matter(values: object) -> Iterator[tuple[str, object]]:
    return (("figure:theme", each) for _, each in _PICTURES(values) if "." in str(each))


def _in_languages(values: object) -> Iterator[tuple[str, object]]:
    return _in_options({"languages": values})


def _in_options(
    values: object, language: str = "", is_in_menu: bool = False
) -> Iterator[tuple[str, object]]:
    """The pages and the URLs that the entries of menus name."""
    if isinstance(values, list):
        for item in values:
            yield from _in_options(item, language, is_in_menu)
    for key, value in table_at(values).items():
        name = key.lower()
        if is_in_menu and name == "pageref":
            yield f"menu:{language}", value
        elif is_in_menu and name == "url":
            yield "entry", value
        elif name == "languages" and isinstance(value, dict):
            for code, options in value.items():
                yield from _in_options(options, code.lower())
        elif name != "params":
            yield from _in_options(value, language, is_in_menu or name in ("menu", "menus"))


class _PageRule(NamedTuple):
    """A page by its path in the content, in the language that is the kind's word."""

    site: HugoRoutes

    def resolve(self, page: str, path: str, kind: str, files: Files) -> Route:
        name, _, language = kind.partition(":")
        page = self._from(page, kind)
        route = page_named(
            self.site.content, page, path, files, by_name=True, language=language.lower()
        )
        if name == "menu" and route.kind == "missing":
            # A list of tags, for one, is a page without a file.
            url = (self.site.base or "/") + path.strip("/").lower() + "/"
            if self.site.resolve(page, url, "href", files).kind != "missing":
                return unknown("Hugo may make that page without a file")
        return self.site.judged(page, path, route, files)

    def spellings(self, page: str, target: str, kind: str, files: Files) -> dict[str, str]:
        return self.site.spellings(self._from(page, kind), target, "ref", files)

    def _from(self, page: str, kind: str) -> str:
        return f"{self.site.folder}/_index.md" if kind.startswith("menu") else page


class _Figure(NamedTuple):
    """A picture as Hugo's `figure` finds it. A theme may also count from the site's root."""

    site: HugoRoutes

    def resolve(self, page: str, path: str, kind: str, files: Files) -> Route:
        route = self.site.resolve(page, path, "figure", files)
        if route.kind == "missing" and (kind != "figure" or self._is_replaced(files)):
            from_root = self.site.resolve(page, joined(self.site.base or "/", path), "src", files)
            doubt = unknown("the theme decides where that picture is")
            return from_root if from_root.kind == "file" else doubt
        return route

    def spellings(self, page: str, target: str, kind: str, files: Files) -> dict[str, str]:
        forms = self.site.spellings(page, target, "figure", files)
        url = forms.get("url rooted")
        return forms | ({"from root": url.removeprefix(self.site.base or "/")} if url else {})

    def _is_replaced(self, files: Files) -> bool:
        """Whether the site or its theme has a `figure` of its own."""
        templates = self.site.hooks.templates
        may_be_themes = templates.lacks_others or templates.absent_themes
        return bool(may_be_themes or templates.find_shortcode(files, "figure"))
