"""Works out the anchors that the page's headings will get, for the links that lead to them."""

from marktidy.flavors.flavor import Anchors, Numbering
from marktidy.from_html.emitter.writer import Writer
from marktidy.from_html.page import HEADINGS, Page
from marktidy.headings.titles import markdown_title
from marktidy.html.addresses import as_fragment
from marktidy.html.tree import Element

# With any other element inside it, a heading's Markdown may read differently from its text.
_MORE_THAN_TEXT = ":not(a, b, code, em, i, strong)"


def move_heading_links(writer: Writer, page: Page, rule: Anchors) -> None:
    if not page.links_to_headings or writer.one_line:
        return
    numbering = Numbering(rule, writer.place.anchors)
    for heading in page.body.iter_elements(HEADINGS):
        if not heading.closest("td, th"):
            anchor = numbering.unique(_slug(writer, heading, rule))
            for address in page.links_to_headings.get(heading, ()):
                writer.addresses.moved[address] = "#" + as_fragment(anchor)


def _slug(writer: Writer, heading: Element, rule: Anchors) -> str:
    text = heading.text
    if text.isprintable() and heading.select_one(_MORE_THAN_TEXT) is None and "  " not in text:
        return rule.slug(text.strip())
    return markdown_title(writer.line_of(heading), rule).slug
