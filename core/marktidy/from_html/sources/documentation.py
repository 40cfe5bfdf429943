"""What documentation sites and wikis add to a page: permalinks, edit links and signatures."""

import re

from marktidy.from_html.page import HEADINGS, Page, element_before, names, outermost
from marktidy.html.tree import Element, Text
from marktidy.patterns import regex

_WIKI_LINKS = ("mw-editsection", "mw-jump-link")
_PERMALINKS = names(
    """hash-link header-anchor heading-anchor anchor anchor-link doc-anchor mark permalink"""
)
# A link in a heading that has one of these for its text, and whose tag tells its purpose.
_LINK_LABELS = frozenset({"permalink", "link", "anchor", "edit", "编辑", "編集"})
_LINK_PURPOSE = regex(r"perma|anchor|action=edit|/edit\b", re.IGNORECASE)
_PERMALINK_SYMBOLS = " \t\n\xa0\u200b#¶§🔗⚓\ufe0f\uf0c1"


def tidy_documentation(page: Page) -> None:
    page.remove_classes(_WIKI_LINKS)
    for heading in page.with_tag(HEADINGS):
        for link in heading.select("a"):
            _remove_permalink(page, heading, link)
    if "headerlink" in page.classes:
        page.body.remove("a.headerlink")
    for element in page.with_class(_PERMALINKS):
        # Some sites give the class to a link around the heading's own text.
        if element.tag == "a" and _is_only_a_symbol(element):
            if (before := element_before(element)) and before.tag in HEADINGS:
                page.permalinks[element.attr("href") or ""] = before
            element.extract()
    for citation in page.with_class(("citation",)):
        # Wikipedia turns the italics of `cite` off.
        if citation.tag == "cite":
            citation.tag = "span"
    for menu in outermost(page.with_tag(("nav", "header", "footer"))):
        # Only a style sheet keeps these apart.
        for link in menu.select("a + a"):
            if type(link.previous_sibling) is Element:
                link.insert_before(Text(" "))
    if "sig" in page.classes:
        # Sphinx sets a signature in a code font, with its parameters in italics.
        for signature in page.body.select("dt.sig"):
            if signature.find("a"):
                signature.strip_tags("em")
            else:
                signature.text = signature.text.strip()
            signature.wrap_children(Element("code"))


def _is_only_a_symbol(link: Element) -> bool:
    text = link.text
    is_picture = not text.strip() and link.select_one("img[alt]") is not None
    return not (is_picture or text.strip(_PERMALINK_SYMBOLS))


def _remove_permalink(page: Page, heading: Element, link: Element) -> None:
    address = link.attr("href") or ""
    _, is_fragment, fragment = address.partition("#")
    text = link.text.strip()
    is_labelled = text.strip("[]").lower() in _LINK_LABELS and text != heading.text.strip()
    if is_fragment and _is_only_a_symbol(link):
        page.permalinks[address] = heading
        link.extract()
    elif is_labelled and _LINK_PURPOSE.search(link.html.partition(">")[0]):
        link.extract()
    elif is_fragment and (link.has_class("header") or _has_id(heading, fragment)):
        page.permalinks[address] = heading
        link.tag = "span"
    elif is_fragment and link.has_class("toc-backref"):
        link.tag = "span"


def _has_id(heading: Element, fragment: str) -> bool:
    parent = heading.parent
    around = parent.attr("id") if isinstance(parent, Element) else None
    return bool(fragment) and fragment in (heading.attr("id"), around)
