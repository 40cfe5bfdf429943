"""HTML that Markdown can express comes back the same through cmark-gfm."""

import random
import re
from html import escape

import cmarkgfm
import pytest

from marktidy import html_to_markdown
from marktidy.html.addresses import is_allowed_link
from tests.from_html.judging import structure, styled_text, visible_text
from tests.support import corpus, github_html, spec_examples

AWKWARD = [
    *"*_~`[]()<>&!#\\|$:.-+=\"'^@/;{}%",
    *["**", "__", "~~", "```", "~~~", "---", "===", "1.", "2) ", "- ", "# ", "> ", "[x] ", "|-|"],
    *["&amp;", "&copy", "&#35;", "<b>", "</a>", "<!--", "<div", "[^1]", "]:", "](", "![", "[a]"],
    *["a", "word", "b", "7", "中文", "。", "「", "」", ":", "é", "€", "©", "🍵"] * 3,
    *[" ", " ", " ", " ", "  ", "\n", "\t", "\xa0", "\u3000"] * 2,
]
ADDRESSES = ["/a", "b c", "(x", "x(y)", "a\\", "?a&amp;b", "<y>", "a|b", "#", "", "a*b*", "`"]


def has_raw_html(markdown):
    return "raw HTML omitted" in cmarkgfm.markdown_to_html_with_extensions(markdown, extensions=[])


def test_every_spec_example():
    failed, count = [], 0
    for markdown, _ in spec_examples():
        html = github_html(markdown)
        addresses = re.findall(r'(?:href|src)="([^"]*)"', html)
        if has_raw_html(markdown) or not all(map(is_allowed_link, addresses)):
            continue
        count += 1
        if structure(github_html(html_to_markdown(html))) != structure(html):
            failed.append(markdown)
    assert count > 1000
    assert failed == []


def test_the_html_that_the_specs_print():
    """It was written without GitHub's linking of bare addresses, and with older footnotes."""
    changed = set()
    for markdown, html in spec_examples():
        addresses = re.findall(r'(?:href|src)="([^"]*)"', html)
        is_exempt = has_raw_html(markdown) or "footnote-ref" in html or "<IGNORE>" in html
        if is_exempt or not all(map(is_allowed_link, addresses)):
            continue
        if structure(github_html(html_to_markdown(html))) != structure(html):
            changed.add(visible_text(html))
    bare = {"http://example.com", "https://example.com", "foo@bar.example.com"}
    assert changed == {*bare, "<foo+@bar.example.com>"}


def test_real_documents_keep_their_text():
    for path in corpus():
        markdown = path.read_text(encoding="utf-8")
        html = cmarkgfm.markdown_to_html_with_extensions(markdown, extensions=["table"])
        assert visible_text(github_html(html_to_markdown(html))) == visible_text(html), path.name


class Trees:
    """Random HTML, written as cmark-gfm would write it."""

    def __init__(self, seed):
        self.random = random.Random(seed)

    def text(self, most=4):
        return "".join(self.random.choices(AWKWARD, k=self.random.randint(1, most)))

    def attribute(self):
        return escape(" ".join(self.text().split()) or "t")

    def address(self):
        address = self.random.choice(ADDRESSES)
        escaped = re.sub(r"[\\<>]", r"\\\g<0>", address).replace("&", "&amp;")
        return re.search('href="([^"]*)"', github_html(f"[x](<{escaped}>)"))[1]

    def inline(self, around=(), breaks=True):
        parts = []
        for _ in range(self.random.randint(1, 4)):
            kinds = ["text"] * 4 + ["em", "strong", "del", "a", "code", "img", "sup", "br"]
            kind = self.random.choice(kinds if len(around) < 3 else ["text", "code"])
            if kind == "text" or kind in around:
                parts.append(escape(self.text()))
            elif kind == "code":
                parts.append(f"<code>{escape(' '.join(self.text().split()) or 'c')}</code>")
            elif kind == "img":
                parts.append(f'<img src="{self.address()}" alt="{self.attribute()}" />')
            elif kind == "br":
                parts.append("x<br />y" if breaks else "x")
            else:
                attributes = f' href="{self.address()}"' if kind == "a" else ""
                if attributes and self.random.random() < 0.3:
                    attributes += f' title="{self.attribute()}"'
                inner = self.inline((*around, kind), breaks)
                parts.append(f"<{kind}{attributes}>{inner}</{kind}>")
        return "".join(parts)

    def line(self):
        while True:
            line = self.inline()
            if visible_text(line):
                return line

    def blocks(self, depth=0):
        return "".join(self.block(depth) for _ in range(self.random.randint(1, 3)))

    def block(self, depth):
        kinds = ["p", "p", "p", "h2", "pre", "hr", "table"]
        kind = self.random.choice(kinds + ["blockquote", "ul", "ol", "tight"] * (depth < 3))
        if kind in ("p", "h2"):
            return f"<{kind}>{self.line()}</{kind}>"
        if kind == "pre":
            return f"<pre><code>{escape(self.text(8))}\n</code></pre>"
        if kind == "hr":
            return "<hr />"
        if kind == "table":
            head, body = (f"<{t}>{self.line()}</{t}><{t}>{self.line()}</{t}>" for t in ("th", "td"))
            return f"<table><thead><tr>{head}</tr></thead><tbody><tr>{body}</tr></tbody></table>"
        if kind == "blockquote":
            return f"<blockquote>{self.blocks(depth + 1)}</blockquote>"
        if kind == "tight":
            inner = self.random.choice(["", f"<ol><li>{self.line()}</li></ol>", "<hr />"])
            return f"<ul><li>{self.line()}{inner}</li><li>{self.line()}</li></ul>"
        items = (f"<li><p>{self.line()}</p>{self.blocks(depth + 2)}</li>" for _ in range(2))
        return f"<{kind}>{''.join(items)}</{kind}>"


@pytest.mark.parametrize("batch", range(5))
def test_random_trees(batch):
    for seed in range(batch * 200, batch * 200 + 200):
        trees = Trees(seed)
        html = trees.blocks() if seed % 4 == 0 else f"<p>{trees.line()}</p>"
        markdown = html_to_markdown(html)
        assert styled_text(github_html(markdown)) == styled_text(html), (html, markdown)
