"""Anchors and entry text, against each site's own answers."""

import json
import random
import re
import unicodedata

import markdown
import pytest

from marktidy import MarktidyError, table_of_contents
from marktidy.document import Document
from marktidy.headings.headings import headings
from marktidy.settings import with_options
from tests.support import SHARED, cases, node_docs, required, spec_examples
from tests.toc.texts import Page, refreshed


def found(text, **options):
    settings = with_options(**options)
    return headings(Document(text, settings))


def anchors(text, **options):
    return [heading.anchor for heading in found(text, **options)]


@pytest.mark.parametrize("case", cases("toc"))
def test_case(case):
    assert Page(table_of_contents(case["input"])).fragments == case["anchors"]
    if "all_anchors" in case and case["id"] != "in-display-math":
        assert anchors(case["input"]) == case["all_anchors"]
    if "<!-- toc -->\n-" not in case["input"] and "vim-markdown-toc" not in case["input"]:
        assert refreshed(case["input"]) == case["input"]


def test_github_slugger_fixtures():
    fixtures = json.loads(required(SHARED / "spec/github-slugs.json").read_text(encoding="utf-8"))
    if unicodedata.unidata_version >= "15":
        # Some of what was unassigned when the fixture was made has become letters since.
        fixtures = [each for each in fixtures if each["name"] != "Unassigned"]
    text = "\n\n".join(
        each.get("markdownOverwrite")
        or "# " + re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", each["input"])
        for each in fixtures
    )
    assert anchors(text) == [each["expected"] for each in fixtures]


def test_the_example_in_the_readme():
    assert table_of_contents("# 标题一\n## 小节") == "- [标题一](#标题一)\n  - [小节](#小节)\n"


def test_options():
    text = "# A\n## B\n### C\n#### D\n"
    assert table_of_contents(text, min_level=2, max_level=3, bullet="1.") == (
        "1. [B](#b)\n   1. [C](#c)\n"
    )
    assert table_of_contents("no headings") == ""
    with pytest.raises(MarktidyError, match=r"toc\.max-level"):
        table_of_contents(text, max_level=7)


@pytest.mark.parametrize(
    ("source", "entry"),
    [
        ("## ![logo](a.png) Tea", "[Tea](#-tea)"),
        ("## Tea [![ci](b.svg)](https://ci)", "[Tea](#tea-)"),
        ("## **Read [this](x)** `a]b`", "[**Read this** `a]b`](#read-this-ab)"),
        ("## `` a`b `` <i>c</i>", "[`` a`b `` c](#ab-c)"),
        ("## Tea <!-- soon -->", "[Tea](#tea-)"),
        ("## The <script> tag", r"[The \<script> tag](#the-script-tag)"),
        ("## One<br>Two", "[One Two](#onetwo)"),
        ("## Mass $m_0$", "[Mass $m_0$](#mass-m_0)"),
        ("## a[^n]\n\n[^n]: x", "[a](#a1)"),
        ("Two\nlines\n---", "[Two lines](#twolines)"),
        ("[a]: /x\nTitle [a]\n===", "[Title a](#title-a)"),
        ("<h2 id=x>\n  A *b* &amp; [c]\n</h2>", r"[A \*b\* & \[c\]](#--a-b--c)"),
        ("<div>\n<!-- <h2>No</h2> -->\n<H3 title='a>b'>Yes</H3></div>", "[Yes](#yes)"),
        ("`<h2>No</h2>` and <h2>Yes</h2>", "[Yes](#yes)"),
        ("## ⚠️ Hot", "[⚠️ Hot](#%EF%B8%8F-hot)"),
        ("## a\0b \ud800", "[a\0b \ud800](#ab-)"),
        ("## 🎉\n\n## Next", "[Next](#next)"),
    ],
)
def test_entry(source, entry):
    assert table_of_contents(source) == f"- {entry}\n"


def test_a_heading_in_a_table_cell_takes_a_number():
    assert Page(table_of_contents("| <h3>A</h3> |\n| - |\n\n# A")).fragments == ["a-1"]


def test_gitlab_as_in_its_documentation():
    """The rules of GitLab 17 and later: doc/user/markdown.md, "Heading IDs and links"."""
    text = "# Tea time\n## A :thumbsup: 한글\n## Tea time\n### Has 3.5 (cups)\n## A  b --- c_d"
    expected = ["tea-time", "a-thumbsup-한글", "tea-time-1", "has-35-cups", "a--b-----c_d"]
    assert anchors(text, anchors="gitlab") == expected


def test_gitlab_as_its_parser_does():
    comrak = pytest.importorskip("comrak")
    text = "# ![An image](x) b\n\nTwo\nlines\n==\n\n<h2>A</h2>\n\n# A\n\n# A\n\n# 1 `é` <b>x</b>"
    html = comrak.markdown_to_html(text, comrak.ExtensionOptions(header_id_prefix=""))
    assert [*filter(None, anchors(text, anchors="gitlab"))] == re.findall(r' id="([^"]*)"', html)


def test_mkdocs_as_python_markdown_does():
    titles = [
        *(
            "Tea",
            "Tea",
            "tea_1",
            "Tea",
            "Café -- Größe",
            "安装",
            "配置",
            "安装 v2",
            "`a.b()` & *c*",
        ),
        *("Own {#mine}", "Other {: #tea_3 .wide }", "Tea", "Classy {.wide}", "[Link](x) ![i](y)"),
        *("Keyed { id=key }", "_a_ b_c", "mine", "Tea", "A &amp; B <b>c</b>", "!!!", "Set {a}"),
    ]
    text = "\n\n".join(f"## {title}" for title in titles) + "\n\n<h2>Raw</h2>\n"
    html = markdown.markdown(text, extensions=["toc", "attr_list"])
    assert anchors(text, anchors="mkdocs") == [*re.findall(r'<h2[^>]* id="([^"]*)"', html), None]
    assert table_of_contents("# Water {#h2o}", anchors="mkdocs") == "- [Water](#h2o)\n"


def test_headings_in_admonitions_count_with_mkdocs():
    assert anchors("!!! note\n\n    ## A\n\n## A", flavor="mkdocs", anchors="mkdocs") == [
        "a",
        "a_1",
    ]


def words(text):
    return " ".join(text.split())


def test_headings_are_those_of_cmark_gfm():
    examples = [example for example, _ in spec_examples() if not example.startswith("---")]
    for text in examples + [path.read_text(encoding="utf-8") for path in node_docs()[:8]]:
        assert [(each.level, words(each.text)) for each in found(text)] == [
            (each["level"], words(each["text"])) for each in Page(text).headings
        ], text[:200]


def test_any_heading_gives_one_link_with_its_words():
    chance = random.Random(1)
    parts = [
        *"*_`[]()<>\\!&#~|: ",
        "**",
        "a",
        "茶",
        " ",
        "](x)",
        "<b>",
        "&lt;",
        "``",
        "www.a.b",
        "1.",
    ]
    for _ in range(1500):
        levels = [chance.randint(1, 6) for _ in range(3)]
        text = "".join(
            f"{'#' * level} w{''.join(chance.choices(parts, k=chance.randint(0, 7)))}\n"
            for level in levels
        )
        contents = Page(table_of_contents(text))
        assert [words(link["text"]) for link in contents.links] == [
            words(heading.text) for heading in found(text)
        ], text
        assert contents.fragments == anchors(text)
