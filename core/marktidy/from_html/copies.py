"""What was copied, as opposed to the HTML that a browser or an editor made of it."""

from itertools import islice

from marktidy.document import Document
from marktidy.document.inline.inlines import inlines
from marktidy.from_html.emitter import HANDLERS
from marktidy.from_html.page import HEADINGS, Page
from marktidy.html.tree import Element, Node, Text

# The elements that say more than plain text can.
_FORMATTING = frozenset(HANDLERS) - {"p", "br", "q", "button", "textarea", "option", "text"}
_WRAPPERS = (*HEADINGS, "ul", "ol", "li", "dl", "dt", "dd", "blockquote", "pre")
_CHARACTERS_EXAMINED = 5000
_MORE_THAN_A_LINE = ", ".join((*_WRAPPERS, "p", "div", "table", "hr", "input"))


def plain_text_of(page: Page) -> str:
    """The page as plain text, for a client that does not send the clipboard's own."""
    return "\n\n".join([one.text for one in page.body.select("p")]) or page.body.text


def has_formatting(page: Page) -> bool:
    return any(map(_adds_to_text, page.body.iter_elements(_FORMATTING)))


def is_editors_code(page: Page) -> bool:
    if not page.is_from_code_editor or page.body.select_one("p") is not None:
        return False
    formatting = filter(_adds_to_text, page.body.iter_elements(_FORMATTING))
    return all(one.tag in ("pre", "code") for one in formatting)


def is_text_file(page: Page) -> bool:
    """Whether the page is a text file as a browser shows it: one `pre` with no styling."""
    chain = _sole_descendants(page.body)
    if [one.tag for one in chain] != ["pre"] or page.classes:
        return False
    style = chain[0].attr("style") or ""
    if any(name in style for name in ("font-family", "background", "padding")):
        return False
    # Chromium and Safari wrap its lines. Without that style, it may be a plain page's code.
    return ("pre-wrap" in style and "break-word" in style) or _reads_as_markdown(chain[0].text)


def is_just_address(page: Page, address: str) -> bool:
    """Whether the page links to nothing else, as a shortened address does."""
    targets = {(one.attr("href") or "").rstrip("/") for one in page.body.select("a[href]")}
    return targets <= {address.rstrip("/")} and page.body.select_one("img") is None


def fits_in_link(page: Page) -> bool:
    """Whether the page can be a link's text: it has no blocks, and no links of its own."""
    chain = _sole_descendants(page.body)
    innermost = chain[-1] if chain else page.body
    is_one_line = innermost.select_one(_MORE_THAN_A_LINE) is None
    return is_one_line and page.body.select_one(", ".join(("a[href]", *_WRAPPERS))) is None


def unwrap_single_line(page: Page) -> None:
    """Takes a few copied words out of the heading, item or code block around them."""
    chain = _sole_descendants(page.body)
    if not chain or chain[-1].select_one(_MORE_THAN_A_LINE) is not None:
        return
    if code := next((one for one in chain if one.tag == "pre"), None):
        line = code.text.strip()
        if "\n" in line:
            return
        code.replace_with(Element("code", {}, [Text(line)]))
    for element in chain:
        if element.tag in _WRAPPERS:
            element.tag = "span"


def _reads_as_markdown(text: str) -> bool:
    """Whether the text has two kinds of Markdown. One is not enough: `#` may be a comment."""
    blocks = Document(text[:_CHARACTERS_EXAMINED]).blocks
    kinds = {node.kind for block in blocks for node in block.nodes}
    kinds.update(inline.kind for block in blocks for inline in inlines(block))
    return len(kinds & {"heading", "item", "table", "block_quote", "link", "image", "code"}) > 1


def _sole_descendants(parent: Node) -> list[Element]:
    """The elements that each hold all that shows, the outermost first."""
    chain = []
    while len(shown := list(islice(filter(_shows, parent), 2))) == 1 and type(shown[0]) is Element:
        parent = shown[0]
        chain.append(parent)
    return chain


def _shows(node: Node) -> bool:
    if type(node) is Element:
        is_empty = node.tag in ("p", "div", "br", "meta") and not node.text.strip()
        return not is_empty or node.select_one(":not(br)") is not None
    return type(node) is Text and bool(node.data.strip())


def _adds_to_text(element: Element) -> bool:
    if element.tag == "a":
        address = element.attr("href") or ""
        text = element.text.strip()
        return bool(address and text) and address.rstrip("/") != text.rstrip("/")
    has_content = bool(element.text.strip() or element.attr("label"))
    return has_content or element.tag in ("img", "hr", "input")
