"""What a clipboard puts around the part of a page that was copied."""

import re

from marktidy.from_html.page import body_of, head_of
from marktidy.html.tree import Comment, Document, Element, Node, Text
from marktidy.patterns import regex

_OPENS_A_PAGE = regex(r"\ufeff?\s*(?:<![^<>]*>\s*)?<(?:html|body)[\s>]", re.IGNORECASE)
_LEADING_LINE_END = regex(r"\A[ \t]*\n[ \t\n]*")
# The copied part refers to these.
_STILL_NEEDED = "style, [style*=note-list]"


def keep_only_fragment(document: Document, source: str, *, has_clipboard_header: bool) -> None:
    """Removes all outside the fragment markers, but for the elements that hold the fragment."""
    body = body_of(document)
    # Pages that were written by pasting are full of stray markers, and must lose nothing.
    is_clipboard = has_clipboard_header or (_OPENS_A_PAGE.match(source) and not _title(document))
    if is_clipboard:
        for node in _outside_markers(document, body):
            if not (type(node) is Element and node.matches(_STILL_NEEDED)):
                node.extract()
    _remove_outer_line_ends(body)


def _outside_markers(document: Document, body: Element) -> list[Node]:
    comments = [node for node in document.descendants if type(node) is Comment]
    starts = [one for one in comments if one.data.strip() == "StartFragment"]
    ends = [one for one in comments if one.data.strip() == "EndFragment"]
    if not starts or not ends or comments.index(starts[0]) > comments.index(ends[-1]):
        return []
    before = [one for node in _path(starts[0], body) for one in node.previous_siblings]
    return before + [one for node in _path(ends[-1], body) for one in node.next_siblings]


def _path(node: Node, body: Element) -> list[Node]:
    """The node and the elements around it, within the body."""
    path = [node, *node.ancestors]
    return path[: path.index(body)] if body in path else []


def _title(document: Document) -> str:
    title = head_of(document).select_one("title")
    return title.text.strip() if title else ""


def _remove_outer_line_ends(body: Element) -> None:
    """Removes the line ends that programs print around a clipboard. They would be spaces."""
    if len(body) and type(first := body[0]) is Text:
        first.data = _LEADING_LINE_END.sub("", first.data)
    if len(body) and type(last := body[-1]) is Text:
        last.data = last.data.rstrip("\n")
