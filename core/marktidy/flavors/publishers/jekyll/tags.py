"""The files that Liquid's tags name: `link`, `post_url`, `include` and `include_relative`."""

import posixpath
import re

from marktidy.flavors.configuration import text_at
from marktidy.flavors.publishers.jekyll.permalinks import POST_NAME
from marktidy.flavors.publishers.jekyll.source import PAGE_EXTENSION, SourceFolder, has_front_matter
from marktidy.flavors.routing.routes import Files, Route, is_within, joined, relative, route_to

# The kinds of mention that those tags are, in that order.
TAG_KINDS = ("ref", "post", "template", "sibling")


def named_by_tag(source: SourceFolder, page: str, path: str, kind: str, files: Files) -> Route:
    if kind == "ref":
        return _linked(source, path, files)
    if kind == "post":
        return _post(source, path, files)
    folder = source.includes_folder(page if kind == "sibling" else None)
    return route_to(joined(folder, path), files)


def tag_spellings(source: SourceFolder, page: str, target: str, kind: str) -> dict[str, str]:
    place = source.place_of(target)
    if kind == "ref":
        return {"tag": place.path, "tag rooted": f"/{place.path}"}
    if kind == "post":
        stem = posixpath.splitext(place.below)[0]
        names = {"post": stem, "post below": f"{place.above}/{stem}".lstrip("/")}
        names |= {"post named": posixpath.basename(stem), "post rooted": f"/{stem}"}
        return names if place.collection == "posts" else {}
    folder = source.includes_folder(page if kind == "sibling" else None)
    return {"include": relative(target, folder)} if is_within(target, folder) else {}


def _linked(source: SourceFolder, path: str, files: Files) -> Route:
    starts = (source.collections_folder, "")
    routes = [route_to(joined(source.folder, f"{start}/{path}"), files) for start in starts]
    route = next((each for each in routes if each.kind in ("file", "unknown")), None)
    if route is None:
        return Route("missing", routes[0 if path.startswith("_") else 1].path)
    if route.kind == "unknown" or path == (named := source.place_of(route.path).path):
        return route
    # Only a file that is copied may be named with a slash before it.
    is_page = PAGE_EXTENSION.search(route.path) and has_front_matter(route.path, files)
    if path == f"/{named}" and not is_page:
        return route
    return Route("missing", route.path, reason=f"knows that file only as {named}")


def _post(source: SourceFolder, name: str, files: Files) -> Route:
    folder, stem = posixpath.split(name.lstrip("/"))
    posts = files.derived(_posts_by_name, source).get(_post_key(stem), [])
    for post in posts:
        place = source.place_of(post)
        if folder in (place.above, posixpath.dirname(place.below)):
            return route_to(post, files)
    # A post in any folder answers to its bare name, though Jekyll then warns.
    if posts and not folder:
        return route_to(posts[0], files)
    return Route("missing", joined(source.folder, f"{source.collections_folder}/_posts/{name}.md"))


def _posts_by_name(files: Files, source: SourceFolder) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for file in files.under(source.folder):
        if "/_posts/" in file and source.place_of(file).collection == "posts":
            stem = posixpath.splitext(posixpath.basename(file))[0]
            found.setdefault(_post_key(stem), []).append(file)
            # Jekyll also knows a post by the date and the slug in its front matter.
            values, named = files.front_matter(file), POST_NAME.fullmatch(stem)
            if named and values.keys() & {"date", "slug"}:
                day = (text_at(values, "date").split() or [named["date"]])[0].partition("T")[0]
                other = _post_key(f"{day}-{text_at(values, 'slug') or named['slug']}")
                found.setdefault(other, []).append(file)
    return found


def _post_key(stem: str) -> str:
    """The name, with no zero before its month or its day."""
    return re.sub(r"\A(\d+)-0?(\d+)-0?(\d+)-", r"\1-\2-\3-", stem)
