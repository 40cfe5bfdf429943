"""Paragraphs, headings, code, quotes and the other blocks but lists and tables."""

from html import escape

from marktidy.from_html.emitter import inlines, vocabulary
from marktidy.from_html.emitter.escaping import escape_literal
from marktidy.from_html.emitter.joining import CLOSED, LISTS, PARAGRAPH, QUOTE, SET_OFF, join_blocks
from marktidy.from_html.emitter.marks import BREAK
from marktidy.from_html.emitter.spans import fence_for, tex_lines
from marktidy.from_html.emitter.writer import Writer
from marktidy.from_html.page import child_elements
from marktidy.html.tree import Element, Text
from marktidy.patterns import regex

_CLOSING_HASHES = regex(r"(?:^|(?<= ))#+$")
_LAST_HASH = regex(r"(?<!\\)((?:\\\\)*+)\\?#$")
_COLONS = regex(":::+")
_LANGUAGE = regex(r"[^\s`\x00-\x1f]+")


def paragraph(writer: Writer, element: Element) -> None:
    writer.end_run()
    if writer.item and writer.item.depth == writer.depth:
        writer.loose = True
    writer.in_paragraph = True
    writer.walk(element)
    writer.end_run()
    writer.in_paragraph = False


def heading(writer: Writer, element: Element) -> None:
    if writer.one_line:
        term(writer, element)
        return
    writer.end_run()
    text = writer.line_of(element)
    if text.endswith("#") and writer.dialect.spelling.strips_final_hash:
        text = _LAST_HASH.sub(r"\1&#35;", text)
    elif text.endswith("#"):
        text = _CLOSING_HASHES.sub(r"\\\g<0>", text)
    # A heading that only held an icon or a spacer goes.
    if text or not len(element):
        writer.blocks.append((CLOSED, f"{'#' * int(element.tag[1])} {text}".rstrip(" ")))


def term(writer: Writer, element: Element) -> None:
    """Writes the term of a definition, or a heading within a cell, in bold."""
    writer.end_run()
    if inlines.STRONG in writer.open:
        writer.walk(element)
    else:
        writer.walk_between(inlines.STRONG, element)
    writer.end_run()


def code_block(writer: Writer, element: Element) -> None:
    writer.end_run()
    code = element.text
    if writer.one_line:
        for number, line in enumerate(code.strip("\n").split("\n")):
            if number:
                writer.parts.append(BREAK)
            if line.strip():
                inlines.code(writer, Element("code", None, [Text(line)]))
        writer.end_run()
    elif code.strip() and _takes_no_fence(writer):
        _indented_code(writer, code)
    elif code.strip() or element.select_one("code"):
        found = _LANGUAGE.match(element.attr(vocabulary.LANGUAGE) or "")
        language = escape_literal(found[0]) if found else ""
        fence = fence_for(code)
        end = "\n" if code and not code.endswith("\n") else ""
        writer.blocks.append((CLOSED, f"{fence}{language}\n{code}{end}{fence}"))


def _takes_no_fence(writer: Writer) -> bool:
    is_nested = writer.depth > 0 or writer.place.is_nested
    return is_nested and not writer.dialect.spelling.nested_fences


def _indented_code(writer: Writer, code: str) -> None:
    opens_item = writer.item is not None or writer.place.opens_item
    # After an item's marker, a list or other code, the indentation would be taken for theirs.
    if (opens_item and not writer.blocks) or writer.follows(*LISTS, SET_OFF):
        writer.blocks.append((SET_OFF, "<!-- -->"))
    writer.blocks.append((SET_OFF, "    " + writer.indented(code.strip("\n"), "    ")))


def quote(writer: Writer, element: Element) -> None:
    writer.end_run()
    blocks = writer.blocks_of(element)
    alert = element.attr(vocabulary.ALERT) or ""
    is_alert = alert in vocabulary.ALERTS
    if is_alert and writer.dialect.spelling.admonition != ">" and not writer.one_line:
        writer.blocks.append((SET_OFF, _admonition(writer, alert, join_blocks(blocks))))
        return
    # GitHub shows an alert only at the top level.
    shows_alert = is_alert and not (writer.depth or writer.one_line)
    if is_alert and not shows_alert:
        blocks.insert(0, (PARAGRAPH, f"**{alert.title()}**"))
    if writer.one_line:
        writer.blocks += blocks
    elif blocks or not element.select_one("*"):
        text = join_blocks(blocks)
        if shows_alert:
            text = f"[!{alert.upper()}]\n{text}".rstrip("\n")
        writer.keep_apart_from(QUOTE)
        writer.blocks.append((QUOTE, "> " + writer.indented(text, "> ") if text else ">"))


def _admonition(writer: Writer, alert: str, text: str) -> str:
    spelling = writer.dialect.spelling
    name = spelling.admonition_names[vocabulary.ALERTS.index(alert)]
    if spelling.admonition == "!!!":
        return f"!!! {name}" + writer.indented("\n\n" + text, "    ").rstrip()
    # The outer of two must have the longer fence.
    fence = ":" * (max(map(len, _COLONS.findall(text)), default=2) + 1)
    return f"{fence}{name}\n\n{text}\n\n{fence}"


def rule(writer: Writer, _element: Element) -> None:
    writer.end_run()
    if writer.one_line:
        return
    # Dashes would merge with a bullet or underline the text above, or open front matter.
    text = "___" if writer.item else "---" if writer.blocks or writer.depth else "***"
    writer.blocks.append((CLOSED, text))


def details(writer: Writer, element: Element) -> None:
    writer.end_run()
    if writer.one_line:
        writer.blocks += writer.blocks_of(element)
        return
    spelling = writer.dialect.spelling
    if spelling.drops_html or not spelling.markdown_in_html:
        writer.walk(element)
        writer.end_run()
        return
    attribute = ' markdown="1"' * spelling.needs_markdown_attribute
    opening = f"<details{' open' * (element.attr('open') is not None)}{attribute}>"
    summary = next(iter(child_elements(element, "summary")), None)
    if summary is not None:
        summary.extract()
        if writer.dialect.is_mdx or attribute:
            opening += f"\n<summary{attribute}>{writer.line_of(summary)}</summary>"
        elif summary.select_one("*") is None:
            opening += f"\n<summary>{escape(' '.join(summary.text.split()), False)}</summary>"
        elif label := join_blocks(writer.blocks_of(summary)):
            # Only after a blank line is it read as Markdown.
            opening += f"\n<summary>\n\n{label}\n\n</summary>"
    blocks = writer.blocks_of(element)
    if summary is not None:
        element.insert(0, summary)
    writer.blocks.append((SET_OFF, join_blocks([("", opening), *blocks, ("", "</details>")])))


def footnote(writer: Writer, element: Element) -> None:
    writer.end_run()
    label = inlines.footnote_label(writer, element)
    if writer.place.one_line:
        writer.blocks.append((PARAGRAPH, f"{label}: {writer.line_of(element)}"))
        return
    one_line, writer.one_line = writer.one_line, False
    text = writer.indented(join_blocks(writer.blocks_of(element)), "    ")
    writer.one_line = one_line
    writer.footnotes[label] = f"[^{label}]: {text}".rstrip(" ")


def display_math(writer: Writer, element: Element) -> None:
    if writer.one_line:
        inlines.math(writer, element, "$$")
    elif tex := tex_lines(element.text):
        writer.end_run()
        if inlines.would_break_the_build(writer, tex):
            writer.blocks.append((CLOSED, f"```math\n{tex.strip()}\n```"))
            return
        # A line that would start a block has been joined to the one above it.
        opening = "$$" if tex.startswith(" ") else "$$\n"
        writer.blocks.append((SET_OFF, f"{opening}{tex}\n$$"))


def markdown(writer: Writer, element: Element) -> None:
    writer.end_run()
    if kept := inlines.kept_markdown(writer, element):
        if writer.one_line:
            kept = writer.dialect.break_tag.join(filter(None, kept.split("\n")))
        writer.blocks.append((SET_OFF, kept))
