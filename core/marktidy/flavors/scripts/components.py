"""The ids that a page's components make, read from their source in React, Vue, Astro or Svelte."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from marktidy.flavors.parts import ANY, Id, Included, Part, PossibleIds
from marktidy.flavors.patterns import MEDIA
from marktidy.flavors.routing.routes import Files, is_markdown, joined
from marktidy.patterns import regex

_EXTENSIONS = (".astro", ".vue", ".svelte", ".jsx", ".tsx", ".js", ".ts", ".mjs", ".md", ".mdx")
_ALIASES = ("", "@", "~", "@site", "@theme")
_MAX_FILES = 200
_IMPORT = regex(
    r"""\b(?:import|export)\s(?P<names>[\w\s{},*$]{0,2000}?)\sfrom\s*+['"](?P<path>[^'"\n]++)"""
)
_COMPONENT_TAG = regex(r"(?<![\w.])<([A-Z]\w*+)")
_EXPORTED_FROM = regex(r"""\bexport\s[\w\s{},*$]{0,2000}?\sfrom\s*+['"](\.[^'"\n]++)""")
# An `id` attribute: quoted, bound in Vue, in braces, or Astro's and Svelte's `{id}`.
_ID = regex(
    r"""(?x) (?<=\s) (?: id=(?P<quote>["'])(?P<literal>[^"'{}]*+)(?P=quote)
    | (?:v-bind)?:id="(?P<bound>[^"]*+)"
    | id=(?P<computed>\{(?:[^{}]|\{[^{}]*+\})*+\}|`[^`]*+`|"[^"]*+")
    | (?<=[\w"}]\s)(?P<short>\{id\})(?=[\s/>]) )"""
)
_ASSIGNED_ID = regex(r"\.id = ([^;\n]++)")
# The words at the start of a computed id, as in `tab-${n}` or `"tab-" + n`.
_FIXED_START = regex(r"""\{?\s*+["'`]([\w.:-]++)""")
_OWN_PROPERTY = regex(r"\{?\s*+(?:(?:Astro\.)?props\.)?id\s*+\}?")
_MAKES_ITS_OWN_ID = regex(r"\b(?:const|let|var) id\b|\.map\(|\bv-for=|\{#each")
# A component that shows other Markdown or fetched HTML, or that answers fragments itself.
_SHOWS_ANYTHING = regex(
    r"<(?:Content|MDXContent|Markdown|ReactMarkdown)\b|location\.hash|\{ *hash *\} *= *useLocation"
    r"|\bh\(\s*['\"]h[1-6]"
)
_RAW_HTML = regex(r"dangerouslySetInnerHTML|set:html|v-html|@html|innerHTML")
_GETS_HTML = regex(r"(?i)marked\b|markdown|remark|fetch\(|\?raw|readFile|\.data\b|json")
# The packages whose components draw a whole reference.
_DRAWS_SECTIONS = regex(r"(?i)swagger|redoc|openapi|scalar|schema|markdown|typedoc|changelog")
# The components of the generators and their usual themes, which give no id unless the page does.
_PLAIN_IMPORT = regex(
    r"@theme(?:-original)?/(?:Tabs|TabItem|Admonition|CodeBlock|CodeInline|Details|TOC\w*|DocCard\w*"
    r"|ThemedImage|IdealImage|Mermaid|Heading|Icon/\w+|Playground|MDXComponents/\w+)"
    r"|@docusaurus/.*|@astrojs/.*|astro(?:[:/-].*)?|vitepress(?:/theme.*)?|react|vue"
)
_PLAIN_NAME = regex(
    rf"{MEDIA}|VP\w+|Fragment|ClientOnly|Teleport|Head|Link|Tabs|TabItem|Details|Admonition|Mermaid"
)


class Use(NamedTuple):
    """A component as a page uses it."""

    name: str
    # What the page imports it from, or "" if the site provides it.
    imported_from: str
    # Whether it stands around Markdown. One that we cannot read is then taken to show just that.
    has_content: bool


def imports_in(source: str) -> dict[str, str]:
    """Each imported name, with what it is imported from."""
    return {
        name: found["path"]
        for found in _IMPORT.finditer(source)
        for name in re.findall(r"[\w$]+", found["names"])
    }


def parts_of_component(use: Use, page: str, site: str, files: Files | None) -> list[Part]:
    """What a component adds to the page. `site` is the folder in which its source is looked for."""
    path = files and _file_of(use.name, use.imported_from, page, site, files)
    if files and path:
        return files.once(_parts_in_tree, path, site)
    is_plain = _PLAIN_IMPORT.fullmatch(use.imported_from) or _PLAIN_NAME.fullmatch(use.name)
    if not is_markdown(use.imported_from) and (is_plain or use.has_content):
        return []
    return [PossibleIds(f"the component {use.name} is not in the project, and may make ids")]


def _file_of(name: str, imported_from: str, importer: str, site: str, files: Files) -> str | None:
    if imported_from.startswith("."):
        return _module_at(joined(posixpath.dirname(importer), imported_from), files)
    if not site:
        return None
    if not imported_from:
        found = files.derived(_components_by_name, site).get(name.replace("-", "").lower(), [])
        return found[0] if len(found) == 1 else None
    # A path from the site's folder, or an alias such as `@site/src/A`,
    # `~/A`, `@components/A` or `@theme/A`.
    alias, _, rest = imported_from.partition("/")
    folders = (".", "src", f"src/{alias.lstrip('@~#$')}", ".vitepress", ".vitepress/theme")
    paths = (_module_at(joined(site, f"{folder}/{rest}"), files) for folder in folders)
    is_alias = alias in _ALIASES or alias[1:] in files.names_in(f"{site}/src")
    return next(filter(None, paths), None) if is_alias and rest else None


def _module_at(stem: str, files: Files) -> str | None:
    # TypeScript names a `.ts` file as the `.js` that it becomes.
    starts = (stem.removesuffix(".js"), f"{stem}/index")
    paths = (stem, *(start + extension for start in starts for extension in _EXTENSIONS))
    return next((path for path in paths if files.kind(path) == "file"), None)


def _components_by_name(files: Files, site: str) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for path in files.under(site):
        stem, extension = posixpath.splitext(path)
        if extension in _EXTENSIONS and not is_markdown(path):
            name = posixpath.basename(stem.removesuffix("/index"))
            found.setdefault(name.replace("-", "").lower(), []).append(path)
    return found


def _parts_in_tree(first: str, site: str, files: Files) -> list[Part]:
    """The parts of a component, and of all that it uses in turn."""
    parts: list[Part] = []
    paths = [first]
    for path in paths:
        if is_markdown(path):
            parts.append(Included(path))
            continue
        source, name = files.text(path), posixpath.basename(path)
        if len(paths) > _MAX_FILES:
            return [PossibleIds(f"the component {name} uses too many others to follow")]
        parts += _ids_in(source, name)
        imports = imports_in(source)
        tags = dict.fromkeys(_COMPONENT_TAG.findall(source))
        used = [(tag, imports.get(tag, "")) for tag in tags]
        for tag, imported_from in used + [("", each) for each in _EXPORTED_FROM.findall(source)]:
            # Only in Vue may a component use one that it neither imports nor defines.
            is_elsewhere = imported_from or path.endswith(".vue")
            inner = is_elsewhere and _file_of(tag, imported_from, path, site, files)
            if inner and inner not in paths:
                paths.append(inner)
            elif not inner and _DRAWS_SECTIONS.search(imported_from):
                parts.append(PossibleIds(f"the component {name} uses {imported_from}"))
    return parts


def _ids_in(source: str, name: str) -> Iterator[Part]:
    reason = f"the component {name} makes ids"
    if _SHOWS_ANYTHING.search(source) or (_RAW_HTML.search(source) and _GETS_HTML.search(source)):
        yield PossibleIds(reason)
    computed = _ASSIGNED_ID.findall(source)
    for found in _ID.finditer(source):
        if found["literal"] is not None:
            yield Id(found["literal"])
        else:
            computed.append(found["bound"] or found["computed"] or found["short"] or "")
    for value in computed:
        if start := _FIXED_START.match(value):
            yield PossibleIds(reason, re.escape(start[1]) + ANY)
        elif not _OWN_PROPERTY.fullmatch(value) or _MAKES_ITS_OWN_ID.search(source):
            # Otherwise the id is the one that the page gives it, and so among the page's own.
            yield PossibleIds(reason)
