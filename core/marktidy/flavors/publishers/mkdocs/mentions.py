"""What names a file in a site of MkDocs, with its usual extensions and plugins."""

import posixpath
import re
from collections.abc import Iterable
from typing import NamedTuple

from marktidy.flavors.configuration import Configuration, at, text_at, texts_at
from marktidy.flavors.mentions.rules import BESIDE, FileRule
from marktidy.flavors.mentions.table import Form, Listing, Mentions, at_keys
from marktidy.flavors.publishers.mkdocs.options import Options, inherited_values
from marktidy.flavors.publishers.mkdocs.routes import MkDocsRoutes
from marktidy.flavors.routing.routes import Files, Route, Routes, is_markdown, relative, unknown
from marktidy.patterns import regex

# A section's name or the numbers of lines may follow a snippet's path. A `;` turns it off.
_NAME = r"(?!;|\w+://)(?P<path>[^\s:](?:[^\n:]*[^\s:])?)"
_MARK = r"^[ \t>]*+-+8<-+"
_SNIPPETS = (
    Form(
        "snippet",
        regex(rf"""(?m){_MARK}[ \t]++(?P<quote>["']){_NAME}(?::.*)? *(?P=quote) *$"""),
        "anywhere",
    ),
    Form(
        "snippet",
        regex(rf"(?m){_MARK}[ \t]*+\n(?P<path>(?:.*+\n)*?){_MARK}[ \t]*+$"),
        "anywhere",
        "line",
        each=regex(rf"(?m)^[ \t>]*+{_NAME}"),
    ),
)
_QUOTED = r"""(?P<quote>["'])(?!\w+://)(?P<path>(?:(?!(?P=quote))[^\n{])++)(?P=quote)"""
_INCLUDE = Form("include", regex(rf"\{{%\s*+include(?:-markdown)?\s++{_QUOTED}"), "anywhere")
_TEMPLATE = Form("template", regex(rf"\{{%[-+]?\s*+include\s++{_QUOTED}"))
# The extensions markdown-include and mdx_include.
_INSERT = Form(
    "insert", regex(r"\{!(?<!\\..)[<>+-]?+ *+(?P<path>[^\s!|]++)[^\n!]*+!\}"), "anywhere"
)

_CONFIGURATION = regex(r"(?:mkdocs[\w.-]*|properdocs|zensical)\.ya?ml|zensical\.toml")
_PAGES_FILE = regex(r"/\.pages(?:\.ya?ml)?|/\.nav\.ya?ml")
# What is no path among the entries: the rest of the pages, a pattern, another site's, a URL.
_NO_ENTRY = r"\.\.\.|.*\*|!|/|\Z|\S*:(?! )"
_ENTRY = rf"\A(?!{_NO_ENTRY})"
_IN_PAGES_FILE = at_keys(_ENTRY, listed="nav.** arrange")
_IN_CONFIGURATION = at_keys(
    _ENTRY,
    nav="nav.** plugins.redirects.redirect_maps.* plugins.i18n.languages.nav.**"
    " theme.logo theme.favicon extra_css extra_javascript extra_javascript.path",
)

MENTIONS = Mentions(allows_spaces=True)


def mentions_of(configuration: Configuration, options: Options, routes: MkDocsRoutes) -> Mentions:
    extensions, plugins = options.extensions, options.plugins
    forms: list[Form] = []
    table = MENTIONS.with_rules(nav=_Entry(routes, routes.folder), listed=_Entry(routes, BESIDE))
    doubt = "a script may write that file" if options.is_staged or options.scripts else ""

    def starts(extension: str) -> FileRule:
        written = at(extensions, extension, "base_path")
        names = texts_at(extensions, extension, "base_path")
        # `!relative` alone is the page's folder, and else names the folder of one of two options.
        known = {"": BESIDE, "$config_dir": configuration.folder, "$docs_dir": routes.folder}
        folders = [known.get(name) or configuration.path(name) for name in names]
        # A file among them stands for itself.
        folders = [
            posixpath.dirname(each) if _is_file(configuration, each) else each for each in folders
        ]
        is_computed = written is not None and not all(names or [""])
        return FileRule(
            tuple(folders) or (configuration.folder,),
            doubt="base_path is computed" if is_computed else doubt,
        )

    if "snippets" in extensions:
        forms += _SNIPPETS
        table = table.with_rules(snippet=starts("snippets"))
    if inserting := next((name for name in ("include", "mdx_include") if name in extensions), ""):
        forms.append(_INSERT)
        table = table.with_rules(insert=starts(inserting))
    if "include-markdown" in plugins and not at(plugins, "include-markdown", "opening_tag"):
        forms.append(_INCLUDE)
        table = table.with_rules(include=FileRule((routes.folder,), (BESIDE,), doubt=doubt))
    elif "macros" in plugins:
        folder = text_at(plugins, "macros", "include_dir", default=options.docs_dir)
        forms.append(_TEMPLATE)
        rule = FileRule((configuration.path(folder),), doubt="Jinja may not come to that tag")
        table = table.with_rules(template=rule)
    own = "|".join(re.escape(configuration.path(name)) for name in _own_files(configuration))
    listings = [Listing(regex(rf"\A(?:{own})\Z"), _in_configuration)]
    if any(name.startswith("awesome-") for name in plugins):
        listings.append(Listing(_PAGES_FILE, _IN_PAGES_FILE, routes.folder))
    return table._replace(
        forms=tuple(forms),
        listings=tuple(listings),
        untranslated=lambda page: routes.languages.split(relative(page, routes.folder))[1],
    )


def _own_files(configuration: Configuration) -> set[str]:
    """The files whose entries are this site's alone: its own, its variants and their parents."""
    names = {configuration.mark, *filter(_CONFIGURATION.fullmatch, configuration.names_in("."))}
    folders = {
        name: text_at(inherited_values(configuration, name), "docs_dir", default="docs")
        for name in names
    }
    own = {name for name in names if folders[name] == folders[configuration.mark]}
    parents = {text_at(configuration.values(name), "INHERIT") for name in own}
    # A file in another folder, or beside those of several sites, may be another site's too.
    beside = {name for name in parents if name and "/" not in name.removeprefix("./")}
    return own | beside if own == names else own


def _is_file(configuration: Configuration, path: str) -> bool:
    return path != BESIDE and bool(configuration.text(relative(path, configuration.folder)))


def _in_configuration(values: object) -> Iterable[tuple[str, object]]:
    return _IN_CONFIGURATION(at(values, "project") or values)


class _Entry(NamedTuple):
    """A file's path in the navigation. MkDocs takes what is no file for a URL."""

    site: Routes
    start: str

    def resolve(self, page: str, path: str, kind: str, files: Files) -> Route:
        route = self.site.resolve(self._from(page), path, "link", files)
        plain = FileRule((self.start,)).resolve(page, path, kind, files)
        if route.kind != "file" and plain.kind == "folder":
            return plain
        if route.kind == "file" and route.reason:
            # A page that is left out is just not listed.
            return route._replace(reason="")
        if route.kind == "missing" and not is_markdown(path):
            return unknown("a theme or a plugin may make that")
        return route

    def spellings(self, page: str, target: str, kind: str, files: Files) -> dict[str, str]:
        forms = self.site.spellings(self._from(page), target, "link", files)
        if files.kind(target) == "folder":
            forms |= {f"{name} slash": f"{path}/" for name, path in forms.items()}
        return {name: path for name, path in forms.items() if not path.startswith(("/", "../"))}

    def _from(self, page: str) -> str:
        return page if self.start == BESIDE else f"{self.start}/index.md"
