"""The findings in a project's files as a whole, most of which no editor has open."""

import os
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from marktidy.checks import findings
from marktidy.checks.finding import Finding
from marktidy.checks.links.dead_entries import entry_findings
from marktidy.checks.links.link_inquiry import LinkInquiry
from marktidy.document import Document
from marktidy.flavors import Flavor
from marktidy.flavors.routing.routes import is_markdown
from marktidy.links.listings import listing_files
from marktidy.settings import Settings
from marktidy.workspace.git.attributes import attributes_in
from marktidy.workspace.snapshot import Snapshot


def findings_in_file(
    snapshot: Snapshot, file: str, site: Flavor | None, settings: Settings, inquiry: LinkInquiry
) -> tuple[Document, list[Finding]]:
    """What `marktidy check` reports in a page or, given its `site`, in a file of navigation."""
    document = snapshot.document(file)
    if site and not is_markdown(file):
        found = entry_findings(document, site, settings, snapshot, hints=False, inquiry=inquiry)
        return document, found
    return document, findings(document, settings, snapshot, hints=False, inquiry=inquiry)


def navigation_of(snapshot: Snapshot, flavor: Flavor) -> Iterator[tuple[str, Flavor]]:
    """The files in which the flavor's site lists its pages, each with that site."""
    site = flavor.of_markdown or flavor
    return ((file, site) for file in listing_files(site, snapshot))


class VendoredPages:
    """The pages that a check of the whole project passes over."""

    def __init__(self, root: str) -> None:
        self._root = f"{Path(root)}{os.sep}"
        self._attributes_in = cache(attributes_in)

    def __contains__(self, page: object) -> bool:
        page = Path(str(page))
        attributes = self._attributes_in(f"{page.parent}{os.sep}")
        return attributes.is_vendored(str(page), self._root)
