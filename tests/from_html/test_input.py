"""Encodings, addresses and limits, through the library and the command."""

import random
import subprocess

import pytest

from marktidy import MarktidyError, html_to_markdown
from marktidy.flavors import flavor_named
from marktidy.from_html import convert, first_table, text_to_cell
from marktidy.from_html.emitter.dialect import Dialect
from marktidy.settings import DEFAULTS
from tests.from_html.judging import structure, visible_text
from tests.from_html.test_round_trip import Trees
from tests.support import PYTHON_BIN, github_html

HEADER = "Version:0.9\r\nStartHTML:-1\r\nEndHTML:9\r\nSourceURL:{}\r\n"

GITHUB = Dialect(flavor_named("gfm"))


def html2md(content, *arguments):
    command = [PYTHON_BIN / "marktidy", "html2md", *arguments]
    done = subprocess.run(command, input=content, capture_output=True, check=False)
    return done.returncode, done.stdout.decode(), done.stderr.decode()


def test_the_command_converts_stdin_or_a_file(tmp_path):
    html = "<h1>标题</h1><p>你好 <b>世界</b></p>".encode()
    (tmp_path / "page.html").write_bytes(html)
    assert (
        html2md(html)
        == html2md(b"", tmp_path / "page.html")
        == (0, "# 标题\n\n你好 **世界**\n", "")
    )


def test_the_command_tells_of_refused_addresses_and_of_errors(tmp_path):
    note = "marktidy: left out 1 link address (javascript:) and kept the text\n"
    assert html2md(b"<a href='javascript:x'>a</a>") == (0, "a\n", note)
    for arguments in ([tmp_path / "absent.html"], ["--base-url", "javascript:x"]):
        status, output, error = html2md(b"", *arguments)
        assert (status, output, error.count("\n")) == (2, "", 1)


@pytest.mark.parametrize(
    "content",
    [
        "<p>你好世界".encode(),
        "<p>你好世界".encode("utf-8-sig"),
        "<p>你好世界".encode("utf-16"),
        "<p>你好世界".encode("utf-16-le"),
        "<meta charset=gbk><p>你好世界".encode("gbk"),
        "<meta charset=shift_jis><p>&#20320;好世界".encode("shift_jis"),
        (HEADER.format("") + "<meta charset=gbk><p>你好世界\0").encode(),
    ],
)
def test_bytes_are_decoded_as_in_a_browser(content):
    assert html_to_markdown(content) == "你好世界\n"


def test_controls_and_lone_surrogates_forge_nothing():
    html = "<p>a\0\x01\x07&#19;\x1b<b>b</b>\ud800<img alt='\x13' src='\x13x\x01y' title='\x10'>"
    assert html_to_markdown(html) == 'a**b**\ufffd![ ](x%01y "&#16;")\n'


@pytest.mark.parametrize(
    "address",
    [
        "javascript:alert(1)",
        " JaVa\tScript:alert(1)",
        "&#106;avascript&colon;alert(1)",
        "&#1;javascript:alert(1)",
        "javascript&amp;colon;alert(1)",
        "data:text/html,x",
        "data:image/svg+xml,x",
        "file:///etc/hosts",
    ],
)
def test_other_schemes_become_text(address):
    html = f'<a href="{address}">a</a> <img src="{address}" alt="b"> <img data-src="{address}">'
    markdown, notes = convert(html, DEFAULTS, "https://example.com/")
    assert markdown == "a b\n"
    assert len(notes) == 2


@pytest.mark.parametrize(
    ("before", "base_url", "address"),
    [
        ("", None, "../b"),
        ("", "https://example.com/x/y/", "https://example.com/x/b"),
        ("<base href='https://example.org/x/y/'>", None, "https://example.org/x/b"),
        ("<base href='https://example.org/'>", "https://example.com/", "https://example.com/b"),
        ("<base href='/x/y/'>", "https://example.com/", "https://example.com/x/b"),
        ("<base href='javascript:a//'>", None, "../b"),
        (HEADER.format("https://example.net/x/y/z"), None, "https://example.net/x/b"),
        (HEADER.format("file:///C:/x/y/z"), None, "../b"),
    ],
)
def test_relative_addresses(before, base_url, address):
    assert (
        html_to_markdown(before + "<a href='../b'>a</a>", base_url=base_url) == f"[a]({address})\n"
    )


def test_with_a_base_only_links_to_the_pages_headings_stay_within_it():
    links = "<a href=#a>1</a> <a href=https://example.com/p#a>2</a> <a href=#b>3</a>"
    assert html_to_markdown(
        f"{links}<h2 id=a>T</h2><p id=b>x", base_url="https://example.com/p"
    ) == ("[1](#t) [2](#t) [3](https://example.com/p#b)\n\n## T\n\nx\n")


def test_a_redirect_cannot_hide_a_scheme():
    assert html_to_markdown("<a href='https://www.google.com/url?q=javascript%3Ax'>a</a>") == "a\n"


def test_a_relative_base_cannot_uncover_a_scheme():
    assert html_to_markdown("<base href='x'><a href='./javascript:alert(1)'>a</a>") == "a\n"


def test_options_are_settings():
    table = "<table><tr><th>a<th>b"
    assert html_to_markdown(table, style="compact") == "| a | b |\n| --- | --- |\n"
    with pytest.raises(MarktidyError, match="max-bytes"):
        html_to_markdown("中文字", max_bytes=8)


def test_first_table_passes_over_layout():
    data = "<table><tr><th>a|b<th align=right><b>c</b></table>"
    expected = ([["a\\|b", "**c**"]], ["", "right"])
    assert first_table(f"<table role=presentation><tr><td>{data}</table>", DEFAULTS) == expected
    assert first_table("<table><td>only</table>", DEFAULTS) == ([["only"]], [""])
    assert first_table("<p>none", DEFAULTS) is None


def test_text_in_a_cell_stays_text():
    for seed in range(500):
        text = Trees(seed).text(8).replace("\n", " ")
        rendered = github_html(f"| {text_to_cell(text, GITHUB)} |\n| - |\n")
        assert visible_text(rendered) == " ".join(text.split())
    assert text_to_cell("a\r\nb", GITHUB) == "a<br>b"


@pytest.mark.parametrize(
    "tags", ["<div>", "<b>", "<blockquote>", "<ul><li>", "<table><td>", "<pre>", "<math>"]
)
def test_extreme_nesting_gives_all_the_text_or_a_refusal(tags):
    try:
        outcome = html_to_markdown(f"{tags}x" * 20_000).count("x")
    except MarktidyError as error:
        outcome = str(error)
    assert outcome in (20_000, "the HTML is nested too deeply to convert")


@pytest.mark.parametrize("tags", ["<blockquote>", "<ul><li>"])
def test_the_promised_depth_converts(tags):
    rendered = structure(github_html(html_to_markdown(f"{tags}x" * 95)))
    assert rendered.count("x") == 95
    assert html_to_markdown(f"{tags}x" * 150).count("x") == 150


def test_huge_spans_and_blow_ups():
    spanning = "<table><tr><th colspan=999999999 rowspan=999999999>a<tr><td>b"
    assert visible_text(github_html(html_to_markdown(spanning))) == "a b"
    with pytest.raises(MarktidyError, match="cells"):
        html_to_markdown("<table><tr>" + "<td>x" * 2000 + "<tr><td>y" * 2000)
    with pytest.raises(MarktidyError, match="too large"):
        html_to_markdown(f"<a href='{'x' * 1_000_000}'>" + "a<hr>" * 1000)


@pytest.mark.parametrize(
    ("start", "piece", "count"),
    [
        ("", "<p>x", 600_001),
        ("", "<img>", 200_001),
        ("<p style='white-space:pre-wrap'>", "x\n", 600_001),
        ("<p>" + "".join(f"<b id={number}>" for number in range(16)), "<p>x", 50_000),
    ],
)
def test_too_many_elements_are_refused(start, piece, count):
    with pytest.raises(MarktidyError, match="over the limit of"):
        html_to_markdown(start + piece * count)


SOUP_TAGS = """p div span b i s em a code pre ul ol li table tr td th caption h2 blockquote dl dt dd
details summary sup kbd br hr img input font math mi svg text button select option video
q""".split()  # noqa: SIM905
SOUP_ATTRIBUTES = [
    *[""] * 8,
    *(f"class='{name}'" for name in ("admonition note", "footnotes", "MsoTitle")),
    *(f"class='{name}'" for name in ("line", "lntable", "sig", "bulleted-list")),
    *(f"style='{style}'" for style in ("font-weight:700;font-style:italic", "font-weight:400")),
    *(f"style='{style}'" for style in ("font-family:monospace", "white-space:pre;font:a")),
    *(f"style='{style}'" for style in ("mso-list:l0 level2", "display:flex", "display:inline")),
    *(f"role={role}" for role in ("heading", "table", "row", "cell")),
    *["class=ListContainerWrapper", "class=ql-indent-1", "value=3", "style='list-style:none'"],
    *["href=a", "src=a", "type=checkbox", "colspan=2 rowspan=2", "face=courier"],
    *["style='display:block'", "style='display:flex;flex-direction:column'", "type=a", "reversed"],
    *["id=x", "href=#x", "data-tag=to-do", "class=p-rich_text_list data-indent=1", "class=callout"],
    *["class=c-mrkdwn__br", "class=OutlineElement", "aria-label=icon", "class=equation"],
]
REMOVING_ATTRIBUTES = [
    "hidden style='font-family:monospace;white-space:pre;font-weight:700'",
    "class='linenos hljs MsoQuote' style='font-family:monospace;white-space:pre'",
    *(f"class='{name}'" for name in ("sr-only", "MathJax", "msoDel", "checkbox-on", "footnote")),
    *(f"class='{name}'" for name in ("katex", "math", "cm-content", "highlighttable", "gutter")),
    "class=footnote id=fn1",
    "href=#fn1",
    *["role=tooltip", "style='visibility:hidden'", "style='visibility:visible'"],
    "role=checkbox id=docs-internal-guid-1",
]


def test_tag_soup_loses_no_word_and_leaves_no_mark():
    for seed in range(1500):
        chance = random.Random(seed)
        tags = [
            tag for tag in SOUP_TAGS if seed % 2 or tag not in ("select", "video", "button", "svg")
        ]
        attributes = SOUP_ATTRIBUTES + REMOVING_ATTRIBUTES * (seed % 2)
        pieces = [
            chance.choice(
                [
                    f"<{chance.choice(tags)} {chance.choice(attributes)}>",
                    f"<{chance.choice(tags)} {chance.choice(attributes)}>",
                    f"</{chance.choice(tags)}>",
                    f"w{number}w",
                ]
            )
            for number in range(30)
        ]
        html = "".join(pieces) + "<!-- notionvc: 1 -->" * (seed % 3 == 0)
        markdown = html_to_markdown(html)
        assert markdown.replace("\n", "").isprintable(), html
        if seed % 2 == 0 and "<math" not in html:
            shown = visible_text(github_html(markdown))
            assert [word for word in pieces if word[0] == "w" and shown.count(word) != 1] == [], (
                html
            )
