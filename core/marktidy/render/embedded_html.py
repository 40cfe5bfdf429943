"""A document's own HTML, through the allowlist.

Each tag is written afresh from its name and its allowed attributes, or shown as the text that it
was. `balanced` then parses the result as a browser would and applies the allowlist once more.
"""

import re
from collections.abc import Iterator
from functools import cache
from html import escape, unescape
from itertools import accumulate

from turbohtml import Token, TokenType, tokenize
from turbohtml.clean import Policy, Sanitizer

from marktidy.html.addresses import is_allowed_link
from marktidy.render.formulas import MATH_ATTRIBUTES, MATH_TAGS
from marktidy.render.images import attributes_html, image_html, source_attribute
from marktidy.render.options import Options
from marktidy.render.policy import ATTRIBUTES, TAGS

__all__ = ["Token", "balanced", "is_start_tag", "markup_in", "sanitized"]

# A parser takes what follows these as text, entities and all.
_RAW_TEXT_TAGS = frozenset({"script", "style", "iframe", "noembed", "noframes", "xmp", "plaintext"})
_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_ONE_CANDIDATE = re.compile(r"\s*([^\s,]+)(?:\s+[\d.]+[wx])?\s*(?:,|$)")


def sanitized(
    html: str, options: Options, anchors: Iterator[str], tags: list[tuple[str, bool]]
) -> str:
    """Headings take their ids from `anchors`.

    Adds to `tags` the name of each tag kept, and whether it is a start tag.
    """
    parts = []
    done, is_raw_text = 0, False
    for token, start, end in markup_in(html):
        text = html[done:start]
        parts.append(escape(text if is_raw_text else unescape(text), quote=False))
        done, is_raw_text = end, is_start_tag(token) and token.tag in _RAW_TEXT_TAGS
        if token.tag in TAGS:
            parts.append(_kept(token, options, anchors, tags))
        elif not html.startswith("<!--", start):
            shown = escape(html[start:end], quote=False)
            parts.append(f'<span class="blocked">{shown}</span>' if options.live else shown)
    parts.append(escape(html[done:] if is_raw_text else unescape(html[done:]), quote=False))
    return "".join(parts)


def markup_in(html: str) -> Iterator[tuple[Token, int, int]]:
    """Each tag, comment and declaration, with its start and its end."""
    line_starts = [0, 0, *accumulate(len(line) + 1 for line in html.split("\n"))]
    for token in tokenize(html, capture_source=True):
        if (source := token.source) is not None:
            start = line_starts[token.line] + token.col
            yield token, start, start + len(source)


def is_start_tag(token: Token) -> bool:
    return token.type == TokenType.START_TAG


def balanced(html: str) -> str:
    """With every element closed and no stray end tag, so that it stays in its place on a page."""
    return _sanitizer().sanitize(html)


def _kept(
    token: Token, options: Options, anchors: Iterator[str], tags: list[tuple[str, bool]]
) -> str:
    tag = token.tag or ""
    if not is_start_tag(token):
        tags.append((tag, False))
        return f"</{tag}>"
    attributes = {name: value for name, value in token.attrs or () if name in ATTRIBUTES[tag]}
    if not is_allowed_link(attributes.get("href", "")):
        del attributes["href"]
        if not attributes.keys() & {"id", "name"}:
            # `balanced` drops the end tag, which leaves the text.
            return ""
    if tag == "img":
        return image_html(attributes, options)
    if tag == "source":
        first = _ONE_CANDIDATE.match(attributes.pop("srcset", ""))
        source = source_attribute("srcset", first[1], options) if first else ""
        return source and f"<source{source}{attributes_html(attributes)} />"
    if tag == "a" and token.self_closing:
        # A browser would make all that follows `<a name="x" />` part of the anchor.
        return f"<a{attributes_html(attributes)}></a>"
    tags.append((tag, True))
    anchor = next(anchors, "") if tag in _HEADINGS else ""
    if anchor and attributes.setdefault("id", anchor) != anchor:
        return f"<{tag}{attributes_html(attributes)}><span{attributes_html({'id': anchor})}></span>"
    return f"<{tag}{attributes_html(attributes)}>"


@cache
def _sanitizer() -> Sanitizer:
    own = frozenset({"class", "data-line", "data-src", "data-srcset", "aria-label"})
    attributes = ATTRIBUTES | dict.fromkeys(MATH_TAGS, MATH_ATTRIBUTES)
    attributes["input"] = frozenset({"type", "checked", "disabled"})
    return Sanitizer(
        Policy(
            tags=frozenset(attributes),
            attributes=attributes | {"*": own},
            url_schemes=frozenset({"http", "https", "mailto", "data"}),
            # The document's comments are gone by now. Those left count lines for the live page.
            strip_comments=False,
        )
    )
