"""Shortens blocked HTML for the live page, where a picture's path data could fill the screen."""

import re
from collections import Counter
from collections.abc import Iterator
from html import escape, unescape

from marktidy.patterns import regex
from marktidy.render.sanitizing.policy import SELF_ENDING_TAGS

# The elements whose content means nothing without them.
_FOLDED_WHOLE = frozenset(
    {"audio", "canvas", "head", "iframe", "math", "object", "script", "select", "style", "svg"}
    | {"video"}
)
_LONGEST_TAG = 40
_LONGEST_TOOLTIP = 400
# A document's own HTML has no classes, so only the sanitizer can have written this.
_BLOCKED_TAG = regex(r'<span class="blocked">(&lt;(/?)([A-Za-z][\w.:-]*+)[^<]*+)</span>')
_KEPT_TAG = regex(r"<(/?)(\w++)[^>]*+>")


def with_blocked_folded(html: str) -> str:
    """The HTML with a short placeholder for each long blocked tag, and for some whole elements."""
    if '<span class="blocked">' not in html:
        return html
    parts: list[str] = []
    done = 0
    for first, last in _elements(html):
        if _is_balanced(inside := html[first.start() : last.end()]):
            parts += html[done : first.start()], _placeholder(f"{first[3]}&gt;…", inside)
            done = last.end()
    return _BLOCKED_TAG.sub(_shortened, "".join(parts) + html[done:])


def _elements(html: str) -> Iterator[tuple[re.Match[str], re.Match[str]]]:
    """The start and the end tag of each outermost element that is folded whole."""
    first, depth = None, 0
    for tag in _BLOCKED_TAG.finditer(html):
        name, is_end = tag[3].lower(), bool(tag[2])
        if tag[1].endswith("/&gt;"):
            continue
        if first is None and name in _FOLDED_WHOLE and not is_end:
            first, depth = tag, 1
        elif first and name == first[3].lower():
            depth += -1 if is_end else 1
            if depth == 0:
                yield first, tag
                first = None


def _is_balanced(html: str) -> bool:
    """Whether the HTML closes just the elements that it opens, so that it can be left out."""
    depths = Counter[str]()
    for is_end, name in _KEPT_TAG.findall(html):
        if name == "p" or name not in SELF_ENDING_TAGS:
            depths[name] += -1 if is_end else 1
            if depths[name] < 0:
                return False
    return depths.total() == 0


def _shortened(tag: re.Match[str]) -> str:
    is_short = len(unescape(tag[1])) <= _LONGEST_TAG
    return tag[0] if is_short else _placeholder(f"{tag[2]}{tag[3][:_LONGEST_TAG]} …&gt;", tag[0])


def _placeholder(label: str, html: str) -> str:
    source = " ".join(unescape(_KEPT_TAG.sub("", html)).split())
    tooltip = source[:_LONGEST_TOOLTIP] + "…" * (len(source) > _LONGEST_TOOLTIP)
    return f'<span class="blocked folded" title="{escape(tooltip)}">&lt;{label}</span>'
