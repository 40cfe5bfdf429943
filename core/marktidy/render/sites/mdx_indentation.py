"""Takes out the indentation that means nothing in MDX, and that comrak would take for code."""

import re

from marktidy.document.blocks import CONTAINERS, Node
from marktidy.patterns import LIST_MARKER, regex
from marktidy.render.fragments import EMPTY_SPAN

_MARKER = regex(rf"{LIST_MARKER}|\[\^[^\]]+\]:")
_QUOTE_MARK = regex(r"^[ \t]*> ?")


def without_free_indentation(lines: list[str], nodes: list[Node], strict: bool) -> list[str]:
    """MDX's lines, each indented by no more than its quotes and list items take."""
    # Each container in turn moves its markers from the rest of a line to the line's prefix.
    prefixes, rests = [""] * len(lines), lines.copy()
    for node in nodes:
        numbers, first = range(node.start, node.end), rests[node.start].lstrip(" \t")
        indented_by = len(rests[node.start]) - len(first)
        if node.kind == "block_quote":
            for number in numbers:
                prefixes[number] += "> "
                rests[number] = _QUOTE_MARK.sub("", rests[number])
        elif node.kind in CONTAINERS and (marker := _MARKER.match(first)):
            indent = " " * (len(marker[0]) + 1 if node.kind == "item" else 4)
            for number in numbers:
                prefixes[number] += indent if number > node.start else f"{marker[0]} "
            rests[node.start] = " " * (indented_by + marker.end()) + first[marker.end() :]
        elif node.kind == "code_block":
            # Code keeps what it is indented by beyond its fence.
            for number in numbers:
                rests[number] = re.sub(rf"^[ \t]{{0,{indented_by}}}", "", rests[number])
            if not rests[node.end - 1].strip(" \t`~"):
                rests[node.end - 1] = rests[node.end - 1].strip()
        else:
            for number in numbers:
                rest = rests[number].lstrip(" \t")
                starts_html = node.kind == "paragraph" and rest[:1] == "<" and not strict
                rests[number] = EMPTY_SPAN + rest if starts_html else rest
    return [prefix + rest for prefix, rest in zip(prefixes, rests, strict=True)]
