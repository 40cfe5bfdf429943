"""Leaves each code block as a `pre` of plain text with its language: no gutter, no toolbar."""

from marktidy.from_html.emitter.vocabulary import LANGUAGE
from marktidy.from_html.emitter.writer import PLAIN_BLOCKS
from marktidy.from_html.page import (
    HEADINGS,
    Page,
    child_elements,
    enclosing,
    has_substance,
    names,
    outermost,
    parent_of,
    replace,
)
from marktidy.from_html.sources.code_gutters import remove_gutter_beside, remove_numbers_in_lines
from marktidy.from_html.sources.code_labels import remove_labels_inside
from marktidy.from_html.sources.code_languages import language_of
from marktidy.from_html.sources.code_toolbars import remove_toolbars_around
from marktidy.from_html.sources.monospace import unwrap_source_lines
from marktidy.html.tree import Element, Text
from marktidy.patterns import regex

# Classes that are never anything but a gutter or a toolbar.
_CONTROLS = names(
    """linenos linenodiv lineno rouge-gutter hljs-ln-numbers blob-num line-numbers-rows
    line-numbers-wrapper react-syntax-highlighter-line-number cm-gutters CodeMirror-gutters
    CodeMirror-gutter-wrapper CodeMirror-measure pre-numbering code-snippet__line-index
    zeroclipboard-container copybtn copybutton md-clipboard md-code__nav hljs-button
    copy-code-button"""
)
# Classes that mean the same, but only within a code block.
_CONTROLS_INSIDE = ("ln", "lnt", "gutter", "linenumber", "line-num", "toolbar", "copy-button")
_TOOLBAR_CLASS = regex(
    r"copy-|-copy| copy |toolbar|code-(?:block|header)|clipboard|[ -]lang |language-(?:label|name)"
)
# Code that is laid out in table cells or lines, with no `pre` around it all.
_CODE_LAYOUTS = names(
    """highlighttable rouge-table lntable syntaxhighlighter js-file-line-container cm-content
    CodeMirror-code ql-code-block-container"""
)
# A style sheet keeps the lines of a `code` with one of these.
_BLOCK_CLASSES = ("hljs", "code-block", "block")
_LINE_TAGS = frozenset({"div", "p", "li", "tr", "tbody", "pre"})
_ROW_HOLDERS = ("tr", "tbody", "table", "ol")
_LINE_CLASSES = ("line", "code-line", "token-line", "cm-line")
_ENDS_A_LINE = _LINE_TAGS | {"br", "hr", "ul", "ol", "table", "blockquote", *HEADINGS}
_LONGEST_TOOLBAR = 200


def tidy_code_blocks(page: Page) -> None:
    _gather_layouts(page)
    page.remove_classes(_CONTROLS)
    _find_blocks_without_pre(page)
    # Line numbers that a highlighter styles inline are marked only by this.
    for element, style in page.styled:
        is_gutter = not style.is_selectable and not element.text.strip("0123456789 \n")
        if is_gutter and element.closest("pre"):
            element.extract()
    blocks = page.document.select("pre")
    has_toolbars, has_numbers = _may_have_toolbars(page), "line-number" in page.classes
    controls = page.selector_for(_CONTROLS_INSIDE)
    lines = page.selector_for(_LINE_CLASSES)
    for block in blocks:
        remove_gutter_beside(block)
    for block in blocks:
        if parent_of(block) is None or enclosing(block, "pre"):
            continue
        language = language_of(block)
        label = remove_toolbars_around(block, language) if has_toolbars else ""
        label = remove_labels_inside(block, language) or label
        if controls or has_toolbars or has_numbers:
            block.remove(", ".join(filter(None, ("button, input", controls))))
        for number in block.select(".line-number") if has_numbers else ():
            if number.text.strip().isdigit():
                number.extract()
        if block.text.lstrip()[:1].isdecimal():
            remove_numbers_in_lines(block)
        has_line_spans = bool(lines and block.select_one(lines))
        if has_line_spans or block.select_one(":not(span, code), code + code"):
            label = _reduce_to_text(block, has_line_spans) or label
        elif page.styled and "\xa0" in (text := block.text):
            block.text = text.replace("\xa0", " ")
        if language := language or label:
            block.attrs[LANGUAGE] = language


def _gather_layouts(page: Page) -> None:
    layouts = page.with_class(_CODE_LAYOUTS)
    if not page.classes.isdisjoint(("blob-code", "gutter")):
        cells = page.body.select("td.blob-code, td.gutter + td.code")
        tables = dict.fromkeys(filter(None, (cell.closest("table") for cell in cells)))
        layouts += [table for table in tables if not table.closest(".syntaxhighlighter")]
    for layout in outermost(layouts):
        if layout.tag not in ("div", "table") or layout.closest("pre"):
            continue
        layout.remove("td.gutter, td.linenos, td.lntd:first-child, .toolbar, .rouge-gutter")
        # MkDocs puts the file's name in a header cell.
        for title in layout.select("th"):
            title.tag = "p"
            layout.insert_before(title)
        blocks = layout.select("pre")
        if len(blocks) == 1 and blocks[0].text.strip() == layout.text.strip():
            blocks[0].attrs["data-language"] = language_of(blocks[0]) or language_of(layout)
            replace(layout, blocks[0])
        else:
            layout.tag = "pre"


def _may_have_toolbars(page: Page) -> bool:
    """Whether to search around the code blocks, which is slow and on most pages in vain."""
    classes = f" {' '.join(page.classes).lower()} "
    has_class = _TOOLBAR_CLASS.search(classes) is not None
    return has_class or len(page.classes) < 20 or bool(page.with_tag(("button",)))


def _find_blocks_without_pre(page: Page) -> None:
    for block in page.document.select("code pre"):
        if (wrapper := block.closest("code")) and not wrapper.closest("pre"):
            wrapper.tag = "div"
    styled = [one for one, style in page.styled if one.tag == "code" and style.keeps_line_ends]
    for element in (*page.with_class(_BLOCK_CLASSES), *styled):
        if "\n" not in element.text.strip() or element.closest("pre, p"):
            continue
        if element.tag == "code":
            element.wrap(Element("pre"))
        elif (
            element.tag == "div" and element.has_class("code-block") and not child_elements(element)
        ):
            element.tag = "pre"
    for element in dict.fromkeys(filter(None, map(parent_of, page.document.select("code > br")))):
        if not element.closest("pre") and _stands_alone(element):
            unwrap_source_lines(element)
            element.wrap(Element("pre"))


def _stands_alone(code: Element) -> bool:
    """Whether the code has several lines, and shares none of them with a sentence."""
    for siblings in (code.previous_siblings, code.next_siblings):
        near = next(filter(has_substance, siblings), None)
        if near is not None and not (type(near) is Element and near.tag in _ENDS_A_LINE):
            return False
    parent = parent_of(code)
    is_in_block = parent is not None and parent.tag in PLAIN_BLOCKS | {"p", "li", "blockquote"}
    return is_in_block and len(list(code.stripped_strings)) > 1


def _reduce_to_text(block: Element, has_line_spans: bool) -> str:
    """Leaves only the block's code, and returns the language that a toolbar in it named."""
    label = ""
    # Chat assistants put the whole panel in the `pre`, and the code deep within it.
    inner = block.select_one(":scope div > code, :scope div > pre, :scope .cm-content")
    if inner is not None and len(block.text) - len(inner.text) < _LONGEST_TOOLBAR:
        label = remove_toolbars_around(inner, "", within=block)
    if not has_line_spans:
        block.strip_tags("span").normalize()
    parts: list[str] = []
    _add_text(block, parts)
    block.clear()
    block.append(Element("code", None, [Text("".join(parts).replace("\xa0", " "))]))
    return label


def _add_text(parent: Element, parts: list[str]) -> None:
    """Adds the text as it is laid out, in which each line may be an element."""
    children = [one for one in parent if type(one) is Element or type(one) is Text]
    lines = {one for one in children if type(one) is Element and _is_line(one, parent)}
    # Between such lines, a line end is only the layout of the source.
    has_blocks = parent.tag in _ROW_HOLDERS or any(one.tag != "span" for one in lines)
    others = [one for one in children if one not in lines and one.text.strip()] if lines else []
    for child in children:
        if type(child) is not Element:
            text = child.text
            is_layout = has_blocks and not (others and parts) and text.isspace() and "\n" in text
            if text and not is_layout:
                parts.append(text)
        elif child.tag == "br":
            parts.append("\n")
        elif child not in lines:
            _add_text(child, parts)
        else:
            if parts and not parts[-1].endswith("\n"):
                parts.append("\n")
            count = len(parts)
            _add_text(child, parts)
            # Among lines, an empty one is a blank line. Elsewhere it is what was a toolbar.
            is_blank = len(parts) == count and len(lines) > 1 and not others
            if is_blank or (len(parts) > count and not parts[-1].endswith("\n")):
                parts.append("\n")


def _is_line(element: Element, parent: Element) -> bool:
    if element.tag in _LINE_TAGS:
        return True
    after = element.next_sibling
    if type(after) is not Element or after.tag != element.tag:
        return False
    # With nothing between them, only a style sheet's `display: block` keeps them apart.
    if element.tag == "code":
        return parent.tag == "pre"
    return any(map(element.has_class, _LINE_CLASSES))
