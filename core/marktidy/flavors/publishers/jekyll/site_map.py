"""The files of a built Jekyll site, each with its source."""

import posixpath
from typing import NamedTuple
from urllib.parse import unquote

from marktidy.flavors.publishers.jekyll.source import OTHER_TEXT, SourceFolder
from marktidy.flavors.routing.routes import Files


class SiteMap(NamedTuple):
    # The sources of each file of the built site, by its path there. Withheld ones count too.
    sources: dict[str, list[str]]
    # For each folder of the built site, the source of one page in it.
    neighbours: dict[str, str]
    # Patterns for the URLs that are only known in part.
    possible: list[str]


def site_map(files: Files, source: SourceFolder) -> SiteMap:
    """The map of the site that is built from `source`. Ask for it through `derived`."""
    sources: dict[str, list[str]] = {}
    redirects: dict[str, list[str]] = {}
    neighbours: dict[str, str] = {}
    possible: dict[str, None] = {}
    for file in files.under(source.folder):
        output = source.output_of(file, files)
        if output.possible and not output.withheld:
            possible[output.possible] = None
        for url in output.urls:
            sources.setdefault(_built_file(url) if output.is_page else url, []).append(file)
        for url in output.redirects_from:
            redirects[_built_file(url)] = [file]
        if output.urls and not output.withheld:
            folder = posixpath.dirname(output.urls[0].rstrip("/"))
            if output.is_page or folder not in neighbours:
                neighbours[folder] = file
            while (folder := posixpath.dirname(folder)) not in neighbours:
                neighbours[folder] = ""
    return SiteMap(redirects | sources, neighbours, list(possible))


def _built_file(url: str) -> str:
    url = unquote(url)
    if url.endswith("/"):
        return f"{url}index.html"
    has_extension = url.endswith((".html", ".htm", ".md")) or OTHER_TEXT.search(url)
    return url if has_extension else f"{url}.html"
