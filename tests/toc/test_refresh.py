"""Refreshing a list in place, whoever wrote it."""

import re
import subprocess

import markdown
import pytest

from marktidy import format_markdown
from tests.support import NODE_BIN, PYTHON_BIN, required
from tests.toc.texts import Page, refreshed

MARKERS = [
    ("<!-- toc -->", "<!-- tocstop -->"),
    ("<!-- toc -->", "<!-- /toc -->"),
    ("<!-- TOC -->", "<!-- /TOC -->"),
    ("<!--TOC-->", "<!--TOC-->"),
    ("<!--toc:start-->", "<!--toc:end-->"),
    ("<!-- START doctoc generated TOC -->\n<!-- DON'T EDIT -->", "<!-- END doctoc generated -->"),
    ("<!-- vim-markdown-toc GFM -->", "<!-- vim-markdown-toc -->"),
    ("<!-- mdformat-toc start --slug=github --no-anchors -->", "<!-- mdformat-toc end -->"),
    ("<!--ts-->", "<!--te-->"),
    ("<!-- markdown-toc start - Don't edit this section. -->", "<!-- markdown-toc end -->"),
    ('<!-- MarkdownTOC autolink="true" -->', "<!-- /MarkdownTOC -->"),
]
SECTIONS = "\n## A\n\n### B\n\n## C\n"


def between(body, sections=SECTIONS, start="<!-- toc -->", end="<!-- /toc -->", above="# T\n\n"):
    return f"{above}{start}\n{body}{end}\n{sections}"


def theirs(body, sections=SECTIONS, **rest):
    return between(body, sections, "<!-- TOC -->", "<!-- /TOC -->", **rest)


@pytest.mark.parametrize(("start", "end"), MARKERS)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(("bullet", "indent"), [("-", "  "), ("*", "    "), ("+", "\t")])
def test_keeps_markers_title_bullet_indent_and_line_ends(start, end, line_end, bullet, indent):
    def page(*entries):
        items = "".join(f"{indent * depth}{bullet} [{t}](#{t.lower()})\n" for depth, t in entries)
        body = f"**Contents**\n\n{items}\n_Generated_\n"
        return between(body, start=start, end=end).replace("\n", line_end)

    assert format_markdown(page((0, "A"), (1, "Old"))) == page((0, "A"), (1, "B"), (0, "C"))


@pytest.mark.parametrize(("start", "end"), MARKERS)
def test_fills_an_empty_pair(start, end):
    result = refreshed(between("", start=start, end=end, above=""))
    assert [(link["fragment"], link["depth"]) for link in Page(result).links] == [
        ("a", 0), ("b", 1), ("c", 0),
    ]  # fmt: skip


@pytest.mark.parametrize(("start", "end"), MARKERS)
def test_a_marker_without_its_partner_changes_nothing(start, end):
    for text in (between("- [Old](#old)\n", start=start, end=""), between("", start="", end=end)):
        assert refreshed(text) == text


@pytest.mark.parametrize(
    "text",
    [
        "```\n<!-- toc -->\n<!-- /toc -->\n```\n# A",
        "    <!-- toc -->\n    <!-- /toc -->\n# A",
        "Write `<!-- toc -->` and\n`<!-- /toc -->`.\n# A",
        "<pre>\n<!-- toc -->\n<!-- /toc -->\n</pre>\n\n# A",
        "<!-- off\n<!-- toc -->\n<!-- /toc -->\n# A",
        "---\n<!-- toc -->\n<!-- /toc -->\n---\n# A",
        "<div><!-- toc -->\ntext<!-- /toc -->\n\n# A",
        "<!-- toc goes here -->\n<!-- /toc -->\n# A",
        "<!-- toc -->\n<!--te-->\n# A",
        "<!-- toc max-level=9 -->\n<!-- /toc -->\n# A",
        "<!-- marktidy-ignore-start -->\n<!-- toc -->\n<!-- /toc -->\n# A",
        "<!-- marktidy-ignore -->\n<!-- toc -->\n- [Old](#old)\n<!-- /toc -->\n# A",
    ],
)
def test_left_alone(text):
    assert refreshed(text) == text


def test_another_formatter_s_ignore_comment_does_not_stop_it():
    text = "<!-- prettier-ignore-start -->\n<!-- toc -->\n<!-- /toc -->\n# A"
    assert Page(refreshed(text)).fragments == ["a"]


def test_an_unclosed_marker_does_not_borrow_the_next_one_s_end():
    first = "<!-- toc -->\n- [Mine](#mine)\n\n"
    assert refreshed(first + between("")).startswith(first + "# T\n\n<!-- toc -->\n\n- [A](#a)")


@pytest.mark.parametrize(
    ("start", "end", "expected"),
    [
        ("<!-- toc min-level=3 max-level=3 -->", "<!-- tocstop -->", ["b"]),
        ("<!-- toc max-level=2 -->", "<!-- tocstop -->", ["a", "c"]),
        ("<!-- TOC depthFrom:3 depthTo:6 withLinks:1 -->", "<!-- /TOC -->", ["b", "d"]),
        ("<!-- mdformat-toc start --maxlevel=2 --minlevel=2 -->", MARKERS[7][1], ["a", "c"]),
        ('<!-- MarkdownTOC levels="2,4" autolink="true" -->', MARKERS[10][1], ["a", "c", "d"]),
        ("<!-- MarkdownTOC depth=0 autolink=true -->", MARKERS[10][1], ["a", "b", "c", "d"]),
    ],
)
def test_level_options(start, end, expected):
    text = between("- [A](#a)\n", SECTIONS + "#### D\n", start, end)
    assert Page(refreshed(text)).fragments == expected


@pytest.mark.parametrize(
    ("body", "sections", "expected"),
    [
        ("- [A](#a)\n", SECTIONS, "a c"),
        ("- [A](#a)\n  - [Renamed](#renamed)\n", SECTIONS + "#### D\n", "a b c"),
        ("- [Renamed](#renamed)\n  - [B](#b)\n", SECTIONS, "a b c"),
        ("- [T](#t)\n  - [A](#a)\n", SECTIONS, "t a c"),
        ("- [Old title](#old-title)\n  - [A](#a)\n", SECTIONS, "t a c"),
        ("- [A](#a)\n- [C](#c)\n", "## A\n### C\n## C\n", "a c-1"),
        ("- [Gone](#gone)\n", SECTIONS, "a b c"),
    ],
)
def test_another_tool_s_list_keeps_its_levels_and_its_reach(body, sections, expected):
    assert Page(refreshed(theirs(body, sections))).fragments == expected.split()


def test_our_list_follows_the_settings():
    assert Page(refreshed(between("- [A](#a)\n"))).fragments == ["a", "b", "c"]
    assert "\n* [A](#a)\n* [C](#c)\n" in refreshed(between(""), max_level=2, bullet="*")


def test_a_list_at_the_end_gains_headings_above_it_but_not_its_caption():
    text = theirs("- [A](#a)\n", "", above="# T\n## A\n## New\n## Contents\n")
    assert Page(refreshed(text)).fragments == ["a", "new"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("1. [A](#a)\n2. [X](#x)\n", "1. [A](#a)\n   1. [B](#b)\n2. [C](#c)\n"),
        ("1. [A](#a)\n1. [X](#x)\n", "1. [A](#a)\n   1. [B](#b)\n1. [C](#c)\n"),
        ("-   [A](#a)\n", "-   [A](#a)\n    -   [B](#b)\n-   [C](#c)\n"),
        ("- [A](#a)\n\n- [C](#c)\n", "- [A](#a)\n\n  - [B](#b)\n\n- [C](#c)\n"),
        ("- [A](#a)\n  * [X](#x)\n", "- [A](#a)\n  * [B](#b)\n- [C](#c)\n"),
        ("\n    - [A](#a)\n      - [B](#b)\n", "\n- [A](#a)\n  - [B](#b)\n- [C](#c)\n"),
        ("- **[a](#a)**: first\n", "- **[a](#a)**: first\n  - [B](#b)\n- [C](#c)\n"),
        (
            "- [A](#a)\n  - [Shop](shop.md)\n- [X](#x) matters\n- [Y](#y)\n- note\n",
            "- [A](#a)\n  - [Shop](shop.md)\n  - [B](#b)\n- [X](#x) matters\n- note\n- [C](#c)\n",
        ),
        (
            "## Contents\n\n```\n- [X](#x)\n```\n",
            "## Contents\n\n```\n- [X](#x)\n```\n\n- [A](#a)\n  - [B](#b)\n- [C](#c)\n\n",
        ),
        (
            "<details>\n<summary>X</summary>\n</details>\n",
            "<details>\n<summary>X</summary>\n\n- [A](#a)\n  - [B](#b)\n- [C](#c)\n\n</details>\n",
        ),
        (
            "- [A](#a)\n- [X](#x)\n\nSee also:\n\n- [Top](#top)\n",
            "- [A](#a)\n  - [B](#b)\n- [C](#c)\n\nSee also:\n\n- [Top](#top)\n",
        ),
    ],
)
def test_manner_and_the_writer_s_text_stay(before, after):
    assert refreshed(between(before)) == between(after)


def test_the_last_entry_goes_and_comes_back():
    full, empty = between("\n- [A](#a)\n\n", "# A"), between("\n", "")
    assert refreshed(full.removesuffix("# A")) == empty
    assert refreshed(empty + "# A") == full


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("> <!-- toc -->\n> <!-- /toc -->", "> <!-- toc -->\n>\n> - [A](#a)\n>\n> <!-- /toc -->"),
        (
            "1. <!-- toc -->\n   <!-- /toc -->",
            "1. <!-- toc -->\n\n   - [A](#a)\n\n   <!-- /toc -->",
        ),
        ("\ufeff<!-- toc --><!-- /toc -->", "\ufeff<!-- toc -->\n\n- [A](#a)\n\n<!-- /toc -->"),
        (
            "<!-- MarkdownTOC -->\n- A\n- a note\n<!-- /MarkdownTOC -->\n\n# B",
            "<!-- MarkdownTOC -->\n- B\n- A\n- a note\n<!-- /MarkdownTOC -->\n\n# B",
        ),
    ],
)
def test_unusual_places_and_forms(before, after):
    assert refreshed(before + "\n\n# A") == after + "\n\n# A"


@pytest.mark.parametrize(
    "body", ["", "\n- [A](#a)\n  - [B](#b)\n    - [D](#d)\n- [C](#c)\n\n", "\n1. [A](#a)\n\n"]
)
def test_mkdocs_shows_the_nesting(body):
    text = refreshed(between(body, "## A\n### B\n#### D\n## C\n"), flavor="mkdocs")
    shape = re.findall(r"</?[ou]l>|#\w", markdown.markdown(text).replace("ol>", "ul>"))
    assert "".join(shape) == "<ul>#a<ul>#b<ul>#d</ul></ul>#c</ul>"


def test_a_note_follows_its_entry_where_anchors_are_mere_numbers():
    text = between("- [茶](#_1)\n    - note\n", "## 水\n## 茶\n")
    assert "- [水](#_1)\n- [茶](#_2)\n    - note\n" in refreshed(text, flavor="mkdocs")


def test_new_links_are_percent_encoded_where_the_old_ones_are():
    result = refreshed(between("- [茶](#%E8%8C%B6)\n", "## 茶\n## 水\n"))
    assert "- [茶](#%E8%8C%B6)\n- [水](#%E6%B0%B4)\n" in result


def test_entries_with_code_are_read_back():
    text = refreshed(between("", "## `a` *b*\n## `` c`](d) ``\n## `e[0](f)`\n"))
    assert len(Page(text).links) == 3


def test_past_the_limit_a_toc_is_left_alone():
    assert len(Page(refreshed(between("", "") * 21 + "# A")).links) == sum(range(2, 22))


def test_every_toc_of_a_document():
    text = between("", "") + between("", "# A", above="")
    assert Page(refreshed(text)).fragments == ["a", "a"]


@pytest.mark.parametrize(
    "entries",
    [
        "* [A](README.md#a)\n   * [B](README.md#b)",
        "- [A][a]\n  - [B][b]\n\n[a]: #a\n[b]: #b",
        "* 1. [A](#a)\n\t* 1.1. [B](#b)",
        '<ul>\n<li><a href="#a">A</a></li>\n</ul>',
    ],
)
def test_a_list_in_a_form_we_do_not_write_gets_no_second_one(entries):
    text = f"<!--ts-->\n{entries}\n<!--te-->\n\n# A\n\n## B\n"
    assert refreshed(text) == text


def test_an_entry_keeps_its_link_title():
    text = '<!-- toc -->\n- [Old](#a "Go")\n<!-- tocstop -->\n\n# A\n\n# B\n'
    assert refreshed(text) == text.replace('[Old](#a "Go")', '[Old](#a "Go")\n- [B](#b)')


def test_our_own_list_gains_a_deeper_level():
    text = "<!-- toc -->\n- [A](#a)\n  - [B](#b)\n<!-- tocstop -->\n\n# A\n\n## B\n\n### C\n"
    assert Page(refreshed(text)).fragments == ["a", "b", "c"]


DOCUMENT = """\
# Tea *guide*

## Before

{marker}

## Install `brew`

### From **source**

#### Step 1: *boil*

### 安装（可选）

## Install `brew`

#### Skipped a level

Setext & more
-------------

## What's new?

```sh
# not a heading
```

## max_steep_time [optional]
"""
DOCTOC = "<!-- START doctoc -->\n<!-- END doctoc -->"


@pytest.mark.parametrize(
    ("command", "marker"),
    [
        ([NODE_BIN / "doctoc"], ""),
        ([NODE_BIN / "doctoc"], DOCTOC),
        ([NODE_BIN / "doctoc", "--all", "--maxlevel", "2", "--title", "## Contents"], DOCTOC),
        ([NODE_BIN / "doctoc", "--notitle", "--entryprefix", "*"], DOCTOC),
        ([NODE_BIN / "markdown-toc", "-i"], "<!-- toc -->"),
        ([NODE_BIN / "markdown-toc", "--maxdepth", "3", "-i"], "<!-- toc -->"),
        ([NODE_BIN / "markdown-toc", "--indent=    ", "--bullets=*", "-i"], "<!-- toc -->"),
        ([PYTHON_BIN / "mdformat"], "<!-- mdformat-toc start -->"),
        ([PYTHON_BIN / "mdformat"], "<!-- mdformat-toc start --minlevel=2 --maxlevel=3 -->"),
        ([PYTHON_BIN / "mdformat"], "<!-- mdformat-toc start --no-anchors --slug=gitlab -->"),
    ],
)
def test_nothing_to_change_after_the_real_tool(command, marker, tmp_path):
    path = tmp_path / "page.md"
    source = DOCUMENT.format(marker=marker)
    if "gitlab" in marker:
        # It collapses hyphens, as GitLab once did.
        source = source.replace(" & ", " ")
    if "--indent=    " in command:
        # Eight spaces would make the entry part of the line above.
        source = source.replace("#### Skipped", "### Skipped")
    path.write_text(source, encoding="utf-8")
    subprocess.run([required(command[0]), *command[1:], path], check=True, capture_output=True)
    written = path.read_text(encoding="utf-8")
    assert "install-brew-1" in Page(written).fragments
    assert refreshed(written) == written
    assert "added" in Page(refreshed(written + "\n## Added\n")).fragments


def test_a_link_that_the_real_tool_gets_wrong_is_mended(tmp_path):
    path = tmp_path / "page.md"
    path.write_text("<!-- toc -->\n\n# From [source](https://example.com)\n\n# Café\n", "utf-8")
    subprocess.run([required(NODE_BIN / "markdown-toc"), "-i", path], check=True)
    assert Page(refreshed(path.read_text("utf-8"))).fragments == ["from-source", "café"]
