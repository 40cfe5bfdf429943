"""Decodes and parses the HTML of a file or a clipboard into a `Page`."""

import re
from urllib.parse import urljoin, urlsplit

from marktidy.document.limits import check_size, utf8_size
from marktidy.errors import MarktidyError
from marktidy.from_html.emitter.marks import CONTROLS
from marktidy.from_html.fragment import keep_only_fragment
from marktidy.from_html.page import MAX_ELEMENTS, Page, check_element_count, head_of, texts_in
from marktidy.html.addresses import is_allowed_link
from marktidy.html.tree import Document, decode_html, parse_html
from marktidy.patterns import regex
from marktidy.settings import Settings

# Windows puts these lines before the HTML. Their offsets are often wrong, and are not needed.
_CLIPBOARD_HEADER = regex(
    r"\ufeff?Version:[0-9.]+[ \t]*[\r\n]+(?=Start|End|Source)"
    r"(?:(?:(?:Start|End)(?:HTML|Fragment|Selection):[ \t]*-?[0-9]+[ \t]*|SourceURL:[^\r\n<]*)"
    r"[\r\n]*)++"
)
_SOURCE_URL = regex(r"SourceURL:[ \t]*([^\s<]*)")
_UTF8_MARK = b"\xef\xbb\xbf"

_TOO_SHORT_TO_COUNT = 100_000
_START_TAG = regex("<[A-Za-z]")
_WHOLE_PAGE = regex(r"\s*<!doctype html>\s*(?:<html[^<>]*>\s*)?<head>", re.IGNORECASE)
# Outside a table, a parser drops these tags and runs the cells' text together.
_TABLE_TAG = regex(r"<(table|t[rdh]|thead|tbody|tfoot|caption|colgroup|col)[\s>/]", re.I)
_TABLE_TAG_OR_RAW_TEXT = regex(
    r"<!--.*?(?:-->|\Z)|<(script|style|textarea|title)\b.*?(?:</\1|\Z)"
    r"|<(?P<end>/?)(?P<tag>table|t[rdh]|thead|tbody|tfoot|caption|colgroup|col)(?=[\s>/])[^<>]*>?",
    re.IGNORECASE | re.DOTALL,
)

_CONTROL = regex(f"[{''.join(map(chr, CONTROLS))}\ufeff]")


def read_page(html: str | bytes, settings: Settings, base_url: str | None) -> Page:
    check_size(utf8_size(html) if isinstance(html, str) else len(html), settings)
    if base_url and not _can_be_base(base_url):
        raise MarktidyError(f"the base URL must be an http or https address, not {base_url!r}")
    source = html if isinstance(html, str) else _decode(html)
    base = base_url or ""
    if header := _CLIPBOARD_HEADER.match(source):
        source = source[header.end() :]
        if not base and (named := _SOURCE_URL.search(header[0])) and _is_on_the_web(named[1]):
            base = named[1]
    document = _parse_within_limit(_with_tables_around_rows(source))
    keep_only_fragment(document, source, has_clipboard_header=bool(header))
    if element := head_of(document).select_one("base[href]"):
        declared = (element.attr("href") or "").strip()
        if _can_be_base(declared) and not (base_url and _is_on_the_web(declared)):
            base = urljoin(base, declared)
    return Page(document, base)


def remove_controls(page: Page) -> None:
    if _CONTROL.search(page.body.text):
        for node in texts_in(page.body):
            node.data = node.data.replace("\r\n", "\n").replace("\ufeff", "").translate(CONTROLS)


def _parse_within_limit(source: str) -> Document:
    """The tree, which is counted too: reopened tags can make it far outgrow its source."""
    if len(source) < _TOO_SHORT_TO_COUNT:
        return parse_html(source)
    if len(source) > 3 * MAX_ELEMENTS and source.count("<") > MAX_ELEMENTS:
        check_element_count(_START_TAG.subn("", source)[1])
    document = parse_html(source)
    count = document.xpath("count(descendant::*)")
    assert isinstance(count, float)
    check_element_count(int(count))
    return document


def _decode(html: bytes) -> str:
    if html.removeprefix(_UTF8_MARK).startswith(b"Version:"):
        # Whatever the page inside it declares.
        return html.decode("utf-8", "replace")
    # Some X11 programs offer UTF-16 without a byte order mark.
    if html.startswith(b"<\0"):
        return html.decode("utf-16-le", "replace")
    return decode_html(html)


def _can_be_base(address: str) -> bool:
    try:
        scheme = urlsplit(address).scheme
    except ValueError:
        return False
    return scheme in ("", "http", "https") and is_allowed_link(address) and address.isprintable()


def _is_on_the_web(address: str) -> bool:
    return _can_be_base(address) and bool(urlsplit(address).scheme)


def _with_tables_around_rows(source: str) -> str:
    first = None if _WHOLE_PAGE.match(source) else _TABLE_TAG.search(source)
    if first is None or first[1].lower() == "table":
        return source
    start = end = None
    for tag in _TABLE_TAG_OR_RAW_TEXT.finditer(source):
        name = (tag["tag"] or "").lower()
        if name == "table" and start is None:
            return source
        if name and start is None and not tag["end"]:
            start = tag.start()
        if name:
            # Without an end tag, the last cell runs to the end.
            end = tag.end() if tag["end"] else len(source)
    if start is None:
        return source
    return f"{source[:start]}<table>{source[start:end]}</table>{source[end:]}"
