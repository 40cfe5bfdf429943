"""Puts a new table of contents into a document, or markers around a list that is one already."""

from marktidy.document import Document, Edit, Position, Span
from marktidy.document.editing import replace_lines
from marktidy.document.lines import BOM, is_blank
from marktidy.document.verbatim import verbatim
from marktidy.errors import MarktidyError
from marktidy.headings.headings import headings
from marktidy.headings.written import is_preamble
from marktidy.settings import Settings, TocSettings
from marktidy.toc.drawing import Manner, draw_list
from marktidy.toc.entries import entry_of, landmarks, read_listing
from marktidy.toc.markers import OURS, Options, Toc, tocs
from marktidy.toc.selection import choose_headings, levels_listed, pair_up, trusted_pairs

_OPEN_TO_THE_END = ("code_block", "html_block")


def list_lines(document: Document, settings: Settings, below: int = 0) -> list[str]:
    """The entries for the headings from line `below` on."""
    found = headings(document)
    chosen = choose_headings(found, [], [], found.count_above(below), OURS, Options(), settings.toc)
    return draw_list(chosen, Manner("", [settings.toc.bullet]), [], {})


def insertion_edit(
    document: Document, settings: Settings, line: int, marker: str = "<!-- toc -->"
) -> Edit:
    """Puts a marked list above `line`, which `line_for_toc` or `line_below_title` gave."""
    entries = list_lines(document, settings, line)
    lines = [marker, "", *entries, *[""] * bool(entries), OURS.end_marker]
    if line and not _is_blank_line(document, line - 1):
        lines.insert(0, "")
    if line < len(document.lines) and not _is_blank_line(document, line):
        lines.append("")
    return replace_lines(document, line, line, lines)


def line_for_toc(document: Document, settings: Settings, cursor: Position) -> int:
    """The line nearest the cursor above which a TOC cuts nothing in two."""
    line = cursor.line
    is_at_line_start = not document.lines[line][: cursor.column].removeprefix(BOM)
    while line < len(document.lines) and (around := _element_at(document, line)):
        is_at_start = line == around.start and (line > cursor.line or is_at_line_start)
        if is_at_start and not _is_front_matter(document, line):
            break
        line = around.stop
    if line >= len(document.lines) - 1 and (unclosed := _unclosed_element(document)):
        return unclosed.start
    return _above_preamble(document, settings, line)


def line_below_title(document: Document, settings: Settings) -> int:
    """Above the first section: the first heading or, where that is the page's title, the second."""
    found = [heading for heading in headings(document) if not heading.written.nested]
    if found and all(heading.level > found[0].level for heading in found[1:]):
        found = found[1:] or found
    if not found or not list_lines(document, settings, found[0].lines.start):
        raise MarktidyError("there are no headings to list")
    line = document.nodes_at(found[0].lines.start)[0].start
    return _above_preamble(document, settings, line)


def start_marker(min_level: int | None, max_level: int | None) -> str:
    options = {"min-level": min_level, "max-level": max_level}
    return f"<!-- toc {''.join(f'{key}={level} ' for key, level in options.items() if level)}-->"


def is_unmarked_entry(document: Document, settings: Settings, line: int) -> bool:
    """Whether `line` is a link to a heading, in a list that no markers enclose."""
    entry = entry_of(document.lines[line].removeprefix(BOM))
    if entry is None or entry.has_remark:
        return False
    nodes = document.nodes_at(line)
    if not nodes or nodes[0].kind != "item" or nodes[-1].kind != "paragraph":
        return False
    if any(toc.closing is None or line in toc.body for toc in tocs(document)):
        return False
    return entry.anchor in headings(document).by_name


def adoption_edits(document: Document, settings: Settings, line: int) -> list[Edit]:
    """Markers around the list at `line`, with the options that make it keep its levels."""
    lines = _list_around(document, line)
    found = headings(document)
    entries = read_listing(
        document.lines[lines.start : lines.stop], "", landmarks(document, lines, found)
    ).entries
    pairs = trusted_pairs(found, pair_up(entries, found, 0))
    marker = start_marker(None, None)
    if pairs:
        above = found.count_above(lines.start)
        levels = levels_listed(found, pairs, entries)
        by_default = choose_headings(found, pairs, entries, above, OURS, Options(), settings.toc)
        marker = start_marker(*_bounds_needed(levels, [h.level for h in by_default], settings.toc))
    blank_above = [""] * (lines.start > 0 and not _is_blank_line(document, lines.start - 1))
    return [
        replace_lines(document, lines.start, lines.start, [*blank_above, marker, ""]),
        replace_lines(document, lines.stop, lines.stop, ["", OURS.end_marker]),
    ]


def closing_edits(document: Document, toc: Toc) -> list[Edit]:
    """The missing end marker, below the list of links that directly follows the start marker."""
    end = toc.body.start
    for line in range(end, len(document.lines)):
        text = document.lines[line]
        if entry_of(text) or "DON'T EDIT THIS SECTION" in text or "Table of Contents**" in text:
            end = line + 1
        elif text.strip(" \t>"):
            break
    last = Position(end - 1, len(document.lines[end - 1]))
    lines = ["", toc.prefix.rstrip(), toc.prefix + toc.tool.end_marker]
    return [Edit(Span.caret(last), document.line_end.join(lines))]


def _bounds_needed(
    levels: range, by_default: list[int], settings: TocSettings
) -> tuple[int | None, int | None]:
    lowest, highest = levels[0], levels[-1]
    needs_lowest = lowest < settings.min_level or lowest > min(by_default, default=lowest)
    needs_highest = highest > settings.max_level or highest < max(by_default, default=highest)
    return lowest if needs_lowest else None, highest if needs_highest else None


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


def _above_preamble(document: Document, settings: Settings, line: int) -> int:
    """A comment or an anchor directly above a heading belongs to it."""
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


def _is_front_matter(document: Document, line: int) -> bool:
    return any(node.kind == "front_matter" for node in document.nodes_at(line))


def _is_blank_line(document: Document, line: int) -> bool:
    return is_blank(document.lines[line].removeprefix(BOM))
