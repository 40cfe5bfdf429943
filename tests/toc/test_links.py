"""The checks, and renaming."""

import pytest

from marktidy import MarktidyError
from marktidy.actions.links.rename import renamable_at
from marktidy.actions.offer import Context
from marktidy.checks import findings
from marktidy.document import Document, Span
from marktidy.settings import with_options
from tests.toc.texts import refreshed, rename_edits, with_cursor


def checked(text, **options):
    """(code, the text it marks, the text after its first fix) for each finding."""
    settings = with_options(**options)
    document = Document(text, settings)
    return [
        (
            finding.code,
            document.text_in(finding.span),
            document.text_after(finding.fixes[0].edits()) if finding.fixes else None,
        )
        for finding in findings(document, settings)
        if finding.code != "blocked-content"
    ]


@pytest.mark.parametrize(
    "link",
    [
        "[a]({})",
        '中文 😀 [a](<{}> "title")',
        "[![badge](b.svg)]({})",
        "> - one\n>   [two\n>   lines](\n>   {})",
        "| a \\| b | [c]({}) |\n| - | - |",
        "[x]: /y\n`[b](#code)` [a]({})",
        "[label]: {}",
        "[label]:\n  <{}> 'title'",
        '<p>\n<a class="x" href="{}">a</a></p>',
        "`<a href='#code'>` <a href='{}'>a</a>",
        "## See [a]({})",
        "x[^n]\n\n[^n]: [a]({})",
    ],
)
def test_a_broken_link_gets_the_nearest_anchor(link):
    text = f"# Installation\n\n## Usage\n\n{link}\n"
    assert checked(text.format("#installation")) == []
    assert checked(text.format("#instalation")) == [
        ("broken-fragment", "#instalation", text.format("#installation"))
    ]


@pytest.mark.parametrize(
    "text",
    [
        "[a](#) [b](#top) [c](#Top) [d](#L10-L12) [e](#/route) [f](#:~:text=x) [g](#{{id}})",
        "# 安装\n[a](#%E5%AE%89%E8%A3%85) [b](#安装) [c](#user-content-安装)",
        "# Tea\n[a](#Tea) [b](other.md#none) ![c](#none) [d](#t&#101;a)",
        "a[^1] [b](#fn-1) [c](#fnref-1) [d](#user-content-fn-1) [e](#fn:1)\n\n[^1]: note",
        "<a name='x'></a> <span id=y>.</span>\n\n<div id='z z'>\n\n[a](#x) [b](#y) [c](#z%20z)",
        '## Tea<a name="%E8%8C%B6"></a>\n[a](#%E8%8C%B6)',
        "> # Quoted\n\n## Hidden <!-- omit in toc -->\n[a](#quoted) [b](#hidden-)",
        "`[a](#x)` \\[b](#x) <!-- [c](#x) -->\n\n    [d](#x)\n\n<!-- <a href='#x'> -->",
        "---\nlink: '[a](#x)'\n---\n$$\n[a](#x)\n$$",
        "<!-- marktidy-ignore -->\n[a](#x)",
    ],
)
def test_no_false_alarm(text):
    assert checked(text) == []


def test_an_anchor_in_code_or_a_comment_is_none():
    text = "`<a id='x'>` <!-- <a id='x'> -->\n\n[a](#x) [b](#fn-1)"
    assert checked(text) == [("broken-fragment", "#x", None), ("broken-fragment", "#fn-1", None)]


def test_mkdocs_ids():
    text = "# Water {#h2o}\n\nText\n{: #para }\n\n!!! note\n\n    [a](#h2o) [b](#para) [c](#zzz)"
    for options in ({"anchors": "mkdocs"}, {}):
        assert checked(text, flavor="mkdocs", **options) == [("broken-fragment", "#zzz", None)]


def test_mkdocs_gives_ids_to_tabs():
    text = '# Use\n\n=== "From source"\n\n    [a](#use-from-source) [b](#__tabbed_1_1) [c](#zzz)'
    assert checked(text, flavor="mkdocs") == [("broken-fragment", "#zzz", None)]


def test_the_nearest_among_many():
    text = "".join(f"# Topic {number} of many\n" for number in range(1000))
    assert checked(text + "[a](#opic-517-of-many)")[0][2].endswith("(#topic-517-of-many)")


def test_a_stale_toc_is_one_finding():
    text = "<!-- toc -->\n- [Old](#old)\n<!-- /toc -->\n# New"
    assert checked(text) == [("stale-toc", "<!-- toc -->", refreshed(text))]


def test_an_unclosed_toc_is_closed_below_its_list():
    text = "<!--ts-->\n* [A](#a)\n{}\nText\n# A"
    assert checked(text.format("")) == [("unclosed-toc", "<!--ts-->", text.format("\n<!--te-->\n"))]


def test_a_bad_option():
    marker = "<!-- toc min-level=4 max-level=2 -->"
    assert checked(f"{marker}\n<!-- /toc -->\n# A") == [("bad-toc-option", marker, None)]


def renamed(text, name, **options):
    document, settings, cursor = with_cursor(text, **options)
    return document.text_after(rename_edits(document, settings, cursor, name))


def test_rename_follows_duplicates_whose_numbers_shift():
    def page(names, anchors, cursor=""):
        entries = "".join(f"- [{n}](#{a})\n" for n, a in zip(names, anchors, strict=True))
        sections = "".join(f"## {n}\n[x](#{a})\n" for n, a in zip(names, anchors, strict=True))
        return f"<!-- toc -->\n{entries}<!-- /toc -->\n{cursor}{sections}"

    same, other = ("AAA", ["a", "a-1", "a-2"]), ("BAA", ["b", "a", "a-1"])
    assert renamed(page(*same, "$0"), "B") == page(*other)
    assert renamed(page(*other, "$0"), "A") == page(*same)


@pytest.mark.parametrize(
    ("before", "name", "after"),
    [
        ("## A$0 ##\n[x](#a) `[y](#a)`", "B c", "## B c ##\n[x](#b-c) `[y](#a)`"),
        ("# A\n[x$0](#a)\n\n[r]: #A", "`b`", "# `b`\n[x](#b)\n\n[r]: #b"),
        ("A$0\nb\n===\n<a href='#ab'>", "1. C", "1\\. C\n===\n<a href='#1-c'>"),
        ("<h2 id='x'>A$0</h2>\n\n[a](#a) [x](#x)", "B", "<h2 id='x'>B</h2>\n\n[a](#b) [x](#x)"),
        ("# 茶$0\n[a](#%E8%8C%B6) [b](#茶)", "水", "# 水\n[a](#%E6%B0%B4) [b](#水)"),
        ("# A$0 <!-- omit in toc -->\n[a](#a-)", "B", "# B <!-- omit in toc -->\n[a](#b-)"),
        ("# A$0\n[a](#user-content-a)", "B #", "# B \\#\n[a](#user-content-b-)"),
        ("> - ## A$0\r\n\r\n[a](#a)", "B", "> - ## B\r\n\r\n[a](#b)"),
        ("\ufeff##$0\n", "B", "\ufeff## B\n"),
        (
            "<!--ts-->\n* [A](#a): see [this](#a)\n<!--te-->\n# A$0",
            "B",
            "<!--ts-->\n* [B](#b): see [this](#b)\n<!--te-->\n# B",
        ),
    ],
)
def test_rename(before, name, after):
    assert renamed(before, name) == after


def test_rename_keeps_an_id_that_the_writer_chose():
    assert renamed("# A$0 {#x}\n[a](#x)", "B", anchors="mkdocs") == "# B {#x}\n[a](#x)"
    document, settings, cursor = with_cursor('# <a id="x"></a> *A* b$0<a name="y"></a>')
    assert renamable_at(Context(document, settings, Span.caret(cursor))).name == "*A* b"


@pytest.mark.parametrize(
    ("text", "name", "reason"),
    [
        ("te$0xt", "B", "only a heading"),
        ("# A$0", " ", "one line"),
        ("# A$0", "B\nC", "one line"),
        ("# A$0\n[a](#a)", "???", "no anchor"),
        ("<h2>A$0</h2>", "B</h2><h3>", "no longer"),
    ],
)
def test_rename_refuses(text, name, reason):
    with pytest.raises(MarktidyError, match=reason):
        renamed(text, name)
