"""Filters a document's own HTML through the allowlist.

Each tag is written afresh from its name and its allowed attributes, or shown as the text that it
was. `balanced` then parses the result as a browser would and applies the allowlist once more.
"""

import os
from collections.abc import Iterator
from functools import cache, partial
from html import escape, unescape
from operator import add

from turbohtml.clean import Policy, Sanitizer

from marktidy.html.addresses import is_allowed_link
from marktidy.html.tokens import COMMENT, Token, tokens
from marktidy.patterns import regex
from marktidy.render.code.mathml import MATH_ATTRIBUTES, MATH_TAGS
from marktidy.render.options import Options
from marktidy.render.sanitizing.policy import ATTRIBUTES, TAGS
from marktidy.render.writing.emoji import LITERAL_TAGS, with_emoji
from marktidy.render.writing.images import (
    attributes_html,
    image_html,
    placeholder,
    source_attribute,
)

# Becomes `class` in the HTML written for a site's syntax. It is random, so no document can use it.
OWN_CLASS = f"class-{os.urandom(8).hex()}"
# A parser takes what follows these as text, entities and all.
RAW_TEXT_TAGS = frozenset({"script", "style", "iframe", "noembed", "noframes", "xmp", "plaintext"})
_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_escaped = partial(escape, quote=False)
_START_OF_TAG = regex(r"^<\w+")
_ONE_CANDIDATE = regex(r"\s*([^\s,]+)(?:\s+[\d.]+[wx])?\s*(?:,|$)")


def sanitized(
    html: str,
    options: Options,
    anchors: Iterator[str],
    tags: list[tuple[str, bool]],
    line: int | None = None,
) -> str:
    """The HTML with only the allowed tags and attributes. Other tags are shown as text.

    Headings take their ids from `anchors`. Given the first `line`, lines are marked.
    Adds to `tags` the name of each tag kept, and whether it is a start tag.
    """
    parts = []
    done, is_raw_text, is_literal = 0, False, False
    for token in [*tokens(html), Token(COMMENT, len(html), len(html))]:
        written, text = html[token.start : token.end], html[done : token.start]
        if line is not None:
            texts = text.split("\n")
            marks = [_mark(each, line + n, options) if n else "" for n, each in enumerate(texts)]
            line += len(texts) - 1
        else:
            texts, marks = [text], [""]
        if is_raw_text:
            texts = list(map(_escaped, texts))
        elif options.syntax.emoji and not is_literal:
            texts = [with_emoji(each, options, _escaped_afresh) for each in texts]
        else:
            texts = list(map(_escaped_afresh, texts))
        parts.append("\n".join(map(add, marks, texts)))
        if token.name in TAGS:
            kept = _allowed_tag(token, options, anchors, tags)
            if line is not None and token.is_start:
                kept = _START_OF_TAG.sub(rf"\g<0>{options.line_mark(line)}", kept)
            parts.append(kept)
        elif token.name != COMMENT:
            shown = _escaped(written)
            parts.append(f'<span class="blocked">{shown}</span>' if options.live else shown)
        done, is_raw_text = token.end, token.is_start and token.name in RAW_TEXT_TAGS
        is_literal = token.is_start if token.name in LITERAL_TAGS else is_literal
        line = None if line is None else line + written.count("\n")
    return "".join(parts)


def balanced(html: str) -> str:
    """The HTML with every element closed and no stray end tag, so that it stays in its place."""
    return _sanitizer().sanitize(html)


def _escaped_afresh(html_text: str) -> str:
    return _escaped(unescape(html_text))


def _mark(text: str, line: int, options: Options) -> str:
    return f"<span{options.line_mark(line)}></span>" if text.strip() else ""


def _allowed_tag(
    token: Token, options: Options, anchors: Iterator[str], tags: list[tuple[str, bool]]
) -> str:
    tag = token.name
    if not token.is_start:
        tags.append((tag, False))
        return f"</{tag}>"
    attributes = {
        name: value for name, value in token.attributes.items() if name in ATTRIBUTES[tag]
    }
    if OWN_CLASS in token.attributes:
        attributes["class"] = token.attributes[OWN_CLASS]
    if not is_allowed_link(attributes.get("href", "")):
        del attributes["href"]
        if not attributes.keys() & {"id", "name"}:
            # `balanced` drops the end tag, which leaves the text.
            return ""
    if tag == "img":
        return image_html(attributes, options)
    if tag == "source":
        first = _ONE_CANDIDATE.match(attributes.pop("srcset", ""))
        if first and (source := source_attribute("srcset", first[1], options)):
            return f"<source{source}{attributes_html(attributes)} />"
        # Elsewhere the picture's `img` stands for it. Here a click can load it.
        return placeholder(first[1], "", options) if first and options.live else ""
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
    own = frozenset({"class", "aria-label"}) | {
        f"data-{name}" for name in ("line", "language", "src", "srcset")
    }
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
