"""Shorthand for the TOC tests, and an account of anchors that shares no code with the product."""

import re
from html.parser import HTMLParser
from urllib.parse import unquote

from marktidy.actions.links.rename import rename
from marktidy.actions.offer import Context
from marktidy.document import Document, Position, Span
from marktidy.document.lines import split_lines
from marktidy.settings import with_options
from marktidy.toc.refresh import refresh_edits
from tests.support import github_html


def refreshed(text, **options):
    """The text after a refresh, which a second refresh must leave alone."""
    settings = with_options(**options)
    document = Document(text, settings)
    result = document.text_after(refresh_edits(document, settings))
    assert refresh_edits(Document(result, settings), settings) == [], text
    return result


def with_cursor(text, **options):
    """(document, settings, cursor) for a text with `$0` in it."""
    before = split_lines(text.partition("$0")[0])[0]
    settings = with_options(**options)
    document = Document(text.replace("$0", ""), settings)
    return document, settings, Position(len(before) - 1, len(before[-1]))


def acted(action, text, *, invoked=True, by_name=False, **options):
    """The text after the action, or None where it is not offered."""
    document, settings, cursor = with_cursor(text, **options)
    offer = action(Context(document, settings, Span.caret(cursor), invoked, by_name))
    return offer and document.text_after(offer.perform().edits)


class Page(HTMLParser):
    """The links and the headings of a text, as cmark-gfm renders it."""

    def __init__(self, markdown):
        super().__init__()
        self.links, self.headings = [], []
        self._open, self._depth = [], -1
        self.feed(github_html(markdown))

    @property
    def fragments(self):
        return [link["fragment"] for link in self.links]

    def handle_starttag(self, tag, attrs):
        href = dict(attrs).get("href") or ""
        self._depth += tag in ("ul", "ol")
        if tag == "a" and href.startswith("#") and not href.startswith("#fn"):
            self.links.append({"fragment": unquote(href[1:]), "text": "", "depth": self._depth})
            self._open.append((tag, self.links[-1]))
        elif re.fullmatch("h[1-6]", tag):
            self.headings.append({"level": int(tag[1]), "text": ""})
            self._open.append((tag, self.headings[-1]))

    def handle_endtag(self, tag):
        self._depth -= tag in ("ul", "ol")
        self._open = [each for each in self._open if each[0] != tag]

    def handle_data(self, data):
        for _, element in self._open:
            element["text"] += data


def rename_edits(document, settings, cursor, name):
    return rename(Context(document, settings, Span.caret(cursor)), name).edits
