"""Writes plain HTML as Markdown. What each application adds to HTML is undone in `sources`."""

from marktidy.from_html.emitter import blocks, inlines, lists, tables, vocabulary
from marktidy.from_html.emitter.writer import Handler
from marktidy.from_html.page import HEADINGS

# Any other element is a plain block if the writer knows it as one, and otherwise just its content.
HANDLERS: dict[str, Handler] = {
    "p": blocks.paragraph,
    **dict.fromkeys(HEADINGS, blocks.heading),
    **dict.fromkeys(("pre", "listing", "xmp", "plaintext"), blocks.code_block),
    "blockquote": blocks.quote,
    "hr": blocks.rule,
    "dt": blocks.term,
    "details": blocks.details,
    vocabulary.FOOTNOTE: blocks.footnote,
    vocabulary.DISPLAY_MATH: blocks.display_math,
    vocabulary.MARKDOWN_BLOCK: blocks.markdown,
    **dict.fromkeys(("ul", "ol", "menu", "dir"), lists.whole_list),
    "li": lists.item,
    "input": lists.form_field,
    "table": tables.table,
    **dict.fromkeys(inlines.EMPHASIS, inlines.emphasis),
    **dict.fromkeys(inlines.KEPT_TAGS, inlines.kept_tag),
    **dict.fromkeys(("code", "tt", "samp"), inlines.code),
    **dict.fromkeys(("button", "textarea", "option", "text"), inlines.set_apart),
    "a": inlines.link,
    "img": inlines.image,
    "br": inlines.line_break,
    "q": inlines.quotation,
    vocabulary.ANCHOR: inlines.anchor,
    vocabulary.FOOTNOTE_REFERENCE: inlines.footnote_reference,
    vocabulary.INLINE_MATH: inlines.math,
    vocabulary.MARKDOWN_INLINE: inlines.markdown,
}
