"""mdBook, whose parser is pulldown-cmark."""

import posixpath
import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import dropwhile, islice, takewhile
from typing import Any
from urllib.parse import unquote

from marktidy.flavors.configuration import Configuration, at, flag_at, table_at, text_at, texts_at
from marktidy.flavors.display import HIDDEN_RUST
from marktidy.flavors.flavor import Anchors, Flavor, Syntax
from marktidy.flavors.mentions.mdbook import MENTIONS, mentions_of
from marktidy.flavors.parts import Id, Included, Part, PossibleIds, Source, files_of
from marktidy.flavors.patterns import SCRIPT_SCHEMES, line_of, with_dashes
from marktidy.flavors.publishers.unmodelled import UnmodelledRoutes
from marktidy.flavors.routing.routes import (
    Files,
    Route,
    is_markdown,
    is_within,
    joined,
    route_to,
    unknown,
)
from marktidy.flavors.routing.site_routes import Root, SiteRoutes, outside
from marktidy.flavors.routing.urls import base_of, elsewhere
from marktidy.patterns import regex

_HELPER = r"(?<!\\)\{\{ *+#[^{}\n]*+\}\}"
# What may add headings: an include, another helper that starts a line, or a command to run.
_INSTRUCTIONS = (
    r"(?<!\\)\{\{ *+#\w*include[^{}\n]*+"
    r"|(?m:^[ \t>]*+\{\{ *+#(?!title|playground|(?:end)?tab)\w[^{}\n]*+)"
    r"|<!-- *+(?:cmd|oci)run\b"
)
# What follows an include's path: the name of an anchor, a line, or a first and a last line.
_PIECE = regex(r"#include ++[^\s:]++:(?P<first>[\w-]*+)(?P<to>:(?P<last>\d{0,9}))?")
_ANCHOR_LINE = regex(r"ANCHOR(?P<end>_END)?:\s*+(?P<name>[\w-]++)")
# The summary's own syntax allows nothing but links to chapters, and comments.
_CHAPTER = regex(r"(?s:<!--.*?(?:-->|\Z))|\][(:] *+<?([^<>\n\[]+?\.\w++)(?![^\s>)])")
# An address such as `items.fn.const`, which is not that of a page or a picture.
_NAME = regex(r"[\w:.-]++(?<!\.md)(?<!\.html)(?<!\.png|\.jpg|\.svg|\.gif)")
_VOWEL_CLASSES = frozenset({0, *range(10, 37), 103, 118, 129, 130, 132})
_GENERATING_PREPROCESSORS = regex(r"summary|autogen|generate|sitemap|chapter-list")
_NUMBERING_PREPROCESSORS = regex(r"(?:chapter|heading|section)-?number|\Anumbering")
# The options that mdBook 0.5 refuses, and that so show a book built with an earlier one.
_OLD_OPTIONS = ("book.multilingual", "output.html.curly-quotes", "output.html.copy-fonts")


def _slug(text: str) -> str:
    return re.sub(r"\s", "-", "".join(filter(_is_kept, text.strip().lower())))


def _is_kept(character: str) -> bool:
    """Whether a slug keeps the character. To Rust, a vowel mark is a letter; an accent is not."""
    if unicodedata.category(character) in ("Mn", "Mc"):
        return unicodedata.combining(character) in _VOWEL_CLASSES and character < "\ufe00"
    return character.isalnum() or character.isspace() or character in "_-"


def _in_any_version(name: str) -> str:
    """An anchor in the form that all versions share.

    Before 0.5, only ASCII was lowered. After 0.5.2, an empty slug is `section`.
    """
    name = re.sub(r"\Asection(?=(?:-\d+)?\Z)", "", name)
    return re.sub(r"[^\0-\x7f]+", lambda found: found[0].lower(), name)


def _included(source: Source) -> Iterator[Part]:
    for instruction in source.instructions:
        piece = _PIECE.search(instruction.text)
        for part in files_of(instruction):
            if piece and isinstance(part, Included):
                part = part._replace(cut=partial(_cut, piece))
            yield part


def _cut(piece: re.Match[str], text: str) -> str:
    lines, first = text.split("\n"), piece["first"]
    if first and not first.isdecimal():

        def is_not(end: str | None, line: str) -> bool:
            found = _ANCHOR_LINE.search(line)
            return not found or (found["end"], found["name"]) != (end, first)

        after = islice(dropwhile(partial(is_not, None), lines), 1, None)
        inside = takewhile(partial(is_not, "_END"), after)
        return "\n".join(line for line in inside if not _ANCHOR_LINE.search(line))
    start = max(int(first[:9] or 1) - 1, 0)
    end = int(piece["last"]) if piece["last"] else None if piece["to"] or not first else start + 1
    return "\n".join(lines[start:end])


@dataclass(frozen=True, eq=False, kw_only=True)
class _Routes(SiteRoutes):
    # The pages that the summary lists, or None where a preprocessor adds to them.
    chapters: frozenset[str] | None
    # Whether a `README.md` is published as `index.html`.
    renames_readme: bool
    # Whether the book brings a preprocessor of its own, which may turn any name into a link.
    has_own_preprocessor: bool

    def publishes(self, page: str, files: Files) -> bool:
        return not self.why_unpublished(page, files)

    def why_unpublished(self, page: str, files: Files) -> str:
        if self.chapters is None or page in self.chapters or self._is_summary(page):
            return ""
        is_page = is_markdown(page) and is_within(page, self.folder)
        # A chapter that is not where the summary has it may be this page, after a move.
        if not is_page or page == f"{self.folder}/404.md" or files.once(self._lacks_a_chapter):
            return ""
        return "leaves out a page that SUMMARY.md lacks"

    def url_of(self, page: str, files: Files) -> str | None:
        stem = posixpath.splitext(self.plain_url(page))[0]
        folder, name = posixpath.split(stem)
        is_index = (name.lower() == "readme" and self.renames_readme) or name == "index"
        return folder.rstrip("/") + "/" if is_index else f"{stem}.html"

    def resolve(self, page: str, path: str, kind: str, files: Files) -> Route:
        if self._is_summary(page):
            # An entry names a file, and is what makes it a chapter.
            route = route_to(joined(posixpath.dirname(page), path), files)
            return route if route.kind == "file" else self.judged(page, path, route, files)
        route = super().resolve(page, path, kind, files)
        if route.kind == "missing" and self.has_own_preprocessor and _NAME.fullmatch(path):
            return unknown("the book's own preprocessor may turn that name into a link")
        return route

    def by_source(self, page: str, path: str, kind: str, files: Files) -> Route | None:
        target = joined(posixpath.dirname(page), path)
        if path.startswith("/") or is_within(target, self.folder):
            return None
        # Anything else there may belong to a book that is published beside this one.
        if is_markdown(target) and files.kind(target) == "file":
            return Route("file", target, reason="publishes no page outside its source folder")
        return outside(target, files)

    def by_url(self, page: str, path: str, kind: str, files: Files) -> Route:
        route = super().by_url(page, re.sub(r"\.md/?\Z", ".html", path), kind, files)
        if route.page and path.endswith(".html/"):
            return Route("missing", route.path, reason="publishes that page without the slash")
        return route

    def spellings(self, page: str, target: str, kind: str, files: Files) -> dict[str, str]:
        forms = super().spellings(page, target, kind, files)
        if self._is_summary(page):
            return {name: forms[name] for name in ("file", "file dotted")}
        is_readme = is_markdown(target) and (self.url_of(target, files) or "").endswith("/")
        if is_readme and is_within(target, self.folder):
            # A link reaches `README.md` only by the name that it is published under.
            return super().spellings(page, f"{posixpath.dirname(target)}/index.md", kind, files)
        return forms

    def _is_summary(self, page: str) -> bool:
        return page == f"{self.folder}/SUMMARY.md"

    def _lacks_a_chapter(self, files: Files) -> bool:
        return any(files.kind(chapter) != "file" for chapter in self.chapters or ())


FLAVOR = Flavor(
    "mdbook",
    "mdBook",
    Anchors(
        _slug,
        pieces=frozenset({"text", "code", "math"}),
        explicit_ids=True,
        id_suffix=r" *(?<!\{)\{ *+([^{}\n<>\\]*+)\}\Z",
        ids_displace="none",
        compared_as=_in_any_version,
        html_headings=False,
        terms=True,
        generated="footnote-.*|fr-.*|admonition-.*|mdbook-content",
        typography=with_dashes,
        instructions=_INSTRUCTIONS,
        brought_in=_included,
    ),
    Syntax(
        table_parser="pulldown-cmark",
        code_line=line_of(_HELPER),
        code_span=regex(_HELPER),
        includes=r"\{\{",
        trusts_html=True,
        emoji=False,
        hidden_code=HIDDEN_RUST,
        schemes=SCRIPT_SCHEMES,
    ),
    routes=UnmodelledRoutes(),
    mentions=MENTIONS,
)


def site(configuration: Configuration) -> dict[str, Flavor]:
    values = configuration.values(configuration.mark)
    html, routes = table_at(values, "output", "html"), _routes(configuration, values)
    is_new = all(at(values, *option.split(".")) is None for option in _OLD_OPTIONS)
    is_smart = flag_at(html, "smart-punctuation", default=is_new) or flag_at(html, "curly-quotes")
    others = sorted(table_at(values, "preprocessor").keys() - {"links", "index"})
    numbering = next(filter(_NUMBERING_PREPROCESSORS.search, others), None)
    anchors = FLAVOR.anchors._replace(
        typography=with_dashes if is_smart else None,
        terms=flag_at(html, "definition-lists", default=is_new),
        brought_in=partial(_parts, routes, list(table_at(html, "redirect")), others),
        unmodelled=f"the preprocessor {numbering} changes headings" if numbering else "",
    )
    # A preprocessor may link names of code.
    labels = r"\S+" if routes.has_own_preprocessor else r"\S*(?:::|\w[.!]\w|@)\S*"
    syntax = FLAVOR.syntax._replace(labels=labels if others else None)
    flavor = FLAVOR._replace(anchors=anchors, syntax=syntax, routes=routes)
    return {routes.folder: flavor._replace(mentions=mentions_of(routes))}


def _routes(configuration: Configuration, values: Mapping[str, Any]) -> _Routes:
    source, html = text_at(values, "book", "src", default="src"), table_at(values, "output", "html")
    folder, summary = configuration.path(source), configuration.text(f"{source}/SUMMARY.md")
    preprocessors = table_at(values, "preprocessor")
    generating = next(filter(_GENERATING_PREPROCESSORS.search, preprocessors), None)
    paths = filter(None, _CHAPTER.findall(summary))
    chapters = frozenset(joined(folder, path.replace("%20", " ")) for path in paths)
    made = [url.partition("#")[0].removesuffix("/index.html") for url in table_at(html, "redirect")]
    made += [*texts_at(html, "additional-css"), *texts_at(html, "additional-js"), "toc.html"]
    made += ["print.html"] * flag_at(html, "print", "enable", default=True)
    made += [posixpath.splitext(name)[0] + ".html" for name in texts_at(html, "input-404")]
    # Other renderers write books and archives, which the pages offer for download.
    has_downloads = bool(table_at(values, "output").keys() - {"html", "linkcheck", "linkcheck2"})
    has_defaults = flag_at(values, "build", "use-default-preprocessors", default=True)
    return _Routes(
        roots=(Root(folder),),
        static=(folder,),
        base=base_of(url) if (url := text_at(html, "site-url")) else None,
        # The first chapter is also the book's index.
        elsewhere=elsewhere(
            r"|/favicon\.\w+|/theme/.*",
            *[r".*\.(?:pdf|epub|zip)"] * has_downloads,
            *(re.escape(joined("/", url)) for url in made),
        ),
        extended_by=f"the preprocessor {generating} makes pages" if generating else "",
        chapters=chapters if chapters and not generating else None,
        renames_readme=has_defaults or "index" in preprocessors,
        has_own_preprocessor=any(
            re.search("/|cargo run", text_at(each, "command")) for each in preprocessors.values()
        ),
    )


def _parts(
    routes: _Routes, redirects: list[str], preprocessors: list[str], source: Source
) -> Iterator[Part]:
    yield from _included(source)
    own = re.sub(r"\.\w+\Z", ".html", routes.plain_url(source.page))
    names = {own, re.sub(r"(?i)/readme\.html\Z", "/index.html", own)}
    for url, _, fragment in (each.partition("#") for each in redirects):
        if fragment and joined("/", url) in names:
            yield Id(unquote(fragment))
    if preprocessors:
        yield PossibleIds("a preprocessor may give ids that no heading could", r".*[.:].*")
