"""The parsed HTML, with a quick way to tell what is in it."""

from collections.abc import Collection, Iterable

from marktidy.errors import MarktidyError
from marktidy.from_html.css import style_of
from marktidy.html.tree import Axis, Document, Element, Node, Text
from marktidy.patterns import regex


def names(spaced: str) -> frozenset[str]:
    return frozenset(spaced.split())


HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
ANY_HEADING = ", ".join(HEADINGS)
NEVER_SHOWN = names(
    """script style iframe object embed applet noscript noembed noframes template title datalist
    canvas desc metadata defs symbol annotation annotation-xml xml
    clipboard-copy mat-icon tool-tip"""
)
_LISTED_TAGS = NEVER_SHOWN | names(
    """h1 h2 h3 h4 h5 h6 math mjx-container math-renderer select dialog button font table
    img video audio pre ol nav header footer mark"""
)

_HOLD_A_LINE = frozenset({"p", "div", *HEADINGS})
_NUMBER = regex(r"\s*\+?0*([0-9]{1,9})")

MAX_ELEMENTS = 600_000
# Each of these is several times the work of a plain element.
_MAX_LISTED = 200_000
_LISTED = "styled elements, headings, pictures, tables, formulas and the like"


class Page:
    """The parsed HTML, with lists of the elements that many clean-ups search for.

    The lists are of the page as it was read, and may hold elements that have since been removed.
    `document.select` is the quickest search for a selector that ends in one tag's name: it is
    answered from an index, which lasts until the tree next changes.
    """

    def __init__(self, document: Document, base_url: str) -> None:
        self.document = document
        self.body = body_of(document)
        self.base_url = base_url
        # Only a template could hold what a search of the document would find outside the body.
        named = head_of(document).remove("template").select_one("meta[name=generator i]")
        self.generator = (named.attr("content") or "") if named else ""
        values = document.xpath("descendant::*/@class")
        assert isinstance(values, list)
        self.classes = set(" ".join(map(str, set(values))).split())
        self.with_role = self.body.select("[role]")
        self._tagged = [(one.tag, one) for one in self.body.iter_elements(_LISTED_TAGS)]
        self.read_styles()
        # What clean-ups have found out, for later ones and for the caller.
        self.is_from_code_editor = False
        self.word_processor_text: list[Element] = []
        # The heading that each permalink stood beside, by the permalink's address.
        self.permalinks: dict[str, Element] = {}
        # For each heading that the page links to, the addresses of those links.
        self.links_to_headings: dict[Element, list[str]] = {}

    def read_styles(self) -> None:
        styled = self.body.select("[style]")
        if len(styled) + len(self._tagged) > _MAX_LISTED:
            raise MarktidyError(f"the HTML is over the limit of {_MAX_LISTED:,} {_LISTED}")
        self.styled = [(one, style_of(one)) for one in styled]

    def with_tag(self, tags: Collection[str]) -> list[Element]:
        assert _LISTED_TAGS.issuperset(tags)
        return [element for tag, element in self._tagged if tag in tags]

    def with_class(self, classes: Collection[str]) -> list[Element]:
        if self.classes.isdisjoint(classes):
            return []
        return self.body.select(self.selector_for(classes))

    def selector_for(self, classes: Collection[str]) -> str:
        """A selector for those of the classes that the page has, or "" if it has none."""
        return ", ".join(["." + name for name in self.classes.intersection(classes)])

    def remove_classes(self, classes: Collection[str]) -> None:
        for element in self.with_class(classes):
            element.extract()


def check_element_count(count: int) -> None:
    if count > MAX_ELEMENTS:
        raise MarktidyError(f"the HTML is over the limit of {MAX_ELEMENTS:,} elements")


def body_of(document: Document) -> Element:
    return document.find("body") or Element("body")


def head_of(document: Document) -> Element:
    return document.find("head") or Element("head")


def classes_of(element: Element) -> list[str]:
    return (element.attr("class") or "").split()


def number_of(element: Element, attribute: str, default: int) -> int:
    """The attribute's value, read as a browser reads a count."""
    value = element.attr(attribute)
    found = _NUMBER.match(value) if value else None
    return int(found[1]) if found else default


def parent_of(node: Node) -> Element | None:
    parent = node.parent
    return parent if isinstance(parent, Element) else None


def enclosing(node: Node, selector: str) -> Element | None:
    """The innermost element around the node that matches. Unlike `closest`, never the node."""
    parent = parent_of(node)
    return parent.closest(selector) if parent else None


def child_elements(parent: Node, *tags: str) -> list[Element]:
    """The children that have one of the tags or, given no tags, all that are elements."""
    return parent.find_all([*tags] or None, axis=Axis.CHILDREN)


def has_substance(node: Node) -> bool:
    """Whether the node is an element, or text that is more than whitespace."""
    return type(node) is Element or (type(node) is Text and bool(node.data.strip()))


def texts_in(parent: Node) -> list[Text]:
    return [node for node in parent.descendants if type(node) is Text]


def element_before(node: Node) -> Element | None:
    """The element just before the node, with nothing but whitespace between them."""
    return _first_element(node.previous_siblings)


def element_after(node: Node) -> Element | None:
    return _first_element(node.next_siblings)


def outermost(elements: Iterable[Element]) -> list[Element]:
    """The elements that are not inside another of them. They must come in document order."""
    kept: list[Element] = []
    for element in elements:
        if not kept or kept[-1] not in element.ancestors:
            kept.append(element)
    return kept


def insert_at_start(block: Element, node: Node) -> None:
    """Puts the node on the block's first line, which may be that of a block inside it."""
    while (first := _first_element(block)) and first.tag in _HOLD_A_LINE:
        block = first
    block.insert(0, node)


def replace(node: Node, *others: Node) -> None:
    """Puts the others in the node's place, unless an earlier step has taken it out."""
    if node.parent is not None:
        node.replace_with(*others)


def _first_element(nodes: Iterable[Node]) -> Element | None:
    """The first of the nodes that has substance, if that is an element."""
    first = next(filter(has_substance, nodes), None)
    return first if type(first) is Element else None
