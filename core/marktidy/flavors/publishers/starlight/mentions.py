"""What names a file in a site of Starlight."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from marktidy.flavors.configuration import Configuration, table_at, texts_at
from marktidy.flavors.mentions.rules import FileRule, UrlRule, without_language
from marktidy.flavors.mentions.scalars import Script
from marktidy.flavors.mentions.table import FrontMatter, Listing, Mentions, at_keys, values_at
from marktidy.flavors.publishers.starlight.routes import StarlightRoutes
from marktidy.flavors.routing.routes import Files, Route, unknown
from marktidy.flavors.scripts.literals import Literals
from marktidy.patterns import regex

_IN_FRONT_MATTER = at_keys(
    href="hero.actions.link prev.link next.link",
    picture="hero.image.file hero.image.dark hero.image.light",
)

MENTIONS = Mentions(
    front_matter=FrontMatter(regex(r"\b(?:link|image)\b"), _IN_FRONT_MATTER),
).with_rules(picture=FileRule(doubt="it may start with an alias of the bundler's"))


def mentions_of(configuration: Configuration, routes: StarlightRoutes) -> Mentions:
    # A sidebar leaves out the folder of the default language.
    language = routes.default_language
    aliases = tuple(_aliases(configuration))
    base = routes.base or "/"
    in_language = UrlRule(routes, "href", base + f"{language}/" * bool(language))
    return MENTIONS._replace(
        listings=(
            Listing(regex(r"/(?:astro\.config|[^/]*[sS]idebar[^/]*)\.[cm]?[jt]s"), _entries),
        ),
        untranslated=partial(without_language, routes.folder, routes.languages),
    ).with_rules(
        module=FileRule(aliases=(*aliases, ("/src/", configuration.path("src"))), is_module=True),
        picture=_Picture(FileRule(aliases=aliases)),
        entry=in_language,
        slug=_Slug(in_language),
        redirect=UrlRule(routes, "href", doubt="Astro may answer that URL without a page"),
        folder=FileRule(
            (f"{routes.folder}/{language}".rstrip("/"),), doubt="a plugin may fill that folder"
        ),
    )


def _aliases(configuration: Configuration) -> Iterator[tuple[str, str]]:
    options = table_at(Literals(configuration.text("tsconfig.json")).outermost, "compilerOptions")
    base = "".join(texts_at(options, "baseUrl")) or "."
    for alias in table_at(options, "paths"):
        for folder in texts_at(options, "paths", alias)[:1]:
            if alias.endswith("/*") and folder.endswith("/*"):
                yield alias[:-1], configuration.path(f"{base}/{folder[:-2]}")


def _entries(script: Script) -> Iterator[tuple[str, object]]:
    for each in script.objects:
        for item in (item for key in ("sidebar", "items") for item in values_at(each, key)):
            if isinstance(item, str):
                yield "slug", item
            elif isinstance(item, dict):
                yield from (("slug", item.get("slug")), ("entry", item.get("link")))
        if "label" in each:
            yield from (("slug", each.get("slug")), ("entry", each.get("link")))
        yield from (("folder", name) for name in values_at(each, "autogenerate.directory"))
        targets = (*values_at(each, "redirects.*"), *values_at(each, "redirects.*.destination"))
        yield from (("redirect", url) for url in targets if "[" not in str(url))


class _Slug(NamedTuple):
    """A page's URL without a slash at either end."""

    url: UrlRule

    def resolve(self, page: str, path: str, kind: str, files: Files) -> Route:
        route = self.url.resolve(page, f"/{path}/".removesuffix("index/"), kind, files)
        return route if route.kind == "file" else self.url.resolve(page, path, kind, files)

    def spellings(self, page: str, target: str, kind: str, files: Files) -> dict[str, str]:
        url = self.url.spellings(page, target, kind, files).get("url rooted bare")
        return {"slug": url.strip("/") or "index"} if url else {}


class _Picture(NamedTuple):
    """A picture that Astro imports. Its configuration may have more aliases than are known."""

    rule: FileRule

    def resolve(self, page: str, path: str, kind: str, files: Files) -> Route:
        route = self.rule.resolve(page, path, kind, files)
        is_doubtful = route.kind == "missing" and not path.startswith(".")
        return unknown("it may start with an alias") if is_doubtful else route

    def spellings(self, page: str, target: str, kind: str, files: Files) -> dict[str, str]:
        return self.rule.spellings(page, target, kind, files)
