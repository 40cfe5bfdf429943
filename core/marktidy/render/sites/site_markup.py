"""Replaces a site's own syntax with Markdown and HTML that show it.

The document has found that syntax. All that is written here still passes the sanitizer.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from operator import attrgetter
from urllib.parse import quote

from marktidy.document import Block
from marktidy.document.blocks import CONTAINERS, PROSE, Node
from marktidy.document.inline.inlines import Inline, inlines, masked
from marktidy.document.prefixes import container_prefix
from marktidy.document.source_map import source_map
from marktidy.flavors import Flavor
from marktidy.patterns import LIST_MARKER, regex
from marktidy.render.fragments import Replacement
from marktidy.render.placement import Placement
from marktidy.render.sanitizing.embedded_html import OWN_CLASS
from marktidy.render.sites.components import (
    as_text,
    component_html,
    container_html,
    instruction_html,
)
from marktidy.workspace.local_files import IMAGE_TYPES

# A line that starts with this is a block of HTML that ends with the line.
_LINE_OF_HTML = "<!---->"
# A line that starts with this is prose, even if a tag follows.
_EMPTY_SPAN = "<span></span>"
_MODULE = regex(r"(?:import|export)\b")
_EXPRESSION_AS_VALUE = regex(r"\s(?:[\w:.-]+\s*=\s*)?\{[{\s]*")
_EXTENSION = regex(r"\.[a-zA-Z]\w{0,5}\Z")
_SIZE = regex(r"([0-9]{1,5})(?:x([0-9]{1,5}))?")
_HIGHLIGHTED = regex(r"(?<![=\\])==(?=[^\s=])(?:[^=\n]|=(?!=))++(?<!\s)==(?!=)")
_ATTRIBUTE_LIST = regex(r"\{:? *(?:[.#]|[\w-]+=)[^{}\n]*\}")
_MARKER = regex(rf"{LIST_MARKER}|\[\^[^\]]+\]:")
_START = attrgetter("start")
_KINDS_WITH_ADDRESS = ("link", "image", "definition", "html", "autolink")


def replacements(block: Block, text: str, placement: Placement, strict: bool) -> list[Replacement]:
    """The replacements in a block. In strict mode, only those of headings and wiki links."""
    starts = source_map(block).starts
    found: list[Replacement] = []
    for node in block.nodes:
        start = starts[node.start] + len(container_prefix(block.lines[node.start]))
        end = starts[node.end] - 1
        if node.kind == "heading":
            found += _heading(block, text, start, starts[max(node.start + 1, node.end - 1)] - 1)
        if not strict and node.kind == "description":
            colon = text.index(":", start)
            found.append((colon, colon + 1, "-"))
            content = end - len(text[colon + 1 : end].lstrip())
            found.append((content, content, f'<span {OWN_CLASS}="description"></span>'))
        elif (
            not strict
            and (html := _block_html(block, node, text, start, end, placement)) is not None
        ):
            filler = f"\n{_LINE_OF_HTML}" * (node.end - node.start - 1)
            found.append((start, end, _LINE_OF_HTML + html.replace("\n", " ") + filler))
        elif node.kind in PROSE or node.kind == "html_block":
            found += _inline_replacements(block, text, start, end, node.kind in PROSE, strict)
    return found


def without_free_indentation(lines: list[str], nodes: list[Node], strict: bool) -> list[str]:
    """MDX's lines, each indented by no more than its quotes and list items take."""
    prefixes, rests = [""] * len(lines), lines.copy()
    for node in nodes:
        numbers, first = range(node.start, node.end), rests[node.start].lstrip(" \t")
        if node.kind == "block_quote":
            for number in numbers:
                prefixes[number] += "> "
                rests[number] = re.sub(r"^[ \t]*> ?", "", rests[number])
        elif node.kind in CONTAINERS and (marker := _MARKER.match(first)):
            indent = " " * (len(marker[0]) + 1 if node.kind == "item" else 4)
            for number in numbers:
                prefixes[number] += indent if number > node.start else f"{marker[0]} "
            column = len(rests[node.start]) - len(first) + marker.end()
            rests[node.start] = " " * column + rests[node.start][column:]
        else:
            # Code keeps what it is indented by beyond its fence.
            most = len(rests[node.start]) - len(first) if node.kind == "code_block" else ""
            for number in numbers:
                rest = re.sub(rf"^[ \t]{{0,{most}}}", "", rests[number])
                starts_html = node.kind == "paragraph" and rest[:1] == "<" and not strict
                rests[number] = _EMPTY_SPAN + rest if starts_html else rest
            if node.kind == "code_block" and not rests[node.end - 1].strip(" \t`~"):
                rests[node.end - 1] = rests[node.end - 1].strip()
    return [prefix + rest for prefix, rest in zip(prefixes, rests, strict=True)]


def _heading(block: Block, text: str, start: int, end: int) -> Iterator[Replacement]:
    flavor, line = block.flavor, text[start:end]
    if flavor.syntax.tight_headings and (marks := re.match(r"#++(?=\S)", line)):
        yield start, start + marks.end(), f"{marks[0]} "
    if flavor.anchors.explicit_ids and (
        suffix := re.search(flavor.anchors.id_suffix, line.rstrip(" \t#"))
    ):
        yield start + suffix.start(), start + suffix.end(), ""


def _block_html(
    block: Block, node: Node, text: str, start: int, end: int, placement: Placement
) -> str | None:
    """The HTML of a node that comrak would not take for one block of it."""
    syntax, line = block.flavor.syntax, block.lines[node.start]
    if node.kind == "container_fence" and syntax.container_fence:
        fence = syntax.container_fence.match(text[start:end])
        return container_html(fence) if fence else None
    if node.kind == "site_code":
        written = text[start:end].strip()
        is_unseen = _MODULE.match(written) or _ATTRIBUTE_LIST.fullmatch(written)
        return "" if is_unseen else instruction_html(written, placement.paired_shortcodes)
    if node.kind == "html_block" and syntax.mdx:
        own = (each for each in inlines(block) if start <= each.start < end and each.kind == "html")
        return "".join(_tag(block, text, each, is_inline=False) for each in own)
    is_tag_line = node.kind == "html_block" and syntax.tag_line and syntax.tag_line.match(line)
    return text[start:end] if is_tag_line and node.end == node.start + 1 else None


def _inline_replacements(
    block: Block, text: str, start: int, end: int, is_prose: bool, strict: bool
) -> Iterator[Replacement]:
    """The replacements in a paragraph, a heading, a table or a block of HTML."""
    flavor = block.flavor
    # Addresses, descriptions of images and the insides of tags, where no HTML can stand.
    plain: list[range] = []
    all_inlines = inlines(block)
    first, last = (bisect_left(all_inlines, at, key=_START) for at in (start, end))
    own = all_inlines[first:last]
    for each in own:
        written, new = text[each.start : each.end], None
        if each.kind == "ref":
            new = quote(each.address, safe="/#", errors="replace")
        elif each.kind in ("wiki", "embed"):
            new = _wiki_link(written, each, flavor, strict)
        elif strict or any(each.start in one for one in plain):
            pass
        elif each.kind == "html" and flavor.syntax.trusts_html:
            new = _tag(block, text, each, is_inline=is_prose)
        elif each.kind in ("site_code", "comment") and is_prose and not each.token:
            is_comment = each.kind == "comment" or written.startswith("%%")
            new = _EMPTY_SPAN if is_comment else f"<code>{as_text(written)}</code>"
        if new is not None and new != written:
            yield each.start, each.end, new + _line_ends(written, new)
        if each.kind in _KINDS_WITH_ADDRESS:
            after_text = each.text_end if each.kind == "link" else each.start
            plain = [one for one in plain if one.stop > each.start] + [range(after_text, each.end)]
            if flavor.syntax.attribute_lists and (found := _ATTRIBUTE_LIST.match(text, each.end)):
                yield found.start(), found.end(), ""
    if not (is_prose or strict) and flavor.syntax.container_fence:
        # A container also ends directly under a tag.
        for fence in flavor.syntax.container_fence.finditer(text, start, end):
            if not fence["name"]:
                yield fence.start("marks"), fence.end(), container_html(fence)
    if is_prose and flavor.syntax.highlights and not strict:
        yield from _highlights_and_block_ids(text[start:end], start, own, flavor)


def _tag(block: Block, text: str, inline: Inline, *, is_inline: bool) -> str:
    assert inline.token
    written = text[inline.start : inline.end]
    # In prose, `List<String>` is no component.
    is_word = is_inline and written[1:-1].isalnum() and f"</{written[1:]}" not in text
    if is_word and not block.flavor.syntax.mdx:
        return written
    if (html := component_html(written, inline.token, is_inline=is_inline)) is not None:
        return html
    if block.flavor.syntax.mdx and "{" in written:
        return _EXPRESSION_AS_VALUE.sub(" ", masked(block)[inline.start : inline.end]).replace(
            "\n", " "
        )
    return written


def _line_ends(written: str, new: str) -> str:
    """A tag that shows nothing, and takes up the lines that the replacement has not."""
    lost = re.findall(r"\n[ \t>]*", written)[new.count("\n") :]
    return f"<span{''.join(f'{each}a' for each in lost)}></span>" if lost else ""


def _wiki_link(written: str, inline: Inline, flavor: Flavor, strict: bool) -> str:
    path, mark, fragment = (part.strip() for part in inline.address.partition("#"))
    first, _, label = written[:-2].partition("|")
    if flavor.syntax.wiki_text_first:
        # After a picture's name come its options.
        label = first[2:].removesuffix("\\") if label and inline.kind == "wiki" else ""
    label = label.strip()
    file = path if _EXTENSION.search(path) or not path else f"{path}.md"
    anchor = fragment if fragment[:1] == "^" else flavor.anchors.slug(fragment.rpartition("#")[2])
    address = quote(file, errors="replace") + mark + quote(anchor, errors="replace")
    if flavor.syntax.wiki_text_first and path.startswith(("https://", "http://")):
        address = quote(inline.address.strip(), safe=":/?#&=%", errors="replace")
    if inline.kind == "embed" and path.lower().endswith(tuple(IMAGE_TYPES)):
        if (size := _SIZE.fullmatch(label.rpartition("|")[2])) and not strict:
            height = f' height="{size[2]}"' if size[2] else ""
            image = f'<img src="{address}" alt="{as_text(path)}" width="{size[1]}"{height}>'
            return _EMPTY_SPAN + image
        return f"![{as_text(label or path)}]({address})"
    name = " > ".join(filter(None, (path, *fragment.split("#"))))
    link = f"[{as_text(label or name)}]({address})"
    return (
        f'<span {OWN_CLASS}="embed">{link}</span>'
        if inline.kind == "embed" and not strict
        else link
    )


def _highlights_and_block_ids(
    run: str, offset: int, own: list[Inline], flavor: Flavor
) -> Iterator[Replacement]:
    """The replacements for `==highlighted==` text, and for the `^id` that ends a block."""
    characters = list(run)
    for each in own:
        characters[each.start - offset : each.end - offset] = "]" * (each.end - each.start)
    prose = "".join(characters)
    for found in _HIGHLIGHTED.finditer(prose):
        start, end = offset + found.start(), offset + found.end()
        yield from ((start, start + 2, "<mark>"), (end - 2, end, "</mark>"))
    for found in re.finditer(flavor.anchors.in_prose, prose) if flavor.anchors.in_prose else ():
        yield offset + found.start(1), offset + found.end(1), f'<a id="{as_text(found[1])}"></a>'
