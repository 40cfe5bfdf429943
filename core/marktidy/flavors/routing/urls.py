"""URLs within a site. They are decoded, and count from its root, whatever its base is."""

import posixpath
import re
from collections.abc import Mapping

# Feeds, sitemaps and the like, which generators and their plugins write.
_GENERATED_FILE = r".*\.(?:xml|rss|atom|webmanifest)|.*/(?:llms[\w-]*|robots)\.txt|/404(?:\.html)?"


def elsewhere(*patterns: str) -> re.Pattern[str]:
    """A pattern for the URLs that no page answers: the given ones, and those of every site."""
    return re.compile("|".join((_GENERATED_FILE, *patterns)))


def followed(own: str, path: str, *, stops_at_root: bool = False) -> str | None:
    """The URL that a relative path leads to from the URL `own`. None where it leaves the site."""
    folder = own[: own.rindex("/") + 1]
    url = posixpath.normpath(posixpath.join(folder if stops_at_root else folder[1:], path))
    if url.split("/")[0] == "..":
        return None
    url = "/" if url == "." else "/" + url.lstrip("/")
    return with_slashes(url) if posixpath.basename(path) in ("", ".", "..") else url


def url_key(url: str) -> str:
    """The one spelling of `a`, `a/` and `a/index.html`."""
    return re.sub(r"/(?:index\.html)?\Z", "", url)


def with_slashes(*names: str) -> str:
    """The names as a URL with a slash at each end."""
    return "".join(f"/{name}" for each in names for name in each.split("/") if name) + "/"


def base_in(options: Mapping[str, object], key: str) -> str | None:
    """The base path that the options set under `key`, or None if a script computes it."""
    base = options.get(key, "/")
    return with_slashes(base) if isinstance(base, str) else None


def base_of(site_url: str) -> str:
    """The path in a site's full address."""
    return with_slashes(re.sub(r"\A(?:\w+:)?//[^/]*|[?#].*", "", site_url))
