"""The ids that shortcodes add to a page, as far as their templates tell."""

import posixpath
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from marktidy.flavors.parts import Id, Included, Part, PossibleIds, Source, made_of
from marktidy.flavors.patterns import MEDIA
from marktidy.flavors.publishers.hugo.content import CONTENT_FILE, Content
from marktidy.flavors.publishers.hugo.references import page_named
from marktidy.flavors.publishers.hugo.templates import Template, Templates, WrittenIds, written_ids
from marktidy.flavors.routing.routes import Files, files_by_name, joined
from marktidy.patterns import regex

SHORTCODE = r"""\{\{[<%](?:"(?:[^"\\\n]|\\.)*+"|`[^`]*+`|(?![>%]\}\}|\{\{)(?s:.))*+[>%]\}\}"""
# The shortcodes whose content is no Markdown.
RAW_NAMES = r"highlight|code[\w-]*|mermaid|goat|math|katex|plantuml|chart|(?:raw)?html|comment"
# A heading with a shortcode, or a shortcode with the character before it if it is within a line.
INSTRUCTIONS = rf"(?m:^[ \t>]*+#++ .*?\{{\{{[<%].*+)|(?:[^\s>#{{][ \t]*+)?{SHORTCODE}"

_SHORTCODE = regex(SHORTCODE)
_TAG = regex(r"\{\{(?P<mark>[<%])\s*+(?P<closes>/?)\s*+(?P<name>[\w./-]*+)(?P<rest>.*).\}\}", re.S)
_PARAMETER = regex(r'(?:[\w-]++=)?(?:"((?:[^"\\]|\\.)*+)"|`([^`]*+)`|([^\s"`]++))')
# Hugo's own, and those that are plain by their names.
_PLAIN = regex(rf"{MEDIA}|{RAW_NAMES}|details|gist|instagram|param|qr|(?:rel)?ref|tweet|twitter|x")
# What gives a template other words than those of its parameters.
_DATA = regex(
    r"(?:[sS]ite|hugo)\.Data|Pages\b|GetPage|(?:[sS]ite|Page)\.Params?\b|[rR]ead(?:File|Dir)"
    r"|[rR]esources\.|get(?:JSON|CSV)|[uU]nmarshal|\b(?:i18n|T) |Page\.(?:Link)?Title"
)
_SHOWS_FILE = regex(r"\.(?:Raw)?Content\b|RenderShortcodes|[rR]eadFile|\.Render ")
_SHOWS_PAGE = regex(r"GetPage|Pages\b|RenderShortcodes|\.md\b")
_RENDERS_MARKDOWN = regex(r"markdownify|RenderString")
_DESCRIPTION = regex(r"(?m)^: ")
_FORMAT = regex(r'printf "([\w./-]*+)%[svd]([\w./%-]*+)"')
_FIXED_FILE = regex(r'\b(?:[rR]eadFile|GetPage) "([^"]++)"')
_DEFAULT = regex(r'\bdefault "([\w-]+)"')
_FIRST_WORD = regex(r"[ \t>#]*+([A-Za-z\d]++) ")
_LAST_WORD = regex(r" ([A-Za-z\d]++)[.?!:]?\s*+\Z")
_INCLUDING = regex(r"(?i)include|read-?file")
_LONGEST_ID = 100


class _Call(NamedTuple):
    name: str
    values: tuple[str, ...]
    # Whether it is written with `%`, so that what it gives is read as Markdown.
    is_markdown: bool
    # Whether it may be a part of the page of its own: alone on its line, and around no text.
    stands_alone: bool


@dataclass(frozen=True, eq=False)
class Shortcodes:
    slug: Callable[[str], str]
    templates: Templates
    # None where the site's configuration was not found.
    content: Content | None = None
    # Whether the term of a definition list gets an id.
    has_terms: bool = False

    def parts(self, source: Source) -> Iterator[Part]:
        texts = [each.text for each in source.instructions]
        for heading in (text for text in texts if text.lstrip(" \t>").startswith("#")):
            yield from self._of_heading(heading)
        files, calls = source.files, _calls_in(texts)
        for call in calls:
            template = files.derived(_template_of, self.templates, call.name) if files else None
            if files and template and any(map(files.text, template.texts)):
                yield from self._of_template(call, template, source, files)
            else:
                yield from self._of_absent(call, source)
        if files and any(call.name.endswith("html") for call in calls):
            # The parser is not shown the HTML between such a shortcode's tags.
            yield from map(Id, written_ids(files.text(source.file)).names)

    def _of_heading(self, heading: str) -> Iterator[Part]:
        """A heading's possible ids, which hold what a shortcode shows, or Hugo's placeholder."""
        texts = _SHORTCODE.split(heading)
        if len(texts) > 1 and "{#" not in texts[-1]:
            # Only the first and the last word are safe from the markup around them.
            words = _FIRST_WORD.match(texts[0]), _LAST_WORD.search(texts[-1])
            first, last = (re.escape(self.slug(word[1])) if word else "" for word in words)
            yield PossibleIds("a shortcode stands in a heading", rf"{first}.*{last}(?:-\d+)?")

    def _of_absent(self, call: _Call, source: Source) -> Iterator[Part]:
        themes = self.templates.absent_themes
        reason = f"the template of the shortcode {call.name} is not in the project"
        if _INCLUDING.fullmatch(call.name):
            yield from self._files_named(call, "", source) or [PossibleIds(reason)]
        elif any(re.fullmatch(theme.plain, call.name) for theme in themes):
            yield from (Id(value) for value in call.values)
        elif not _PLAIN.fullmatch(call.name):
            is_open = call.stands_alone or call.name.endswith(".inline")
            yield from [PossibleIds(reason)] if is_open else _ids_of_values(call)

    def _of_template(
        self, call: _Call, template: Template, source: Source, files: Files
    ) -> Iterator[Part]:
        text, reason = template.text, f"the shortcode {call.name} makes ids"
        is_markdown = call.is_markdown or bool(_RENDERS_MARKDOWN.search(text))
        found = files.once(self._ids_written_in, text, is_markdown)
        yield from map(Id, found.names)
        yield from (PossibleIds(reason, pattern) for pattern in found.patterns)
        has_terms = self.has_terms and is_markdown and _DESCRIPTION.search(text)
        is_computed = bool(found.computed or has_terms)
        is_open = _DATA.search(text) or any("Inner" in code for code in found.computed)
        if template.has_gaps or (is_computed and is_open):
            yield PossibleIds(reason)
        elif is_computed:
            yield from _ids_of_values(call)
            yield from map(Id, _DEFAULT.findall(text))
            starts = [start for start, _ in _FORMAT.findall(text) if len(start) > 1]
            yield from (PossibleIds(reason, f"{re.escape(start)}.*") for start in starts)
        if _SHOWS_FILE.search(text):
            named = self._files_named(call, text, source)
            is_prose = _SHOWS_PAGE.search(text) or any(map(CONTENT_FILE.search, call.values))
            if named is None and (is_prose or (is_markdown and "eadFile" in text)):
                yield PossibleIds(f"the shortcode {call.name} brings in other files")
            yield from named or ()

    def _ids_written_in(self, text: str, is_markdown: bool, files: Files) -> WrittenIds:
        return written_ids(text, self.slug if is_markdown else None)

    def _files_named(self, call: _Call, template: str, source: Source) -> list[Part] | None:
        """The pages among the files that the parameters name. None if they name no file."""
        content, files = self.content, source.files
        if not (content and files):
            return None
        paths = [value for value in call.values if 0 < len(value) < 10 * _LONGEST_ID]
        paths += [
            start + value.lower().replace(" ", "-") + end
            for start, end in _FORMAT.findall(template)
            for value in paths
            if "/" in start
        ]
        paths += _FIXED_FILE.findall(template)
        found = {file for path in paths for file in _files_at(content, source, path, files)}
        pages: list[Part] = [Included(file) for file in sorted(found) if CONTENT_FILE.search(file)]
        return [*pages, *map(Id, call.values)] if found else None


def _calls_in(instructions: list[str]) -> set[_Call]:
    tags = [
        (tag, text.lstrip(" \t>").startswith(written))
        for text in instructions
        for written in _SHORTCODE.findall(text)
        if (tag := _TAG.fullmatch(written))
    ]
    closed = {tag["name"] for tag, _ in tags if tag["closes"]}
    return {
        _Call(
            tag["name"],
            tuple("".join(groups) for groups in _PARAMETER.findall(tag["rest"].rstrip("/"))),
            tag["mark"] == "%",
            starts_line and tag["name"] not in closed and not tag["rest"].rstrip().endswith("/"),
        )
        for tag, starts_line in tags
        if tag["name"] and not tag["closes"]
    }


def _ids_of_values(call: _Call) -> Iterator[Part]:
    reason = f"the shortcode {call.name} may make an id of its parameters"
    for value in call.values:
        if re.search(r"[^\W_]", value) and len(value) < _LONGEST_ID:
            yield PossibleIds(reason, made_of(value))


def _files_at(content: Content, source: Source, path: str, files: Files) -> list[str]:
    """Every file that a template may take the path for. Each site has a rule of its own."""
    starts = [posixpath.dirname(source.file), posixpath.dirname(source.page), content.folder]
    starts += [mount.source for mount in content.mounts_of(source.page)]
    found = [joined(start, path) for start in starts if files.kind(joined(start, path)) == "file"]
    route = page_named(content, source.page, path, files, by_name=False)
    found += [route.path] if route.kind == "file" else []
    if found or "." not in path:
        return found
    namesakes = files.derived(files_by_name, content.folder).get(posixpath.basename(path), ())
    return [file for file in namesakes if file.endswith("/" + path.lstrip("./"))]


def _template_of(files: Files, templates: Templates, name: str) -> Template:
    return templates.read(files, templates.find_shortcode(files, name))
