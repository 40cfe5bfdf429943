"""Links from one part of the page to another, whose targets Markdown would leave without a name."""

from itertools import chain, islice
from urllib.parse import unquote

from marktidy.from_html.emitter.vocabulary import ANCHOR
from marktidy.from_html.page import ANY_HEADING, HEADINGS, Page, enclosing
from marktidy.html.tree import Element, Node, Text

_TAKES_NO_ANCHOR = "pre, code, a[href], summary"
# How far an empty anchor may be from what it marks.
_MOST_NODES = 100
# GitHub puts this before every id, and a script makes the links work.
_GITHUB_PREFIX = "user-content-"


def find_link_targets(page: Page) -> None:
    """Notes the headings that are linked to, and gives any other target an anchor."""
    links = _links_by_name(page)
    if not links:
        return
    targets = {_name(address): heading for address, heading in page.permalinks.items()}
    named = {"name": page.document.select("a[name]"), "id": page.body.select("[id]")}
    for attribute, found in named.items():
        for element in reversed(found):
            targets[(element.attr(attribute) or "").removeprefix(_GITHUB_PREFIX)] = element
    for name, addresses in links.items():
        if not name or name not in targets:
            continue
        target = targets[name]
        heading = target.closest(ANY_HEADING)
        shown = target if heading else _first_shown(target)
        if heading := heading or shown.closest(ANY_HEADING):
            page.links_to_headings.setdefault(heading, []).extend(addresses)
        # A heading in a cell has no anchor. A link that leads to the web lives without one.
        needs_anchor = heading is None or heading.closest("td, th")
        if needs_anchor and not page.base_url and addresses[0].startswith("#"):
            _put_anchor(shown, addresses[0])


def _links_by_name(page: Page) -> dict[str, list[str]]:
    """The page's links to itself, by target. Permalinks show which full address is its own."""
    own = {address.partition("#")[0] for address in ("", page.base_url, *page.permalinks)}
    links: dict[str, list[str]] = {}
    selector = "a[href^='#']" if own == {""} else "a[href*='#']"
    for address in {link.attr("href") or "": None for link in page.document.select(selector)}:
        if address.partition("#")[0] in own:
            links.setdefault(_name(address), []).append(address)
    return links


def _name(address: str) -> str:
    return unquote(address.partition("#")[2]).removeprefix(_GITHUB_PREFIX)


def _first_shown(target: Element) -> Node:
    """Where a reader who follows the link starts to read."""
    for node in islice(chain([target], target.descendants, target.following), _MOST_NODES):
        is_picture = type(node) is Element and node.tag == "img"
        if is_picture or (type(node) is Text and node.data.strip()):
            return node
    return target


def _put_anchor(shown: Node, address: str) -> None:
    anchor = Element(ANCHOR, {"href": address})
    if type(shown) is Element and shown.tag in HEADINGS:
        shown.insert(0, anchor)
        return
    while outer := enclosing(shown, _TAKES_NO_ANCHOR):
        shown = outer
    if shown.parent is not None:
        shown.insert_before(anchor)
