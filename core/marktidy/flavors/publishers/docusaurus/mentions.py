"""What names a file in a site of Docusaurus."""

import posixpath
import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from marktidy.flavors.configuration import Configuration
from marktidy.flavors.mentions.rules import FileRule, UrlRule
from marktidy.flavors.mentions.scalars import Script
from marktidy.flavors.mentions.table import FrontMatter, Listing, Mentions, at_keys
from marktidy.flavors.publishers.docusaurus.routes import DocusaurusRoutes
from marktidy.flavors.routing.routes import Files, Route, is_markdown, is_within, relative, route_to
from marktidy.patterns import regex

_PLUGIN = "docusaurus-plugin-content-docs"
_IN_FRONT_MATTER = at_keys(picture="image", doc="pagination_next pagination_prev")
_OWN_LINKS = at_keys(r"\A/", entry="href")
_SIDEBAR_PATH = regex(r"""sidebarPath: *+[^,'"]*+(?:, *+)?['"]([^'"]++)""")
_PLUGIN_ID = regex(r"""\bid: *+['"]([\w-]++)""")
_IN_BRACES = regex(r"\{(?:[^{}]|\{[^{}]*+\})*+\}")
_FUNCTION = regex(r"=>|\bfunction\b")
_Found = Iterator[tuple[str, object]]


def mentions_of(configuration: Configuration, routes: DocusaurusRoutes, source: str) -> Mentions:
    """The table for a site, whose sidebars and navbar name pages too.

    A doc's kind has the folder of its docs as its word, unless it stands in that folder.
    """
    docs = [each for each in routes.contents.values() if each.kind == "docs"]
    originals = [each for each in docs if each.translation not in each.root.folder]
    listings = []
    # A translation's flavor leaves them to the original's.
    for content in originals if len(docs) == len(originals) else ():
        folder, name = content.root.folder, content.plugin.removeprefix(_PLUGIN)[1:]
        version = content.translation.partition("/")[2]
        pick = partial(_in_sidebars, folder)
        if version == "current":
            file = _sidebars_file(configuration, source, name)
            listing = Listing(regex(rf"\A{re.escape(file)}\Z"), pick)
        else:
            below = f"{routes.site}/{f'{name}_' * bool(name)}versioned_sidebars"
            listing = Listing(regex(rf"/{re.escape(version)}-sidebars\.json"), pick, below)
        category = Listing(regex(r"/_category_\.(?:json|ya?ml)"), at_keys(doc="link.id"), folder)
        listings += [listing, category]
    if listings:
        listings.append(Listing(regex(r"/docusaurus\.config\.[cm]?[jt]s"), _in_configuration))
    return Mentions(
        front_matter=FrontMatter(regex(r"\b(?:image|pagination_\w+):"), _in_front_matter),
        listings=tuple(listings),
        untranslated=partial(_untranslated, routes),
    ).with_rules(
        module=FileRule(aliases=(("@site/", routes.site),), is_module=True),
        picture=_Picture(),
        doc=_DocRule(routes),
        folder=_DocRule(routes),
        entry=UrlRule(routes),
    )


def _untranslated(routes: DocusaurusRoutes, page: str) -> str:
    root = routes.root_of(page) or routes.roots[0]
    return f"{routes.contents[root.folder].translation}/{relative(page, root.folder)}"


def _sidebars_file(configuration: Configuration, source: str, plugin: str) -> str:
    """The path of the plugin's file of sidebars, or "". It and its imports count as read."""
    named = list(_SIDEBAR_PATH.finditer(source))
    ids = list(_PLUGIN_ID.finditer(source))

    def owner(found: re.Match[str]) -> str:
        """The id in the same object, which no brace that is left open or closed parts from it."""
        for each in ids:
            first, last = sorted((each.start(), found.start()))
            if not re.search("[{}]", _IN_BRACES.sub("", source[first:last])):
                return "" if each[1] == "default" else each[1]
        return ""

    own = (found[1] for found in named if owner(found) == plugin)
    path = next(own, "" if plugin else "sidebars")
    names = (path + end for end in ("", ".js", ".ts", ".json", ".mjs", ".cjs") if path)
    return next((configuration.path(name) for name in names if configuration.script(name)), "")


def _in_front_matter(values: object) -> _Found:
    for kind, value in _IN_FRONT_MATTER(values):
        if kind == "doc" and value not in ("null", "~"):
            yield kind, value
        elif kind == "picture" and str(value).startswith(("./", "/")):
            yield "picture" if str(value).startswith(".") else "entry", value


def _in_configuration(script: Script) -> _Found:
    """The navbar's and the footer's links, and the targets of redirects."""
    for each in script.objects:
        if isinstance(url := each.get("to"), str) and not url.startswith((".", "#")):
            yield "entry", url
        if "docId" in each and "docsPluginId" not in each:
            yield "doc", each["docId"]


def _in_sidebars(folder: str, values: object) -> _Found:
    """The mentions in the sidebars of the docs in that folder."""
    if not isinstance(values, Script):
        yield from _in_item(folder, values)
        return
    # The sidebars may be put together from constants and calls.
    if "type" not in values.outermost:
        yield from _in_item(folder, values.outermost)
    for each in values.objects:
        if isinstance(each.get("type"), str):
            yield from _in_item(folder, each)


def _in_item(folder: str, item: object) -> _Found:
    doc = f"doc:{folder}"
    if isinstance(item, list):
        for each in item:
            yield from [(doc, each)] if isinstance(each, str) else _in_item(folder, each)
    elif isinstance(item, dict) and not {"type", "label", "id"} & item.keys():
        # A table of sidebars, or the short form of categories.
        for each in item.values():
            yield from _in_item(folder, each)
    elif isinstance(item, dict):
        if item.get("type", "doc") in ("doc", "ref"):
            yield doc, item.get("id")
        yield f"folder:{folder}", item.get("dirName")
        yield from _OWN_LINKS(item)
        for key in ("items", "link"):
            yield from _in_item(folder, item.get(key))


class _Picture(FileRule):
    """A picture in front matter, which is imported only if its path starts with `./`."""

    __slots__ = ()

    def spellings(self, page: str, target: str, kind: str, files: Files) -> dict[str, str]:
        return {"dotted": "./" + relative(target, posixpath.dirname(page))}


class _DocRule(NamedTuple):
    """A page by its id."""

    site: DocusaurusRoutes

    def resolve(self, page: str, path: str, kind: str, files: Files) -> Route:
        folder = self._folder(page, kind)
        if kind.startswith("folder"):
            return FileRule((folder,), doubt=self.site.extended_by).resolve(page, path, kind, files)
        known = files.derived(_pages_by_id, self.site, folder)
        near = posixpath.join(self._near(page, folder), path)
        if found := known.get(near) or known.get(path):
            return route_to(found, files)
        doubt = self.site.extended_by or self.site.unmodelled
        if not known or files.lacks_pages(folder) or self._is_in_any_version(page, kind):
            doubt = doubt or "the page may be among those that are not here"
        is_ending = any(name.endswith(f"/{path}") for name in known)
        if is_ending and _FUNCTION.search(files.text(page)):
            doubt = doubt or "a script may put a folder before that id"
        missing = f"{folder}/{path}.md"
        if doubt or files.kind(missing) == "unknown":
            return Route("unknown", reason=doubt)
        if files.kind(missing) == "file":
            return Route("missing", missing, reason="knows that page by another id")
        return Route("missing", missing)

    def spellings(self, page: str, target: str, kind: str, files: Files) -> dict[str, str]:
        folder = self._folder(page, kind)
        if not is_within(target, folder):
            return {}
        if kind.startswith("folder"):
            return FileRule((folder,)).spellings(page, target, kind, files)
        if not (name := self.site.id_of(target, files)):
            return {}
        near = self._near(page, folder)
        return {"id": name} | ({"id near": name.removeprefix(f"{near}/")} if near else {})

    def _folder(self, page: str, kind: str) -> str:
        """The folder of the untranslated docs that the id is among."""
        if word := kind.partition(":")[2]:
            return word
        root, contents = self.site.root_of(page), self.site.contents
        translation = contents[root.folder].translation if root else f"{_PLUGIN}/current"
        same = [folder for folder, each in contents.items() if each.translation == translation]
        return same[-1] if same else self.site.folder

    def _near(self, page: str, folder: str) -> str:
        """The ids of the folders around a category's file, which its link may leave out."""
        is_category = posixpath.basename(page).startswith("_category_.")
        return posixpath.dirname(page)[len(folder) + 1 :] if is_category else ""

    def _is_in_any_version(self, page: str, kind: str) -> bool:
        """Whether it is a mention in the navbar, which looks for its page in each version."""
        versions = any("/version-" in each.translation for each in self.site.contents.values())
        return versions and kind == "doc" and not self.site.root_of(page)


def _pages_by_id(files: Files, site: DocusaurusRoutes, folder: str) -> dict[str, str]:
    return {site.id_of(page, files): page for page in files.under(folder) if is_markdown(page)}
