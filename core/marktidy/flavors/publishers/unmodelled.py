"""The generators that are recognised, and whose anchors and URLs are not known."""

import posixpath
import re
from typing import NamedTuple

from marktidy.flavors import UNMODELLED
from marktidy.flavors.configuration import Configuration, text_at
from marktidy.flavors.flavor import Flavor, Syntax
from marktidy.flavors.mentions.table import Mentions
from marktidy.flavors.parts import ANY, PossibleIds
from marktidy.flavors.patterns import (
    COLON_FENCE,
    SCRIPT_SCHEMES,
    TEMPLATE_CODE,
    TEMPLATE_TAG,
    line_of,
)
from marktidy.flavors.publishers import github
from marktidy.flavors.routing.routes import (
    Files,
    RepositoryRoutes,
    Route,
    files_by_name,
    is_markdown,
    is_within,
    joined,
    unknown,
)
from marktidy.patterns import regex

# Text that proves a configuration file to be the generator's, where other tools use its name too.
_PROOFS = {
    "Sphinx": r"(?i)sphinx|myst|html_theme|master_doc|root_doc|(?m:^(?:project|extensions) *=)",
    "docsify": r"docsify",
    "dumi": r"\bdumi(?:rc)?\b",
    "Zola": r"(?m)^base_url *=",
    "Mintlify": r'mintlify|"navigation"',
}
_SCRIPTS_IN_FOLDERS = {"config": ("config/config.ts", "config/config.js")}
# An application's README is no page of its site, so only these folders are.
_PAGE_FOLDERS = {
    **dict.fromkeys(("Next.js", "Gatsby"), ("pages", "app", "content", "src", "docs", "blog")),
    **dict.fromkeys(("Nuxt", "Zola", "Pelican", "Quartz"), ("content",)),
    **dict.fromkeys(("Rspress", "dumi"), ("docs",)),
    "Astro": ("src",),
    "Docusaurus 1": ("../docs", "blog", "versioned_docs"),
}
# The kinds of file that only a writer makes. A build may write any other kind.
_SOURCE_FILE = regex(r"\.(?i:mdx?|markdown|rst|ipynb|png|jpe?g|gif|svg|webp|avif|pdf|mp4)\Z")
_NOT_MODELLED = unknown("the URLs of the site's generator are not known")


class UnmodelledRoutes(NamedTuple):
    """The link rule of an unmodelled site: only a source file that is found nowhere is missing."""

    folder: str = ""

    def publishes(self, page: str, files: Files) -> bool:
        return True

    def resolve(self, page: str, path: str, kind: str, files: Files) -> Route:
        route = RepositoryRoutes().resolve(page, path, kind, files)
        top, is_rooted = self.folder or files.repository_of(page), path.startswith("/")
        if is_rooted and top:
            route = RepositoryRoutes().resolve(f"{top}/", path.lstrip("/"), kind, files)
        if route.kind != "missing":
            return route
        if not _SOURCE_FILE.search(path) or path.startswith(("@", "~")) or kind == "ref":
            return _NOT_MODELLED
        # The path may count from a folder above, a folder of static files or the page's URL.
        tail = "/" + re.sub(r"\A(?:\.{0,2}/)+", "", posixpath.normpath(path))
        if is_markdown(path) and not is_rooted:
            folder = posixpath.dirname(page)
            while top and is_within(folder, top) and folder != posixpath.dirname(folder):
                other = joined(folder, path)
                is_in_project = is_within(other, files.repository_of(page) or top)
                if is_in_project and files.kind(other) != "missing":
                    return _NOT_MODELLED
                folder = posixpath.dirname(folder)
            return route if not top or is_within(route.path, top) else _NOT_MODELLED
        by_name = files.derived(files_by_name, files.repository_of(page) or top or "", str.casefold)
        namesakes = by_name.get(posixpath.basename(tail).casefold(), ())
        is_elsewhere = any(is_rooted or each.endswith(tail) for each in namesakes)
        return _NOT_MODELLED if is_elsewhere else route

    def spellings(self, page: str, target: str, kind: str, files: Files) -> dict[str, str]:
        forms = RepositoryRoutes().spellings(page, target, kind, files)
        if self.folder and is_within(target, self.folder):
            forms["rooted"] = target[len(self.folder) :] or "/"
        return forms


_ANCHORS = github.FLAVOR.anchors._replace(
    explicit_ids=True,
    prefix="",
    generated=None,
    brought_in=lambda _source: [PossibleIds("the anchors of the site's generator are not known")],
)
_SYNTAX = Syntax(
    container_fence=COLON_FENCE,
    code_line=line_of(rf"{TEMPLATE_TAG}|\{{:[^{{}}\n]*+\}}".replace("[^%]", r"[^%\n]")),
    code_span=TEMPLATE_CODE,
    labels=ANY,
    trusts_html=True,
    loose_alerts=True,
    schemes=SCRIPT_SCHEMES,
)


def site(configuration: Configuration) -> dict[str, Flavor]:
    mark = configuration.mark
    title = next(title for title, marks in UNMODELLED.items() if re.fullmatch(marks, mark))
    texts = (mark, *map(configuration.text, _SCRIPTS_IN_FOLDERS.get(mark, (mark,))))
    if title in _PROOFS and not re.search(_PROOFS[title], "\n".join(texts)):
        return {}
    folders = _PAGE_FOLDERS.get(title, (".",))
    if title == "Hexo":
        if not is_hexo(configuration):
            return {}
        folders = (text_at(configuration.values(mark), "source_dir", default="source"),)
    elif title == "GitBook":
        folders = (text_at(configuration.values(mark), "root", default="."),)
    return flavors_for(title, *map(configuration.path, folders))


def flavors_for(title: str, *folders: str) -> dict[str, Flavor]:
    # Some of their parsers take an address with a bare space.
    flavor = Flavor("unmodelled", title, _ANCHORS, _SYNTAX, mentions=Mentions(allows_spaces=True))
    return {folder: flavor._replace(routes=UnmodelledRoutes(folder)) for folder in folders}


def is_hexo(configuration: Configuration) -> bool:
    """Whether the mark is Hexo's configuration, which has the same name as Jekyll's."""
    has_source = re.search(r"(?m)^source_dir *:", configuration.text(configuration.mark))
    return bool(has_source) or '"hexo"' in configuration.text("package.json")
