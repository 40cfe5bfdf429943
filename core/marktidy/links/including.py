"""The links that reach a file's headings by way of a page that includes it."""

from collections.abc import Iterator
from functools import cache

from marktidy.errors import MarktidyError
from marktidy.flavors import Flavor
from marktidy.links.index import Entry, Index
from marktidy.links.instructions import KINDS_OF_PROSE
from marktidy.links.mentions import WrittenLink
from marktidy.links.resolving import flavor_of_link, parts_in, targets_in
from marktidy.links.targets import Targets
from marktidy.workspace.snapshot import Snapshot


def links_into(
    index: Index, snapshot: Snapshot, file: str
) -> Iterator[tuple[str, Entry, list[WrittenLink]]]:
    """The pages that link to the file, or to an anchor that another page includes from it."""

    @cache
    def anchors_of(page: str, flavor: Flavor) -> dict[str, Targets]:
        """The page's own anchors, and then those of each of its parts."""
        try:
            own = targets_in(snapshot, page, flavor)
        except MarktidyError:
            return {}
        return {page: own} | parts_in(snapshot, page, flavor, own).files

    def leads_to_the_file(link: WrittenLink, page: str, flavor: Flavor) -> bool:
        fragment = link.address.fragment
        if not fragment or link.kind not in KINDS_OF_PROSE:
            return False
        parts = anchors_of(page, flavor_of_link(link.address, flavor)).items()
        return file == next((path for path, known in parts if known.find(fragment)), None)

    found = {page: (entry, list(links)) for page, entry, links in index.links_to(snapshot, file)}
    for including in _pages_including(index, snapshot, file):
        for page, entry, links in list(index.links_to(snapshot, including)):
            if reaching := [
                each for each in links if leads_to_the_file(each, including, entry.flavor)
            ]:
                found.setdefault(page, (entry, []))[1].extend(reaching)
    return ((page, entry, links) for page, (entry, links) in found.items())


def _pages_including(index: Index, snapshot: Snapshot, file: str) -> list[str]:
    """The pages that include or import the file, directly or through other files."""
    paths = [file]
    for path in paths:
        for page, _, links in index.links_to(snapshot, path):
            if page not in paths and any(link.kind not in KINDS_OF_PROSE for link in links):
                paths.append(page)
    return paths[1:]
