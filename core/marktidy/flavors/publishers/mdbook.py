"""mdBook, whose parser is pulldown-cmark."""

import posixpath
import re
import unicodedata
from dataclasses import dataclass
from urllib.parse import unquote

from marktidy.flavors.configuration import Configuration, flag_at, table_at, text_at
from marktidy.flavors.flavor import Anchors, Flavor, Syntax
from marktidy.flavors.patterns import SCRIPT_SCHEMES, line_of, with_dashes
from marktidy.flavors.publishers.unmodelled import UnmodelledRoutes
from marktidy.flavors.routes import Files, Route, is_within, joined, route_to
from marktidy.flavors.site_routes import Root, SiteRoutes, base_of, elsewhere, outside
from marktidy.patterns import regex

_HELPER = r"(?<!\\)\{\{ *+#[^{}\n]*+\}\}"
# The summary's own syntax allows nothing but these links.
_CHAPTER = regex(r"\]\(<?([^<>\n]+?\.md)>?\)")
_VOWEL_CLASSES = frozenset({0, *range(10, 37), 103, 118, 129, 130, 132})
_GENERATING_PREPROCESSORS = regex(r"summary|autogen|generate|sitemap|chapter-list")


def _slug(text: str) -> str:
    return re.sub(r"\s", "-", "".join(filter(_is_kept, text.strip().lower())))


def _is_kept(character: str) -> bool:
    """Whether a slug keeps the character. To Rust, a vowel mark is a letter; an accent is not."""
    if unicodedata.category(character) in ("Mn", "Mc"):
        return unicodedata.combining(character) in _VOWEL_CLASSES and character < "\ufe00"
    return character.isalnum() or character.isspace() or character in "_-"


@dataclass(frozen=True, eq=False, kw_only=True)
class _Routes(SiteRoutes):
    # The pages that the summary lists, or None where a preprocessor adds to them.
    chapters: frozenset[str] | None

    def publishes(self, page: str, files: Files) -> bool:
        if self.chapters is None or page in self.chapters or self._is_summary(page):
            return True
        # A chapter that is not where the summary has it may be this page, after a move.
        return any(files.kind(chapter) != "file" for chapter in self.chapters)

    def url_of(self, page: str, files: Files) -> str | None:
        stem = posixpath.splitext(self.plain_url(page))[0]
        folder, name = posixpath.split(stem)
        is_index = name.lower() == "readme" or name == "index"
        return folder.rstrip("/") + "/" if is_index else f"{stem}.html"

    def by_source(self, page: str, path: str, kind: str, files: Files) -> Route | None:
        target = joined(posixpath.dirname(page), path)
        if self._is_summary(page):
            return route_to(target, files)
        if path.startswith("/") or is_within(target, self.folder):
            return None
        return outside(target, files)

    def by_url(self, page: str, path: str, kind: str, files: Files) -> Route:
        route = super().by_url(page, re.sub(r"\.md/?\Z", ".html", path), kind, files)
        if route.page and path.endswith(".html/"):
            return Route("missing", route.path, reason="publishes that page without the slash")
        if route.page and not self.publishes(route.page, files):
            return Route("missing", route.path, reason="leaves out a page that SUMMARY.md lacks")
        return route

    def _is_summary(self, page: str) -> bool:
        return page == f"{self.folder}/SUMMARY.md"


FLAVOR = Flavor(
    "mdbook",
    "mdBook",
    Anchors(
        _slug,
        pieces=frozenset({"text", "code", "math"}),
        explicit_ids=True,
        id_suffix=r" *(?<!\{)\{ *+([^{}\n<>\\]*+)\}\Z",
        ids_displace="none",
        # Before 0.5, mdBook lowered only the letters of ASCII.
        compared_as=lambda name: re.sub(r"[^\0-\x7f]+", lambda found: found[0].lower(), name),
        html_headings=False,
        generated="footnote-.*|fr-.*|admonition-.*",
        typography=with_dashes,
        instructions=r"(?<!\\)\{\{ *+#(?!title|playground|(?:end)?tab)\w[^{}\n]*+",
    ),
    Syntax(
        code_line=line_of(_HELPER),
        code_span=regex(_HELPER),
        file_reference=regex(
            r"\{\{(?<!\\..) *+#(?:include|rustdoc_include|playground) ++(?P<path>[^\s:{}]++)"
        ),
        includes=r"\{\{",
        trusts_html=True,
        emoji=False,
        schemes=SCRIPT_SCHEMES,
    ),
    routes=UnmodelledRoutes(),
)


def site(configuration: Configuration) -> dict[str, Flavor]:
    values = configuration.values(configuration.mark)
    source, html = text_at(values, "book", "src", default="src"), table_at(values, "output", "html")
    folder, summary = configuration.path(source), configuration.text(f"{source}/SUMMARY.md")
    is_extended = any(map(_GENERATING_PREPROCESSORS.search, table_at(values, "preprocessor")))
    chapters = frozenset(joined(folder, unquote(path)) for path in _CHAPTER.findall(summary))
    moved = [
        re.escape(joined("/", url.removesuffix("/index.html")))
        for url in table_at(html, "redirect")
    ]
    routes = _Routes(
        roots=(Root(folder),),
        static=(folder,),
        base=base_of(url) if (url := text_at(html, "site-url")) else None,
        # The first chapter is also the book's index.
        elsewhere=elsewhere(r"|/(?:print|toc)\.html|/favicon\.\w+|/theme/.*", *moved),
        extended_by="a preprocessor makes pages" if is_extended else "",
        chapters=chapters if chapters and not is_extended else None,
    )
    is_smart = flag_at(html, "smart-punctuation", default=True)
    anchors = FLAVOR.anchors._replace(typography=with_dashes if is_smart else None)
    flavor = FLAVOR._replace(anchors=anchors, routes=routes)
    if table_at(values, "preprocessor").keys() - {"links", "index"}:
        # A preprocessor may link names of code, and give ids that no heading could.
        flavor = flavor._replace(
            anchors=anchors._replace(generated=rf"{anchors.generated}|.*[.:].*"),
            syntax=flavor.syntax._replace(labels=r"\S*(?:::|\w[.!]\w|@)\S*"),
        )
    return {folder: flavor}
