"""The ids that a Jekyll page has from its includes, its layouts, its loops and its plugins."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from marktidy.flavors.configuration import text_at
from marktidy.flavors.parts import ANY, Id, Included, Part, PossibleIds, Source, made_of, quoted
from marktidy.flavors.patterns import MEDIA, TEMPLATE_CODE, TEMPLATE_TAG, with_gaps
from marktidy.flavors.publishers.jekyll.permalinks import GAP
from marktidy.flavors.publishers.jekyll.source import SourceFolder
from marktidy.flavors.routing.routes import Files, is_markdown, joined
from marktidy.patterns import regex

_PLAIN_TAGS = (
    r"(?:end\w*|link|post_url|raw|highlight|comment|if|elsif|else|unless|case|when|assign|capture"
    r"|for|tablerow|break|continue|cycle|increment|decrement|seo|feed_meta|gist|avatar|octicon)\b"
)
# A tag that may write anything, another page's content, a heading, an id or a definition that
# Liquid completes, and a heading in HTML, to which a theme's script may give an id.
INSTRUCTIONS = (
    rf"(?=\{{%-?\s*+(?!{_PLAIN_TAGS})\w){TEMPLATE_TAG}|\{{\{{[^{{}}]*\.(?:content|output)\b"
    r"""|(?m:^[ \t>]*+#++ .*\{[{%].*)|(?:\b(?:id|name)=["']|\{:? *#)[\w.:-]*+\{[{%].*"""
    r"|(?m:^ *+\[[^\]\n]*?\{\{.*\]:)|<h[1-6][^<>]*+>.*"
)
_INCLUDE = regex(
    r"\{%-?\s*+include(?P<relative>_relative)?(?:_cached)?\s++(?P<path>[^\s%]++)(?P<given>[^%]*+)"
)
_TAG_NAME = regex(r"\{%-?\s*+(\w++)")
_GIVEN_VALUE = regex(r"""(\w++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|(\S++))""")
_ID = regex(r"""(?:\bid|<a\s[^<>]*?\bname)=\\?(["'])(?P<id>.*?)\\?\1|\{: *#(?P<listed>[^\s}]++)""")
_MARKDOWN_HEADING = regex(r"(?m)^[ \t>]*+#{1,6} ++(.*)")
_VARIABLE = regex(r"\{\{-?\s*+(?P<owner>include|page)\.(?P<key>\w++)\s*+(?:\|[^{}]*+)?-?\}\}")
_OTHER_CONTENT = regex(
    r"\{\{-?\s*+(?!include\.|page\.)\w++\.(?:content|output)\b"
    r"(?![^{}]*\| *(?:strip_html|number_of_words|size))"
)
_NOT_RUN = regex(r"(?s)\{%-?\s*(comment|raw)\b.*?(?:\{%-?\s*end\1|\Z)|<script\b.*?(?:</script>|\Z)")
# A layout's menus number their items, but nobody links to those.
_MENU = regex(r"(?i).*(?:nav|menu|head|foot|sidebar|search|toc|anchor|share|social|comment).*")
# What the common themes have under these names adds no section to a page.
_PLAIN_LAYOUT = regex(
    r"|none|null|default|base|page|post|single|splash|home|docs?|article|minimal|about"
)
_PLAIN_INCLUDE = regex(rf"(?:.*/)?(?:{MEDIA}|toc|gallery|feature_row|base_path|embed/.*)(?:\.\w+)?")
_THEME_IDS = (
    r"(?:main|page|site|skip-to)(?:[-_]\w+)?|content|toc|header|footer|nav|sidebar|search|comments"
    r"|disqus_thread|back-to-top"
)
_MAX_TEMPLATES = 200
# The mark after a value that one of Liquid's filters may change.
_FILTERED = "\1"


class Templates(NamedTuple):
    source: SourceFolder
    # The texts of the site's own plugins.
    plugins: tuple[str, ...]

    def brought_in(self, asking: Source) -> Iterator[Part]:
        files = asking.files
        if files is None:
            for text, _ in asking.instructions:
                yield PossibleIds(f"Liquid fills in {quoted(text)}")
            return
        values = self.source.values_of(asking.page, files)
        layouts, absent = self._layouts(values, files)
        has_script = absent is not None or any("anchor" in files.text(each) for each in layouts)
        reader = _Reader(self, asking.page, values, files, set())
        for text, _ in asking.instructions:
            if not text.startswith("<h"):
                yield from reader.parts_in(text, "the page", {}, is_in_markdown=True)
                continue
            yield from _ids_in(text, "the page", {}, values)
            if has_script:
                words = made_of(re.sub("<[^<>]*>", "", text))
                yield PossibleIds("the theme's script may give a heading in HTML an id", words)
        if asking.file != asking.page:
            return
        for layout in layouts:
            yield from reader.parts_in(files.text(layout), posixpath.basename(layout), {})
        if absent is not None:
            pattern = _THEME_IDS if _PLAIN_LAYOUT.fullmatch(absent) else ANY
            yield PossibleIds("the theme's layout is not in the project", pattern)
        for plugin in self.plugins:
            if re.search(r"Hooks\.register|Converter\b|Kramdown", plugin):
                yield from _ids_in_plugin(plugin)

    def _layouts(self, values: Mapping[str, object], files: Files) -> tuple[list[str], str | None]:
        """The page's layouts in the project, and the name of the one that a theme must have."""
        layouts_dir = text_at(self.source.values, "layouts_dir") or "_layouts"
        folder = joined(self.source.folder, layouts_dir)
        by_name = {
            posixpath.splitext(name)[0]: f"{folder}/{name}" for name in files.names_in(folder)
        }
        # GitHub Pages gives a layout to a page that names none.
        usual = next((name for name in ("page", "post") if name in by_name), "default")
        name = text_at(values, "layout", default=usual)
        found: list[str] = []
        while name and (path := by_name.get(name, f"{folder}/{name}.html")) not in found:
            if files.kind(path) != "file":
                return found, name
            found.append(path)
            name = text_at(files.front_matter(path), "layout")
        return found, None


class _Reader(NamedTuple):
    """Follows the Liquid of one page through the templates that it includes."""

    templates: Templates
    page: str
    values: Mapping[str, object]
    files: Files
    # The include tags that were followed.
    followed: set[str]

    def parts_in(
        self, text: str, name: str, given: Mapping[str, str], *, is_in_markdown: bool = False
    ) -> Iterator[Part]:
        """What a text adds. `given` has the literal values in the tag that included it."""
        text = _NOT_RUN.sub("", text)
        is_menu = not is_in_markdown and _MENU.fullmatch(name)
        for part in _ids_in(text, name, given, self.values):
            if isinstance(part, Id) or not is_menu:
                yield part
        if not is_menu and _OTHER_CONTENT.search(text):
            yield PossibleIds(f"{name} shows the content of other pages")
        for heading in _MARKDOWN_HEADING.findall(text) if is_in_markdown else ():
            yield PossibleIds(f"Liquid completes a heading of {name}", _heading_pattern(heading))
        for tag in re.findall(TEMPLATE_TAG, text):
            if include := _INCLUDE.match(tag):
                yield from self._included(include, is_in_markdown, bool(is_menu))
            elif (found := _TAG_NAME.match(tag)) and is_in_markdown:
                yield from self._of_plugin(found[1], tag[found.end() :])

    def _included(self, tag: re.Match[str], is_in_markdown: bool, is_menu: bool) -> Iterator[Part]:
        if tag[0] in self.followed:
            return
        self.followed.add(tag[0])
        folder = self.templates.source.includes_folder(self.page if tag["relative"] else None)
        path = joined(folder, tag["path"])
        if self.files.kind(path) != "file" or len(self.followed) > _MAX_TEMPLATES:
            if is_in_markdown and not _PLAIN_INCLUDE.fullmatch(tag["path"]):
                yield PossibleIds(f"the file of {quoted(tag[0] + '%}')} is not in the project")
        elif is_markdown(path):
            yield Included(path)
        else:
            values = _GIVEN_VALUE.findall(tag["given"])
            given = {
                key: "{{}}" if variable else one + other for key, one, other, variable in values
            }
            name = "a menu" if is_menu else posixpath.basename(path)
            text = self.files.text(path)
            yield from self.parts_in(text, name, given, is_in_markdown=is_in_markdown)

    def _of_plugin(self, tag: str, parameters: str) -> Iterator[Part]:
        if re.fullmatch(f"{_PLAIN_TAGS}|{MEDIA}", tag):
            return
        if re.search(rf"\{{%-?\s*end{tag}\b", self.files.text(self.page)):
            # A pair of tags shows what it stands around, as tabs do.
            reason = f"the tag {tag} may make an id of its parameters"
            for word in (tag, *re.findall(r"[^\W_][\w-]*", parameters)):
                yield PossibleIds(reason, made_of(word) + "(?:[-_].*)?")
            return
        code = _code_of_tag(tag, self.templates.plugins)
        # A tag that reads a file may show any of it.
        if code and not re.search(r"\.read\b|\.readlines\b|open\(|ERB|IncludeTag", code):
            yield from _ids_in_plugin(code)
        else:
            yield PossibleIds(f"a plugin fills in the tag {tag}")


def _code_of_tag(tag: str, plugins: tuple[str, ...]) -> str:
    """The class of one of the site's own tags, or else its whole file. Empty for another's tag."""
    registers = re.compile(rf"""register_tag[( ]+['":]{tag}\b['"]?, *(?:\w+::)*(\w*)""")
    for plugin in plugins:
        if name := registers.search(plugin):
            found = re.search(rf"(?ms)^([ \t]*)class {name[1]} *< *Liquid::.*?^\1end\b", plugin)
            return found[0] if found else plugin
    return ""


def _ids_in(
    text: str, name: str, given: Mapping[str, str], values: Mapping[str, object]
) -> Iterator[Part]:
    def filled(found: re.Match[str]) -> str:
        """The value of a variable that the page sets, marked if a filter may change it."""
        if not (variable := _VARIABLE.fullmatch(found[0])):
            return GAP
        known = (given if variable["owner"] == "include" else values).get(variable["key"], "")
        if not isinstance(known, str) or "{{" in known:
            return GAP
        return known.replace('"', "") + _FILTERED * ("|" in found[0])

    for found in _ID.finditer(TEMPLATE_CODE.sub(filled, text)):
        written = found["id"] or found["listed"] or ""
        if GAP in written:
            pieces = re.split(f"[{GAP}{_FILTERED}]", written)
            yield PossibleIds(f"{name} computes ids", with_gaps(pieces))
        elif _FILTERED in written:
            yield PossibleIds(f"{name} computes an id", made_of(written))
        elif written:
            yield Id(written)


def _ids_in_plugin(source: str) -> Iterator[Part]:
    """The ids of one of the site's own plugins: any if its source speaks of one, else none."""
    if re.search(r"""\bid ?=|['":]id\b|\{: ?#|\.convert\b.*\.content""", source):
        yield PossibleIds("one of the site's plugins makes ids")


def _heading_pattern(heading: str) -> str:
    if "{#" in heading:
        return ANY
    words = re.sub(rf"[^\w{GAP}]+|_", " ", TEMPLATE_CODE.sub(GAP, heading)).lower()
    pattern = with_gaps(words.split(GAP)).replace(r"\ ", r"[\W_]*")
    return rf"[\W_]*{pattern}[\W_]*\d*"
