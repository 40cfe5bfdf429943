"""What is converted for a site, as read by that site's own parser."""

import json
import subprocess
from html import escape
from pathlib import Path

import markdown
import pytest

from marktidy import format_markdown, html_to_markdown, to_table
from tests.from_html.judging import structure, visible_text
from tests.from_html.test_round_trip import Trees
from tests.support import ROOT, marktidy, required, write

EXTENSIONS = ["admonition", "attr_list", "fenced_code", "md_in_html", "sane_lists", "tables"]


def in_mkdocs(html):
    converted = html_to_markdown(html, flavor="mkdocs")
    assert format_markdown(converted, flavor="mkdocs") == converted
    return markdown.markdown(converted, extensions=EXTENSIONS)


def in_mdx(html):
    return html_to_markdown(html, flavor="docusaurus")


@pytest.mark.parametrize(
    "html",
    [
        "<ol><li>a<ul><li>b<ol><li>c</li></ol></li></ul></li><li>d<br>e</li></ol>",
        "<ul><li><p>a</p><blockquote><p>b</p></blockquote></li><li><p>c</p></li></ul>",
        "<ul><li>a</li></ul><ul><li>b</li></ul><ol><li>c</li></ol><ol><li>d</li></ol>",
        "<blockquote><p>a</p></blockquote><blockquote><p>b</p></blockquote>",
        "<h2>C#</h2><h2>#</h2><h2>Sets {#a}</h2><p>#tag</p><p>!!! note</p><p><em>a</em>{.b}</p>",
        "<p>&lt;div&gt; &amp;amp; ~a~ $a$ R&amp;D <del>b</del> {{ c }}</p>",
        "<table><thead><tr><th><code>a|b</code></th><th>c|d</th></tr></thead>"
        "<tbody><tr><td>e<br>f</td><td>g</td></tr></tbody></table>",
        "<details><summary>a <em>b</em> &lt;c&gt;</summary><p><strong>d</strong></p></details>",
    ],
)
def test_python_markdown_gives_the_html_back(html):
    assert structure(in_mkdocs(html).replace("<!-- -->", "")) == structure(html)


@pytest.mark.parametrize(
    "html",
    [
        "<ol><li><p>a</p>{code}{code}</li><li>{code}</li></ol>",
        "<ul><li><p>a</p><ul><li>b</li></ul>{code}</li></ul>",
        "<blockquote>{code}</blockquote>",
        "<details><summary>a</summary>{code}</details>",
    ],
)
def test_a_mkdocs_site_without_extensions_shows_nested_code(tmp_path, html):
    code = "<pre><code>*x*\n  y\n</code></pre>"
    write(tmp_path, {"mkdocs.yml": "site_name: x\n", "docs/a.html": html.format(code=code)})
    converted = marktidy("html2md", "docs/a.html", cwd=tmp_path).stdout.decode()
    built = markdown.markdown(converted, extensions=["fenced_code", "tables", "toc"])
    assert built.count(code) == html.count("{code}")


def test_python_markdown_shows_admonitions_at_any_depth():
    note = (
        '<div class="admonition warning"><p class="admonition-title">Warning</p><p>Hot.</p></div>'
    )
    html = f"{note}<ol><li><p>a</p>{note}</li><li><p>b</p></li></ol>"
    assert structure(in_mkdocs(html)) == structure(html)


def test_links_get_the_anchors_that_python_markdown_builds():
    html = "<p><a href=#a>1</a><a href=#b>2</a><h2 id=a>Café au lait</h2><h2 id=b>Café au lait</h2>"
    built = markdown.markdown(html_to_markdown(html, flavor="mkdocs"), extensions=["toc"])
    for anchor in ("cafe-au-lait", "cafe-au-lait_1"):
        assert f'href="#{anchor}"' in built
        assert f'id="{anchor}"' in built


def test_random_text_stays_text_in_python_markdown():
    for seed in range(500):
        html = escape(Trees(seed).text(8))
        assert visible_text(in_mkdocs(html)) == visible_text(html), html


def test_mdx_builds_and_shows_the_text():
    required(ROOT / "tests/node_modules/@mdx-js/mdx")
    pages = [
        "<p>import x</p><p>export {a} <b>&lt;b&gt;</b> 1 &lt;2</p><h2>a<br>b {#c}</h2>",
        "<p><a href='https://a.example/{b}'>https://a.example/{b}</a> <a href=a>{c}</a>",
        "<details><summary>a {b} <i>c</i></summary>d</details>",
        "<table><tr><th>a<br>b<th><ul><li>c<li>d</ul></table>",
        *(Trees(seed).blocks() for seed in range(100)),
    ]
    formulas = "<math alttext='a_{b}'></math> <math display=block alttext='c^{d}'></math>"
    built = subprocess.run(
        ["node", Path(__file__).with_name("mdx.mjs")],
        input=json.dumps([in_mdx(html) for html in [*pages, formulas]]),
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    shown = ["".join(text.split()) for text in json.loads(built.stdout)]
    assert shown == [*(visible_text(html).replace(" ", "") for html in pages), "$a_{b}$c^{d}"]


def test_a_table_from_csv_is_spelled_for_the_site():
    table = to_table('a,b\n{c},"1 <2\nd"\n', source="csv", flavor="docusaurus", style="compact")
    assert table.endswith("| \\{c} | 1 \\<2<br />d |\n")


def test_the_outer_of_two_admonitions_has_the_longer_fence():
    html = "<div class='admonition tip'>a<div class='admonition warning'>:::b</div></div>"
    assert in_mdx(html) == ":::::tip\n\na\n\n::::warning\n\n\\:::b\n\n::::\n\n:::::\n"
