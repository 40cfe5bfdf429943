"""The one place that asks turbohtml to parse HTML."""

from turbohtml import Axis, Comment, Document, Element, Node, Text, parse

from marktidy.html.characters import without_surrogates

__all__ = ["Axis", "Comment", "Document", "Element", "Node", "Text", "decode_html", "parse_html"]


def parse_html(source: str | bytes) -> Document:
    """The tree that a browser would build. Bytes are decoded as a browser decodes a file."""
    if isinstance(source, str):
        source = without_surrogates(source.removeprefix("\ufeff"))
    return parse(
        source,
        detect_encoding=True,
        positions=False,
        scripting=True,
        allow_declarative_shadow_roots=False,
    )


def decode_html(source: bytes) -> str:
    """The text that `parse_html` would see, for a caller that must examine it first."""
    from turbohtml.detect import detect

    return source.decode(detect(source).codec or "utf-8", "replace")
