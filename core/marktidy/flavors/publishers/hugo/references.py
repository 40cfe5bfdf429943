"""How `ref`, `relref` and link hooks find a page: by its path in the content, not by its URL."""

import posixpath
import re

from marktidy.flavors.publishers.hugo.content import CONTENT_FILE, Content, Place
from marktidy.flavors.routing.routes import (
    Files,
    Route,
    dotted,
    joined,
    relative,
    route_to,
    unknown,
)

# Pages by their language, and by their path from the top or their last name alone.
_Table = dict[tuple[str, str], list[str]]


def page_named(
    content: Content, page: str, path: str, files: Files, *, by_name: bool, language: str = ""
) -> Route:
    """The page that Hugo's `GetPage` finds: from this page, from the top, or by name alone."""
    own = content.place_of(page)
    language, path = language or own.language, path.rstrip("/") or "/"
    stem = _stem_of(content, path)
    keys = [_key(joined(f"/{start}", stem)) for start in _starts(own, path)]
    table = files.derived(_pages_by_path, content)
    # A draft is not found, but tells best why nothing is.
    left_out: list[str] = []
    for key in [*keys, *[_key(stem)] * (by_name and "/" not in path)]:
        found = table.get((language, key), [])
        built = [each for each in found if not files.once(content.why_no_page, each)]
        if "/" not in key and len({content.place_of(each).path for each in built}) > 1:
            return Route("missing", reason="finds more than one page of that name")
        if built:
            return route_to(built[0], files)
        left_out += found
    if left_out:
        return route_to(left_out[0], files)
    older = table.get((language, _key(joined(f"/{posixpath.dirname(own.stem)}", stem))))
    if older and not path.startswith("/"):
        return unknown("only older versions of Hugo find that page", older[0])
    if any((other, key) in table for other in content.languages for key in keys):
        return unknown("the page is there only in another language")
    top = (content.mounts_of(page) or content.mounts)[0].source
    first = path.split("/")[0]
    is_from_top = not first.startswith(".") and files.kind(joined(top, first)) == "folder"
    missing = joined(top if is_from_top else posixpath.dirname(page), path)
    if files.kind(missing) == "folder" and "/" not in content.place_of(f"{missing}.md").path:
        return Route("folder", missing)
    return Route("missing", missing if CONTENT_FILE.search(path) else f"{missing}.md")


def page_names(content: Content, page: str, target: str) -> dict[str, str]:
    """Each way to name a page for `page_named`, by the name of its form."""
    own, place = content.place_of(page), content.place_of(target)
    file = place.stem + posixpath.splitext(target)[1]
    # With its language a name reads as one translation's, so that form is the last choice.
    in_language = posixpath.join(posixpath.dirname(file), posixpath.basename(target))
    of_files, of_pages = posixpath.dirname(own.stem), _starts(own, "name")[0]
    forms: dict[str, str] = {}
    for form, path, start in (
        ("file{}", file, of_files),
        ("page{}", place.path, of_pages),
        ("page{}.md", f"{place.path}.md", of_pages),
        ("file{} bare", place.stem, of_pages),
        ("file{} in language", in_language, of_files),
    ):
        near = relative(path or ".", start or ".")
        places = {
            "": near,
            " dotted": dotted(near),
            " from root": path,
            " rooted": f"/{path}",
            " name": posixpath.basename(path) if form.startswith("page") else "",
        }
        forms |= {
            form.format(name): each for name, each in places.items() if each.removesuffix(".md")
        }
    with_slash = [name for name in forms if name.startswith("page") and not name.endswith(".md")]
    return forms | {f"{name} slash": forms[name].rstrip("/") + "/" for name in with_slash}


def _starts(own: Place, path: str) -> list[str]:
    """The folders that a path may count from, in Hugo's order."""
    if path.startswith("/"):
        return [""]
    folder, has_extension = posixpath.dirname(own.stem), bool(posixpath.splitext(path)[1])
    starts = [folder]
    # A leaf bundle counts as a file in the folder above, unless the path clearly is a file's.
    if own.name == "index" and not (has_extension and path.startswith("../")):
        starts = [posixpath.dirname(folder), *[folder] * has_extension]
    return starts if path.startswith(".") else [*starts, ""]


def _stem_of(content: Content, path: str) -> str:
    stem = CONTENT_FILE.sub("", path)
    shorter, code = posixpath.splitext(stem)
    stem = shorter if code[1:].lower() in content.languages else stem
    return re.sub(r"(?<![^/])_?index\Z", "", stem) or "."


def _key(path: str) -> str:
    return path.lower().replace(" ", "-")


def _pages_by_path(files: Files, content: Content) -> _Table:
    table: _Table = {}
    for place, page in files.derived(content.pages):
        for key in (f"/{place.path}", posixpath.basename(place.path)):
            table.setdefault((place.language, _key(key)), []).append(page)
    return table
