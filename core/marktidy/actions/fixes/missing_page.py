"""The page that a dead link names, to be created."""

import json
from typing import NamedTuple

from marktidy.document import Position
from marktidy.document.source_map import source_map
from marktidy.flavors.routing.routes import is_markdown, is_within, page_name
from marktidy.headings.titles import label_text
from marktidy.links.mentions import Link
from marktidy.links.navigation import link_at
from marktidy.links.resolving import LinkResolver
from marktidy.patterns import regex

# Windows forbids these in a name, and a page that has one could not be checked out there.
_UNFIT_IN_A_NAME = regex(r'[<>:"|?*\\\x00-\x1f]')
# What would be Markdown, a template's code or an id in a heading.
_SYNTAX = regex(r"[\\`*_\[\]<>{}#&$~]")


class NewPage(NamedTuple):
    path: str
    text: str


def missing_page(resolver: LinkResolver, place: Position) -> NewPage | None:
    """The page for the link at the place, if that leads to one that is not in the project."""
    snapshot, link = resolver.snapshot, link_at(resolver.document, place)
    if not (snapshot and link) or link.inline.kind in ("image", "src"):
        return None
    route, root = resolver.route(link.address, link.inline.kind), snapshot.project.root
    if route.kind != "missing" or not (is_markdown(route.path) and is_within(route.path, root)):
        return None
    # Where letter case does not count, a file that differs only in that would be the same one.
    if snapshot.as_listed(route.path) or _UNFIT_IN_A_NAME.search(route.path[len(root) :]):
        return None
    if "/.git/" in route.path[len(root) :]:
        return None
    title, line_end = _title(link, route.path), resolver.document.line_end
    # Most sites take a title from the front matter, and some build no page without it.
    if "title" in snapshot.front_matter(resolver.page):
        lines = ["---", f"title: {json.dumps(title, ensure_ascii=False)}", "---", ""]
    else:
        lines = ["# " + _SYNTAX.sub(r"\\\g<0>", title), ""]
    return NewPage(route.path, line_end.join(lines))


def _title(link: Link, path: str) -> str:
    """The link's text, or else the name of the file."""
    inline = link.inline
    has_text = inline.kind in ("link", "chapter") and not link.written.label
    text = source_map(link.block).text[inline.start + 1 : inline.text_end] if has_text else ""
    return " ".join((label_text(text) or "").split()) or page_name(path)
