"""The mentions in a site's configuration: its navigation, its sidebars and its redirects."""

import posixpath
from collections.abc import Iterator
from contextlib import suppress

from marktidy.document.lines import split_lines
from marktidy.document.source_map import SourceMap
from marktidy.errors import MarktidyError
from marktidy.flavors import Flavor
from marktidy.flavors.mentions.table import Listing
from marktidy.flavors.routing.routes import Files, is_within
from marktidy.links.addresses import parse_address
from marktidy.links.mentions import WrittenLink


def listing_files(flavor: Flavor, files: Files) -> Iterator[str]:
    """The files of the site's configuration that may name pages."""
    for listing in flavor.mentions.listings:
        # A project that is too large to walk still has the files that are known by name.
        with suppress(MarktidyError):
            is_below = listing.below and files.kind(listing.below) == "folder"
            paths = files.under(listing.below) if is_below else flavor.configuration
            found = (path for path in paths if _lists(listing, flavor, path))
            yield from (path for path in found if files.kind(path) == "file")


def listing_of(flavor: Flavor, file: str) -> Listing | None:
    return next((each for each in flavor.mentions.listings if _lists(each, flavor, file)), None)


def entries_in(flavor: Flavor, file: str, text: str) -> tuple[list[WrittenLink], list[str]]:
    """The mentions in such a file, in order, and its lines."""
    # Imported here because a project that is no site needs no reader of scripts.
    from marktidy.flavors.mentions.scalars import picked

    lines = split_lines(text)[0]
    source, listing = SourceMap(lines), listing_of(flavor, file)
    found = picked(source.text, posixpath.splitext(file)[1], listing.pick) if listing else []
    return [
        WrittenLink(
            address,
            kind,
            source.span(value.start, value.end),
            source.text[value.start : value.end],
            value.quoting,
        )
        for kind, value in found
        if (address := parse_address(str(value), kind)) and address.path
    ], lines


def _lists(listing: Listing, flavor: Flavor, path: str) -> bool:
    if not listing.name.search(path):
        return False
    return is_within(path, listing.below) if listing.below else path in flavor.configuration
