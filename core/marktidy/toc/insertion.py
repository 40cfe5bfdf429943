"""Puts a new table of contents into a document, or markers around a list that is one already."""

from marktidy.document import Document, Edit, Position, Span
from marktidy.document.editing import replace_lines
from marktidy.document.lines import BOM, is_blank
from marktidy.document.prefixes import has_text
from marktidy.document.verbatim import verbatim
from marktidy.errors import MarktidyError
from marktidy.headings.attribute_lines import top_with_attributes
from marktidy.headings.headings import Heading, headings
from marktidy.headings.sources import is_preamble
from marktidy.settings import Settings
from marktidy.toc.drawing import ListStyle, new_list
from marktidy.toc.entries import Item, entries_in, read_lists
from marktidy.toc.linking import find_entries
from marktidy.toc.markers import OURS, Options, Toc, new_markers, tocs
from marktidy.toc.pairing import pair_up
from marktidy.toc.selection import levels_asked, levels_listed, listable, scope_of

_OPEN_TO_THE_END = ("code_block", "html_block")

# The shallowest and the deepest level, where a marker is to name them.
Bounds = tuple[int | None, int | None]


def list_lines(document: Document, settings: Settings, below: int = 0) -> list[str]:
    """The entries for the headings from line `below` on."""
    style = ListStyle(document.flavor, [settings.toc.bullet])
    return new_list(_chosen_below(document, settings, below), style)


def insertion_edit(
    document: Document, settings: Settings, line: int, bounds: Bounds = (None, None)
) -> Edit:
    """Puts a marked list above `line`, which `line_for_toc` or `line_below_title` gave."""
    entries = list_lines(document, settings, line)
    start, end = new_markers(document.flavor, *bounds)
    lines = [start, "", *entries, "", end] if entries else [start, "", end]
    if line and not _is_blank_line(document, line - 1):
        lines.insert(0, "")
    if line < len(document.lines) and not _is_blank_line(document, line):
        lines.append("")
    return replace_lines(document, line, line, lines)


def line_for_toc(document: Document, cursor: Position) -> int:
    """The line nearest the cursor above which a TOC cuts nothing in two."""
    line = cursor.line
    is_at_line_start = not document.lines[line][: cursor.column].removeprefix(BOM)
    while line < len(document.lines) and (around := _element_at(document, line)):
        is_at_start = line == around.start and (line > cursor.line or is_at_line_start)
        keeps_attributes = top_with_attributes(document, line) == line
        if is_at_start and keeps_attributes and line >= document.body_start:
            break
        line = around.stop
    if line >= len(document.lines) - 1 and (unclosed := _unclosed_element(document)):
        return unclosed.start
    return _above_preamble(document, line)


def line_below_title(document: Document, settings: Settings) -> int:
    """The line of the first heading or, where that is the page's title, of the second."""
    found = [heading for heading in headings(document) if not heading.written.nested]
    if found and all(heading.level > found[0].level for heading in found[1:]):
        found = found[1:] or found
    if not found or not _chosen_below(document, settings, found[0].lines.start):
        raise MarktidyError("there are no headings to list")
    line = document.nodes_at(found[0].lines.start)[0].start
    return _above_preamble(document, top_with_attributes(document, line))


def unmarked_list(document: Document, line: int) -> Item | None:
    """The list at `line`, if no markers enclose it and most of its links stay within the page."""
    nodes = document.nodes_at(line) if "#" in document.lines[line] else []
    if not nodes or nodes[0].kind != "item" or nodes[-1].kind != "paragraph":
        return None
    if any(toc.closing is None or line in toc.body for toc in tocs(document)):
        return None
    for whole in read_lists(document, headings(document), _list_around(document, line), "")[:1]:
        leaves = [item for item in whole.descendants() if item.links or "](" in item.content]
        entries = [item for item in leaves if item.links and not item.links[0].follows_words]
        if 2 * len(entries) > len(leaves):
            return whole
    return None


def adoption_edits(document: Document, settings: Settings, whole: Item) -> list[Edit]:
    """Markers around the list, with the options that make it keep its levels."""
    lines = _list_around(document, whole.line)
    found = headings(document)
    groups = find_entries(document, found, [whole], lines)
    entries = entries_in(groups)
    pair_up(groups, scope_of(found, entries, lines, OURS, levels=None))
    usual = sorted({heading.level for heading in _chosen_below(document, settings, lines.start)})
    # Where every link is dead, the list's depth is all that there is to go by.
    deepest = max((entry.depth for entry in entries), default=5)
    levels = levels_listed(found, entries) or usual[: deepest + 1]
    bounds: Bounds = (None, None)
    if levels:
        low, high = levels[0], levels[-1]
        needs_low = low < settings.toc.min_level or low > min(usual, default=low)
        needs_high = high > settings.toc.max_level or high < max(usual, default=high)
        bounds = (low if needs_low else None, high if needs_high else None)
    start, end = new_markers(document.flavor, *bounds)
    blank_above = [""] * (lines.start > 0 and not _is_blank_line(document, lines.start - 1))
    return [
        replace_lines(document, lines.start, lines.start, [*blank_above, start, ""]),
        replace_lines(document, lines.stop, lines.stop, ["", end]),
    ]


def closing_edits(document: Document, toc: Toc) -> list[Edit]:
    """The missing end marker, below the list of links that directly follows the start marker."""
    end, rest = toc.body.start, range(toc.body.start, len(document.lines))
    lists = {each.line: each for each in read_lists(document, headings(document), rest, toc.prefix)}
    for line in rest:
        text = document.lines[line]
        if line in lists:
            linked = [
                i for i in lists[line].children if any(e.links for e in (i, *i.descendants()))
            ]
            end = linked[-1].end if linked else end
        if "DON'T EDIT THIS SECTION" in text or "Table of Contents**" in text:
            end = line + 1
        elif has_text(text):
            break
    lines = ["", toc.prefix.rstrip(), toc.prefix + toc.end_marker]
    return [Edit(Span.caret(document.end_of(end - 1)), document.line_end.join(lines))]


def _chosen_below(document: Document, settings: Settings, line: int) -> list[Heading]:
    found = headings(document)
    return listable(found.all[found.count_above(line) :], levels_asked(Options(), settings.toc))


def _list_around(document: Document, line: int) -> range:
    """The lines of the top-level items that stand together with the one at `line`."""
    blocks = document.blocks
    first = last = document.block_index_at(line)

    def is_item(index: int) -> bool:
        return 0 <= index < len(blocks) and [n.kind for n in blocks[index].nodes[:1]] == ["item"]

    def ends_with_item(index: int) -> bool:
        return is_item(index) and sum(node.top_level for node in blocks[index].nodes) == 1

    while ends_with_item(first - 1):
        first -= 1
    while ends_with_item(last) and is_item(last + 1):
        last += 1
    return range(blocks[first].start, blocks[last].start + blocks[last].nodes[0].end)


def _element_at(document: Document, line: int) -> range | None:
    """The lines of the whole list, formula or other top-level element that `line` is in."""
    if region := verbatim(document).at(line):
        return range(region.first.line, region.last.line + 1)
    nodes = document.nodes_at(line)
    if nodes and nodes[0].kind == "item":
        return _list_around(document, line)
    if nodes:
        return range(nodes[0].start, nodes[0].end)
    block = document.block_at(line)
    if block.nodes and block.nodes[0].kind == "item":
        items = _list_around(document, line)
        if line in items:
            return items
    if _is_blank_line(document, line):
        return None
    # Link definitions have no node, and may take several lines.
    return range(block.start, block.end)


def _above_preamble(document: Document, line: int) -> int:
    """`line`, moved above the comments and anchors that belong to the heading after it."""
    found = headings(document)
    for heading in found.all[found.count_above(line) :][:1]:
        between = document.lines[line : heading.lines.start]
        if heading.written.preamble and all(map(is_preamble, between)):
            above = line
            while above and is_preamble(document.lines[above - 1]):
                above -= 1
                nodes = document.nodes_at(above)
                line = above if nodes and nodes[0].start == above else line
    return line


def _unclosed_element(document: Document) -> range | None:
    """The fence or comment at the end of the document that would take in whatever follows."""
    last = next((block for block in reversed(document.blocks) if block.nodes), None)
    if last is None or not (last.nodes[-1].top_level and last.nodes[-1].kind in _OPEN_TO_THE_END):
        return None
    if Document(f"\n{last.source}\n\n# end").nodes_at(len(last.lines) + 2)[0].level:
        return None
    return range(last.start + last.nodes[-1].start, len(document.lines))


def _is_blank_line(document: Document, line: int) -> bool:
    return is_blank(document.lines[line].removeprefix(BOM))
