"""What applications add to a link: a redirect, a tooltip, a counter, or a whole card."""

from urllib.parse import unquote

from marktidy.from_html.page import HEADINGS, Page, texts_in
from marktidy.html.tree import Element
from marktidy.patterns import regex

_REDIRECT = regex(
    r"https?://(?:(?:www\.)?google\.[a-z.]{2,6}/url|\w+\.safelinks\.protection\.outlook\.com/)"
    r"\?(?:[^&]*&)*?(?:q|url)=([^&]+)"
)
_BLOCKS = ", ".join(("div", "p", "li", *HEADINGS))
_COUNTER = regex(r"\+[0-9]+")


def unwrap_redirects(page: Page) -> None:
    """Restores the links that Google and Outlook send through an address of their own."""
    for link in page.document.select("a:is([href*='url'], [title*='://'])"):
        if found := _REDIRECT.match(link.attr("href") or ""):
            link.attrs["href"] = unquote(found[1])
        # Such a tooltip only tells where the link leads.
        if "://" in (link.attr("title") or ""):
            del link.attrs["title"]


def unwrap_titles(page: Page) -> None:
    """Makes one line of a tooltip that the page's source wraps."""
    for element in page.body.select("[title*='\\a ']"):
        lines = (element.attr("title") or "").split("\n")
        # Without indentation, a line end is meant.
        if any(line.startswith((" ", "\t")) for line in lines[1:]):
            element.attrs["title"] = " ".join(" ".join(lines).split())


def remove_citation_counters(page: Page) -> None:
    """Removes the `+2` of a chat assistant's citation, and the further sources that it hides."""
    for pill in page.body.select("[data-testid*=citation]"):
        # The link in which a counter was last seen.
        counted: Element | None = None
        for text in texts_in(pill):
            link = text.closest("a")
            if _COUNTER.fullmatch(text.data.strip()):
                counted = link
                text.extract()
            elif link is not None and link == counted:
                text.extract()


def link_only_titles(page: Page) -> None:
    """Moves a link around several blocks to their title, so that it is not repeated in each."""
    for card in page.document.select("a[href]:has(> div, > p)"):
        lines = [
            one for one in card.select(_BLOCKS) if one.text.strip() and not one.select_one(_BLOCKS)
        ]
        if len(lines) < 2:
            continue
        title = next((line for line in lines if line.tag in HEADINGS), lines[0])
        title.wrap_children(Element("a", {"href": card.attr("href") or ""}))
        card.tag = "div"
