"""What Markdown renders to, judged by the specs and by GitHub's parser."""

import re

import comrak
import pytest
from hypothesis import given, settings
from turbohtml import parse_fragment

from marktidy import MarktidyError, markdown_to_html, table_of_contents
from marktidy.document.parsing.markdown_parser import _GITHUB, _PARSE
from marktidy.render.options import Options
from marktidy.render.placement import Placement
from marktidy.render.writing.writer import Writer
from tests.render.samples import PLAIN_LINES, documents
from tests.support import corpus, github_html, node_docs, spec_examples


def to_html(markdown, escape_html=False):
    """comrak's own, unsanitized rendering of the whole text."""
    options = comrak.RenderOptions(unsafe_=True, escape=escape_html)
    return comrak.markdown_to_html(markdown, _GITHUB, _PARSE, options)


def comparable(html):
    """Without what we add, heading ids and colours, and with one spelling for all else."""
    html = re.sub(r'(<h\d) id="[^"]*"', r"\1", html)
    html = re.sub(r'<span class="code-\w+">([^<]*)</span>', r"\1", html)
    html = re.sub(r"<input([^>]*)>", lambda tag: "[x]" if "checked" in tag[1] else "[ ]", html)
    html = re.sub(r"<!--.*?-->", "", html, flags=re.S)
    return re.sub(r">\n+<", "><", parse_fragment(html).inner_html).strip()


def ours(markdown):
    return comparable(markdown_to_html(markdown, remote_images=True))


def test_every_spec_example_that_needs_no_sanitizing_renders_as_specified():
    checked = 0
    for markdown, html in spec_examples():
        has_html = "<!-- raw HTML omitted -->" in to_html(markdown) or to_html(markdown) != to_html(
            markdown, escape_html=True
        )
        other_scheme = re.search(r'href="(?!https?:|mailto:)[\w+-]+:', html)
        if has_html or other_scheme or markdown.startswith("---\n") or "[^" in markdown:
            continue
        if "🍄" in markdown:  # comrak does not link a bare address whose host starts with an emoji.
            continue
        # CommonMark's examples do not expect GFM's bare links.
        assert ours(markdown) in (comparable(html), comparable(github_html(markdown))), markdown
        checked += 1
    assert checked > 1000


def test_real_documents_have_the_structure_that_github_gives_them():
    def outline(html):
        tags = ["h1", "h2", "h3", "h4", "li", "ol", "ul", "tr", "td", "th", "pre", "blockquote"]
        return re.findall(rf"<({'|'.join(tags)})\b", html)

    for path in [*corpus(), *node_docs()[::6]]:
        text = re.sub(r"\A---\n.*?\n---\n", "", path.read_text(), flags=re.S)
        if "[^" not in text and "\n<script" not in text:
            assert outline(ours(text)) == outline(comparable(github_html(text))), path


@settings(max_examples=1500)
@given(documents(PLAIN_LINES))
def test_blocks_rendered_apart_equal_the_whole_rendered_at_once(text):
    assert ours(text + "\n") in (
        comparable(to_html(text + "\n")),
        comparable(github_html(text + "\n")),
    )


def test_heading_ids_are_the_anchors_of_the_table_of_contents():
    text = "# 标题 一\n\n## A & B\n\n## A & B\n\n> ### `code` *x*\n\nSetext\n---\n"
    html = markdown_to_html(text)
    assert re.findall(r'<h\d id="([^"]*)"', html) == [
        "标题-一",
        "a--b",
        "a--b-1",
        "code-x",
        "setext",
    ]
    assert all(
        f'id="{anchor}"' in html for anchor in re.findall(r"\(#(.*)\)", table_of_contents(text))
    )


def test_html_headings_get_their_anchor_and_keep_their_own_id():
    html = markdown_to_html('<h1 align="center">Tea</h1>\n\n<h2 id="own">Cup</h2>\n\n# Tea\n')
    assert re.findall(r'id="([^"]*)"', html) == ["tea", "own", "cup", "tea-1"]


def test_footnotes_are_numbered_by_first_use_and_link_both_ways():
    html = markdown_to_html("[^b]: Bee\n\nx[^a] y[^B] [^none]\n\nz[^a]\n\n[^a]: Ay\n[^c]: Unused\n")
    tree = parse_fragment(html)
    assert [link.text for link in tree.select("sup a")] == ["1", "2", "1"]
    assert [item.text.split()[0] for item in tree.select(".footnotes li")] == ["Ay", "Bee"]
    assert sorted(re.findall(r'href="#([^"]*)"', html)) == sorted(
        [*re.findall(r'id="([^"]*)"', html), "fn:1"]
    )
    assert "[^none]" in html and "Unused" not in html


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        ("> [!WARNING]\n> Hot", '<div class="markdown-alert markdown-alert-warning">'),
        ("- [x] done\n\n# Links\n[x]: https://x.com", '<input type="checkbox" checked=""'),
        ("---\na: <b>\n---\ntext", '<pre class="front-matter">'),
        ("+++\na = 1\n+++\n", '<code class="language-toml">'),
        ('```python title="a.py"\nimport os\n```', '<span class="code-keyword">import</span>'),
        ("```nonesuch\na < b\n```", '<code class="language-nonesuch">a &lt; b\n</code>'),
        ("$a<b$", '<math display="inline"><mrow><mi>a</mi><mo>&lt;</mo><mi>b</mi>'),
        ("$`x`$", '<math display="inline">'),
        ("```math\n\\frac12\n```", "<mfrac>"),
        ("$$\na\n=\nb\n\n- c\n$$", "<mi>a</mi><mo>=</mo><mi>b</mi><mo>−</mo><mi>c</mi>"),
        ("> $$\n> a\n>\n> + b\n> $$", "<mi>a</mi><mo>+</mo><mi>b</mi>"),
        ("$\\frac{$", '<code class="math-source">\\frac{</code>'),
        ("$\\def\\a#1{#1#1}\\a{x}$", "<mi>x</mi><mi>x</mi>"),
        ("$\\def\\a#1{\\a{#1#1}}\\a{x}$", "math-source"),
        ("from $5 to $6", "<p>from $5 to $6</p>"),
        ("a\0b \ud800", "<p>a\ufffdb \ufffd</p>"),
    ],
)
def test_githubs_extras(markdown, expected):
    assert expected in markdown_to_html(markdown)


def test_mkdocs_admonitions_hold_markdown_in_that_flavor_alone():
    text = '!!! danger "Hot"\n\n    **Mind** it\n\n    === "Tab"\n\n        - inner\n\nafter\n'
    tree = parse_fragment(markdown_to_html(text, flavor="mkdocs"))
    assert tree.select_one(".markdown-alert-caution > .markdown-alert-title").text == "Hot"
    assert tree.select_one(".markdown-alert-caution .markdown-alert-tab li").text == "inner"
    assert not tree.select("hr, pre")
    assert "<pre><code>**Mind** it" in markdown_to_html(text)


def test_a_long_table_comes_out_whole():
    rows = "".join(f"| {n} | *[ref]* \\| |\n" for n in range(2000))
    text = f"| a | b |\n|:--|--:|\n{rows}\n[ref]: /url\n"
    assert ours(text) == comparable(github_html(text))


def test_blocks_inside_too_many_tags_are_refused():
    assert "end" in markdown_to_html("<div>\n\n" * 10_000 + "end")
    with pytest.raises(MarktidyError, match="line 20003 is inside more than 10,000 HTML tags"):
        markdown_to_html("<div>\n\n" * 10_001 + "end")


def test_a_definition_that_would_be_copied_without_end_is_refused():
    with pytest.raises(MarktidyError, match="over the limit"):
        markdown_to_html(f"[a]: /{'x' * 90_000}\n\n" + "[a]\n\n" * 20_000)


def test_a_node_without_a_handler_is_an_error_and_not_dropped():
    writer = Writer("a", 1, Options(), Placement(), {})
    with pytest.raises(NotImplementedError, match="spoiler"):
        writer.write([("spoiler", "1:1-1:1", "", "a", "")])
