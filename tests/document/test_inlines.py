"""The text at each inline's span is that construct, wherever it stands."""

import random
import re
from html import unescape
from urllib.parse import unquote

import pytest

from marktidy import markdown_to_html
from marktidy.checks import findings
from marktidy.document import Document, Span
from marktidy.document.caching.queries import per_block, query
from marktidy.document.inline.definitions import definitions
from marktidy.document.inline.inlines import inlines
from marktidy.document.source_map import span_of
from marktidy.settings import DEFAULTS
from tests.support import github_html, spec_examples

# (kind, as written, its address or label as written)
CONSTRUCTS = [
    ("link", "[茶 *b*](a.md#水)", "a.md#水"),
    ("link", "[a](<b c.md> 'd](e)')", "b c.md"),
    ("link", "[a \\] b](c(d)\\).md)", "c(d)\\).md"),
    ("link", "[a]()", ""),
    ("image", '![😀](\tp.png "t")', "p.png"),
    ("autolink", "<https://a.example/?q=$1>", "https://a.example/?q=$1"),
    ("reference", "[a][B\tc]", "B\tc"),
    ("reference", "![茶][]", "茶"),
    ("shortcut", "[水]", "水"),
    ("footnote", "[^1]", "^1"),
    ("code", "`a\\`", None),
    ("code", "`` [a](b) ` \\| $ ``", None),
    ("math", "$[u](v) <b>$", None),
    ("math", "$`a`$", None),
    ("html", '<a title="[a](b) \\| `茶">', None),
    ("comment", "<!-- [a](b) -->", None),
]
WORDS = ["中文", "😀", "é", "\t", "\\|", "&amp;", "\\[", "\\`", "?", "\0", "\u2028", "**b**", "a\\"]
# The lines above, the first line's prefix, that of any others, and what follows.
PLACES = [
    ("", "", "", ""),
    ("", "\ufeff", "", ""),
    ("", "## ", None, " ##"),
    ("", "", "  ", "\n==="),
    ("", "> -\t", ">\t\t", ""),
    ("", "1. > ", "", ""),
    ("", "[^n]: ", "    ", ""),
    ("[d]: /a\n[e]:\n /b 'c'\n", "   ", "\t", ""),
    ("| a | b |\n| - | - |\n", "| 茶 \\| \\| | ", None, " |"),
    ("> a | b\n> - | -\n", "> x | ", None, ""),
]


def listed(text):
    document = Document(text)

    def written(block, start, end):
        return document.text_in(span_of(block, start, end))

    return [
        (
            each.kind,
            written(block, each.start, each.end),
            written(block, *each[3:5]) if each[3] else None,
        )
        for block in document.blocks
        for each in inlines(block)
        if each.kind not in ("dollar", "definition", "footnote_definition")
    ]


def test_the_text_at_each_span_is_that_construct():
    for seed in range(2000):
        chance = random.Random(seed)
        above, first, others, below = chance.choice(PLACES)
        chosen = chance.choices(CONSTRUCTS, k=chance.randint(1, 4))
        text = above + first + "x"
        for _, written, _ in chosen:
            gap = " " if others is None or chance.random() < 0.6 else f" y\n{others}z "
            text += "".join(chance.choices(WORDS, k=chance.randint(0, 1))) + gap + written + " "
        text = (text + below).replace("\n", chance.choice(["\n", "\r\n"]))
        assert listed(text) == chosen, ascii(text)


def test_the_links_of_the_spec_are_those_that_github_shows():
    differing = []
    for markdown, _ in spec_examples("commonmark-0.31.2.txt"):
        document = Document(markdown)
        defined = definitions(document)
        found = {
            unquote(defined[each.label].inline.address if each.label else each.address)
            for block in document.blocks
            for each in inlines(block)
            if each.kind in ("link", "image")
            or (each.kind in ("reference", "shortcut") and each.label in defined)
        }
        shown = re.findall(r'<(?:a href|img src)="([^"]*)"', github_html(markdown))
        if not re.search("<a |<img |<[^ <>]*[:@]|://|@", markdown) and found != {
            unquote(unescape(address)) for address in shown
        }:
            differing.append(markdown)
    # What is left depends on a definition elsewhere, or stands in a picture's description.
    assert [text for text in differing if "![" not in text and "]:" not in text] == []
    assert len(differing) <= 10, differing


@pytest.mark.parametrize(
    ("text", "formulas"),
    [
        ("Pro costs $10. Set `$HOME` first, then `make`", []),
        ("$HOME/bin:$PATH, US$5 and CA$ 7, \\$a$", []),
        ("$5 or $x$ and ($y$), $$z$$", ["$x$", "$y$", "$$z$$"]),
        ("设$x$为", ["$x$"]),
        ("[a](b$c) and d$ e, https://a.example/$x$", []),
        (r"$\href{http://a.example}{x}$", [r"$\href{http://a.example}{x}$"]),
        ("$$www.a.example$$和$y$, http://b.example/$z$", ["$$www.a.example$$", "$y$"]),
        ("$5 at http://a.example/?$top=1 or <b>http://a.example/$x$", []),
    ],
)
def test_dollars_are_the_same_to_the_inline_layer_and_the_renderer(text, formulas):
    assert [written for kind, written, _ in listed(text) if kind == "math"] == formulas
    html = markdown_to_html(text)
    assert (html.count("<math"), "\\" in html or "%5C" in html) == (len(formulas), False)


def test_an_ignore_comment_that_is_only_shown_is_not_obeyed():
    document = Document("<pre>\n<!-- marktidy-ignore-file -->\n</pre>\n\n[a](#gone)\n")
    assert [finding.code for finding in findings(document, DEFAULTS)] == ["broken-fragment"]


def test_a_query_is_computed_again_only_for_what_it_asked():
    computed = []

    @per_block
    def shouts(block):
        return [line for line in block.lines if line.isupper()]

    @query
    def count(document):
        computed.append("count")
        return len(shouts.everywhere(document))

    @query
    def summary(document):
        computed.append("summary")
        return f"{count(document)} shouts"

    document = Document("A\n\nb\n")
    for line, typed, result, work in [
        (2, "", "1 shouts", ["summary", "count"]),
        (2, "c", "1 shouts", []),
        (0, "C", "1 shouts", ["count"]),
        (0, "c", "0 shouts", ["count", "summary"]),
    ]:
        document.replace(Span.on_line(line, 0, 0), typed)
        computed.clear()
        assert (summary(document), computed) == (result, work)
