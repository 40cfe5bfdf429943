"""The elements that stay within a line."""

import re
from urllib.parse import unquote

from marktidy.from_html.emitter import marks
from marktidy.from_html.emitter.destinations import destination
from marktidy.from_html.emitter.escaping import SYNTAX, escape_description
from marktidy.from_html.emitter.marks import ATOM, BREAK, END_LINK, LINK, SPAN, Pair
from marktidy.from_html.emitter.spans import code_span, tex_lines
from marktidy.from_html.emitter.writer import Writer
from marktidy.from_html.page import enclosing, texts_in
from marktidy.html.tree import Element, Text
from marktidy.patterns import regex

_EM = (marks.EM, marks.END_EM, "", "")
STRONG = (marks.STRONG, marks.END_STRONG, "", "")
EMPHASIS = {
    **dict.fromkeys(("em", "i", "cite", "dfn", "var"), _EM),
    **dict.fromkeys(("strong", "b"), STRONG),
    **dict.fromkeys(("del", "s", "strike"), (marks.DEL, marks.END_DEL, "", "")),
}
# Markdown has no syntax for these, and they change what the text means.
KEPT_TAGS = {
    tag: (marks.TAG, marks.END_TAG, f"<{tag}>", f"</{tag}>")
    for tag in ("sub", "sup", "kbd", "ins", "mark", "ruby", "rt", "rp")
}
# GitHub draws `**` directly inside `**` as one element.
_STRONG_AGAIN = (marks.TAG, marks.END_TAG, "<strong>", "</strong>")
_DEL_TAG = (marks.TAG, marks.END_TAG, "<del>", "</del>")
_CODE_TAG = (marks.TAG, marks.END_TAG, "<code>", "</code>")
_MAX_REPEATS = 4

_PLAIN_WORDS = regex(f"[^\t\n{marks.SPACES}{SYNTAX}{{]++(?: [^\t\n{marks.SPACES}{SYNTAX}{{]++)*+")
_AUTOLINK = regex(r"https?://[^\s<>\\`]+")
_EMAIL = regex(r"[\w.+-]+@[a-zA-Z0-9]+(?:[.-][a-zA-Z0-9]+)*", re.ASCII)
_ENTITY = regex(r"&#?\w+;")
_SPACE_OR_CONTROL = regex(r"[\x00-\x20]+")
_NOT_OF_AN_ID = regex(r"[^\w.:()-]")
_NOT_OF_A_LABEL = regex(r"[^\w.:-]+")


def emphasis(writer: Writer, element: Element) -> None:
    pair = EMPHASIS[element.tag]
    if pair[0] == marks.DEL and not writer.dialect.spelling.strikethrough:
        pair = _DEL_TAG
    if pair in writer.open and not _nests_on_purpose(writer, element, pair):
        writer.walk(element)
    elif pair is STRONG and [one for one in writer.open if one[0] != marks.TAG][-1:] == [STRONG]:
        writer.walk_between(_STRONG_AGAIN, element)
    else:
        writer.walk_between(pair, element)


def _nests_on_purpose(writer: Writer, element: Element, pair: Pair) -> bool:
    """Whether Markdown made the nested emphasis. An editor's, with attributes, only repeats."""
    repeats = writer.open.count(pair) + writer.open.count(_STRONG_AGAIN)
    if element.tag not in ("em", "strong") or repeats >= _MAX_REPEATS or element.attrs:
        return False
    outer = enclosing(element, element.tag)
    return outer is not None and not outer.attrs


def kept_tag(writer: Writer, element: Element) -> None:
    pair = KEPT_TAGS[element.tag]
    if writer.open.count(pair) < _MAX_REPEATS:
        writer.walk_between(pair, element)
    else:
        writer.walk(element)


def code(writer: Writer, element: Element) -> None:
    if len(element) != 1 or type(only := element[0]) is not Text:
        # A code span holds only text, so links and emphasis go around the pieces of it.
        for text in texts_in(element.strip_tags("code, tt, samp")):
            text.wrap(Element("code"))
        element.tag = "span"
        writer.walk(element)
    elif not (data := only.data):
        return
    # At the start of a paragraph, such a link would be read as a definition. In a cell, the
    # backslash that a pipe gets would show.
    elif (writer.in_link and "]:" in data) or (
        "|" in data and writer.one_line and writer.dialect.has_pipes_in_code
    ):
        writer.walk_between(_CODE_TAG, element)
    else:
        writer.add_atom(SPAN, code_span(data))


def link(writer: Writer, element: Element) -> None:
    href, title = element.attr("href"), element.attr("title")
    if href is None or writer.in_link or not (closing := writer.addresses.end_of_link(href, title)):
        writer.walk(element)
        return
    if writer.addresses.base_url:
        writer.count_copied(len(closing))
    whole, parts = _whole_link(writer, element, href, closing), writer.parts
    # After a `!` the link would be a picture, and only a run's escaping sees that.
    if whole and not (parts and "!" in parts[-1] and whole[0] == "["):
        writer.add_atom(SPAN, whole)
    else:
        writer.in_link = True
        writer.walk_between((LINK, END_LINK, "", closing), element)
        writer.in_link = False


def _whole_link(writer: Writer, element: Element, href: str, closing: str) -> str:
    """The Markdown of a link that is empty, or holds only its address, plain words or code."""
    if len(element) != 1:
        return "[" + closing if not len(element) and _is_all_of_a_paragraph(element) else ""
    if text := _sole_text(element):
        if _can_be_autolink(text, href) and not (element.attr("title") or writer.dialect.is_mdx):
            return f"<{text}>"
        return f"[{text}{closing}" if _PLAIN_WORDS.fullmatch(text) else ""
    only = element[0]
    code = _sole_text(only) if type(only) is Element and only.tag == "code" else ""
    return f"[{code_span(code)}{closing}" if code and "]" not in code and "|" not in code else ""


def _sole_text(element: Element) -> str:
    return only.data if len(element) == 1 and type(only := element[0]) is Text else ""


def _can_be_autolink(text: str, href: str) -> bool:
    if href == text:
        return bool(_AUTOLINK.fullmatch(text)) and not _ENTITY.search(text)
    return href == "mailto:" + text and bool(_EMAIL.fullmatch(text))


def _is_all_of_a_paragraph(element: Element) -> bool:
    """Whether the link is alone in a paragraph. Any other empty link is left from an icon."""
    parent = element.parent
    return (
        isinstance(parent, Element)
        and parent.tag == "p"
        and element.previous_sibling is None
        and element.next_sibling is None
        and set(element.attrs) <= {"href", "title"}
    )


def anchor(writer: Writer, element: Element) -> None:
    address = element.attr("href") or ""
    if address not in writer.addresses.moved:
        name = _NOT_OF_AN_ID.sub(lambda found: f"&#{ord(found[0])};", unquote(address[1:]))
        writer.add_atom(ATOM, f'<a id="{name}"></a>')


def image(writer: Writer, element: Element) -> None:
    source = element.attr("src")
    description = _SPACE_OR_CONTROL.sub(" ", element.attr("alt") or "")
    address = None if source is None else writer.addresses.resolve(source, "image")
    if address is None:
        if description:
            writer.parts.append(f" {description} ")
        return
    writer.count_copied(len(address))
    if not _PLAIN_WORDS.fullmatch(description):
        description = writer.dialect.respell(escape_description(description))
    # GitHub reads `![^` as a footnote.
    if description.startswith("^"):
        description = "\\" + description
    writer.add_atom(ATOM, f"![{description}]({destination(address, element.attr('title'))})")


def line_break(writer: Writer, _element: Element) -> None:
    parts = writer.parts
    if not (writer.in_paragraph or writer.one_line or writer.item):
        # Outside paragraphs, two breaks are how a new paragraph is written.
        last = next((part for part in reversed(parts) if not part.isspace()), "")
        if last == BREAK:
            writer.end_run()
            return
    parts.append(BREAK)


def quotation(writer: Writer, element: Element) -> None:
    writer.parts.append("\u201c")
    writer.walk(element)
    writer.parts.append("\u201d")


def set_apart(writer: Writer, element: Element) -> None:
    """Writes a box within the line, such as a button, with a space on either side."""
    writer.parts.append(" ")
    writer.walk(element)
    writer.parts.append(" ")


def math(writer: Writer, element: Element, fence: str = "$") -> None:
    if tex := tex_lines(element.text).replace("\n", " ").strip():
        if would_break_the_build(writer, tex):
            # GitHub's other spelling of a formula, which is a code span to any other parser.
            tex, fence = code_span(tex), "$"
        writer.add_atom(marks.MATH, fence + tex + fence)


def would_break_the_build(writer: Writer, tex: str) -> bool:
    dialect = writer.dialect
    return dialect.is_mdx and not dialect.spelling.mdx_math and ("{" in tex or "<" in tex)


def footnote_reference(writer: Writer, element: Element) -> None:
    writer.add_atom(marks.FOOTNOTE, f"[^{footnote_label(writer, element)}]")


def footnote_label(writer: Writer, element: Element) -> str:
    label = _NOT_OF_A_LABEL.sub("-", element.attr("label") or "note")
    free, number = label, 1
    while "^" + free.casefold() in writer.place.labels:
        number += 1
        free = f"{label}-{number}"
    return free


def markdown(writer: Writer, element: Element) -> None:
    if kept := kept_markdown(writer, element):
        has_delimiter_at_edge = kept[0] in "*_~" or kept[-1] in "*_~"
        writer.add_atom(marks.MARKDOWN if has_delimiter_at_edge else ATOM, kept)


def kept_markdown(writer: Writer, element: Element) -> str:
    return writer.place.markdown.get(element.attr("key") or "", "")
