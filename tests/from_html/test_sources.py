"""What applications and sites put on the clipboard.

The HTML in `sources/` and in the cases is model-written, after what each source is known to
write. The captures are real.
"""

import re
from pathlib import Path
from urllib.parse import unquote

import pytest

from marktidy import format_markdown, html_to_markdown
from tests.from_html.judging import visible_text
from tests.support import SHARED, cases, github_html, required

SAMPLE = re.compile(r"^=== ([^\n]+)\n(.*?)\n--- gives\n(.*?)(?:\n(?==== )|\Z)", re.S | re.M)
SAMPLES = [
    pytest.param(html, markdown, id=f"{path.stem}: {name}")
    for path in sorted(Path(__file__).with_name("sources").glob("*.txt"))
    for name, html, markdown in SAMPLE.findall(path.read_text(encoding="utf-8"))
]


@pytest.mark.parametrize(("html", "markdown"), SAMPLES)
def test_sample(html, markdown):
    assert html_to_markdown(html) == markdown
    assert html_to_markdown("\ufeff" + html.replace("\n", "\r\n")) == markdown
    assert format_markdown(markdown) == markdown


@pytest.mark.parametrize("case", cases("html2md"))
def test_case(case):
    markdown = html_to_markdown(case["html"])
    rendered = github_html(markdown)
    if "renders" in case:
        assert rendered == case["renders"]
    else:
        assert [text for text in case["contains"] if text not in visible_text(rendered)] == []
        assert [text for text in case["absent"] if text in markdown] == []
    if "two-column table" in case.get("note", ""):
        assert rendered.count("</th>") == 2


def captured(name):
    return html_to_markdown(required(SHARED / "clipboard" / name).read_bytes())


@pytest.mark.parametrize("name", ["heading1", "nested", "simple"])
def test_word_lists_are_tight_and_the_same_from_safari(name):
    markdown = captured(f"word/list-{name}.html")
    assert markdown == captured(f"word/list-{name}.safari.html")
    assert all(re.match(r" *(# )?\d\. \w|$", line) for line in markdown.split("\n"))
    assert "<p>" not in github_html(markdown)


def test_word_lists_keep_their_depth():
    lines = captured("word/list-nested.html").splitlines()
    assert [line.index(".") // 3 for line in lines] == [0, 0, 1, 2, 1, 2, 0]


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("google-docs/code-blocks", {"<pre>": 3, "\n  doSomething": 1, "<br": 0}),
        ("google-docs/code-inline", {"<code>": 4, "<pre>": 0}),
        ("google-docs/headings-and-paragraphs", {"<h": 3, "<br": 1, "<strong>": 0}),
        ("google-docs/inline-formatting", {"<strong>": 1, "<del>": 1, "<sup>": 1, "<a ": 1}),
        ("google-docs/linebreaks-at-the-end-of-links", {"</a><br />": 2}),
        ("google-docs/lists", {"<li>": 20, "<p>": 4, "checkbox": 2, "checked": 1, "<del>": 0}),
        ("google-docs/tables", {"</tr>": 4, '"right"': 4, '"center"': 4}),
        ("word/basic-styles-multiple-styles-multiline", {"<strong>": 3, "<em>": 2, "<del>": 1}),
        ("word/image-alternative-text", {"Hello world": 1, "file:": 0}),
        ("word/link-combined", {"<a ": 2}),
        ("word/spacing-multi-line", {"<p>": 3, "\xa0": 0}),
    ],
)
def test_capture(name, counts):
    rendered = github_html(captured(name + ".html"))
    assert {text: rendered.count(text) for text in counts} == counts


def test_pythons_documentation_keeps_its_code_and_its_words():
    from turbohtml import parse

    pages = sorted(required("/usr/share/doc/python3.11/html/library").glob("*.html"))[::25]
    for path in pages:
        page = parse(path.read_bytes()).select_one("body")
        page.remove("script, .headerlink, .admonition-title, .footnote-reference, .label")
        rendered = github_html(html_to_markdown(path.read_bytes()))
        code = [block.text.rstrip("\n") for block in parse(rendered).select("pre")]
        assert code == [block.text.rstrip("\n") for block in page.select("pre")], path.name
        words = set(re.findall(r"\w+", visible_text(page.html)))
        assert words - set(re.findall(r"\w+", visible_text(rendered))) == set(), path.name


def test_the_links_within_pythons_documentation_live():
    from turbohtml import parse

    from marktidy import markdown_to_html

    def links_and_the_dead(page):
        links = [unquote(link.attr("href")[1:]) for link in page.select("a[href^='#']")]
        names = {one.attr("id").removeprefix("user-content-") for one in page.select("[id]")}
        return len(links), {
            name for name in links if name.removeprefix("user-content-") not in names
        }

    for path in sorted(required("/usr/share/doc/python3.11/html/library").glob("*.html"))[::40]:
        html = path.read_bytes()
        count, dead = links_and_the_dead(parse(markdown_to_html(html_to_markdown(html))))
        assert count > 0
        assert dead <= links_and_the_dead(parse(html))[1], path.name
