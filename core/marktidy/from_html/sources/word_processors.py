"""What word processors share: no-break spaces, paragraphs in cells, a quote for each paragraph."""

from marktidy.from_html.emitter.tables import alignment_of
from marktidy.from_html.page import Page, element_before, outermost, texts_in
from marktidy.patterns import regex

# One between two words is meant to hold them together.
_PADDING = regex(r"(?<!\S)\xa0|\xa0(?!\S)")


def tidy_spacing(page: Page) -> None:
    for part in outermost(page.word_processor_text):
        for text in texts_in(part):
            if "\xa0" in (data := text.data):
                text.data = _PADDING.sub(" ", data)
        for quote in part.select("blockquote + blockquote"):
            if (before := element_before(quote)) is not None:
                quote.tag = "div"
                before.append(quote)
        for cell in part.select("td, th"):
            paragraph = cell.select_one("p")
            if paragraph is not None and (alignment := alignment_of(paragraph)):
                cell.attrs["align"] = alignment
