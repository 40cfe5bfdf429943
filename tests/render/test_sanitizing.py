"""What a document can put on a page, with nh3 as the independent judge."""

import re
from html.parser import HTMLParser

import nh3
import pytest
from hypothesis import given, settings, strategies

from marktidy import markdown_to_html
from tests.render.samples import RICH_LINES, documents, unsafe
from tests.support import spec_examples


def names(text):
    return set(text.split())


STRICT_TAGS = names(
    "p h1 h2 h3 h4 h5 h6 ul ol li blockquote pre code a img strong em br hr table thead tbody tr "
    "th td"
)
FORBIDDEN_TAGS = names(
    "script style iframe frame object embed form button textarea select link meta base svg video "
    "audio template noscript main body html"
)
HARMLESS_ATTRIBUTES = names(
    "href src srcset alt title id name class align open type checked disabled start aria-label "
    "display width height stretchy fence form mathcolor lspace rspace mathvariant"
)


def elements(html):
    found = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(html)
    return found


def assert_safe(html):
    tags = {tag for tag, _ in elements(html)}
    assert not tags & FORBIDDEN_TAGS
    judged = nh3.clean(
        html,
        tags=tags | {"tbody"},
        attributes={"*": HARMLESS_ATTRIBUTES},
        url_schemes={"http", "https", "mailto"},
        link_rel=None,
    )
    untouched = nh3.clean(
        html,
        tags=tags | {"tbody"},
        attributes={"*": {name for _, own in elements(html) for name in own}},
        url_schemes={"http", "https", "mailto", "javascript", "data", "vbscript", "file"},
        link_rel=None,
    )
    assert judged == untouched
    for tag, attributes in elements(html):
        assert tag != "input" or (attributes["type"] == "checkbox" and "disabled" in attributes)
        assert not re.search(r"//|\\\\", attributes.get("src", "") + attributes.get("srcset", ""))


@pytest.mark.parametrize("sample", unsafe())
def test_nh3_finds_nothing_left_to_remove(sample):
    for around in ("{}", "text {} text", "> - {}", "| a |\n| - |\n| {} |", "<div>\n{}\n</div>"):
        assert_safe(markdown_to_html(around.replace("{}", sample)))


_SHARDS = [shard for sample in unsafe() for shard in re.split(r"(?=[<>\"\s])", sample) if shard]


@settings(max_examples=600)
@given(strategies.lists(strategies.sampled_from([*_SHARDS, "\n\n", "$", "`"]), max_size=14))
def test_no_mixture_of_unsafe_pieces_gets_through(shards):
    assert_safe(markdown_to_html("".join(shards)))


@settings(max_examples=300)
@given(documents([*RICH_LINES, *unsafe(), "~~gone~~", "```js\nlet a\n```"]))
def test_strict_mode_writes_only_its_own_tags(text):
    html = markdown_to_html(text, strict=True)
    assert {tag for tag, _ in elements(html)} <= STRICT_TAGS
    assert_safe(html)


def test_no_spec_example_leaves_a_forbidden_tag():
    for markdown, _ in spec_examples():
        assert not {tag for tag, _ in elements(markdown_to_html(markdown))} & FORBIDDEN_TAGS


@pytest.mark.parametrize(
    ("markdown", "html"),
    [
        ("[x](javascript:alert(1))", "<p>x</p>"),
        ('<a href="tel:1" title="t">x</a> y', "<p>x y</p>"),
        ("[*x*](tel:1) [m](mailto:a@b.c)", '<p><em>x</em> <a href="mailto:a@b.c">m</a></p>'),
        ("<script>a<b</script>", "<p>&lt;script&gt;a&lt;b&lt;/script&gt;</p>"),
        ("List<T> <!-- hidden -->", "<p>List&lt;T&gt; </p>"),
        ("<kbd class=x onclick=y>K</kbd><sub>2</sub>", "<p><kbd>K</kbd><sub>2</sub></p>"),
        (
            '<p align="center"><img src="a.png" width="9" style="x"></p>',
            '<p align="center"><img src="a.png" width="9"></p>',
        ),
        ('<a name="top" />\n\ntext', '<a name="top"></a>\n<p>text</p>'),
        (
            "<details>\n<summary>S</summary>\n\n*in*\n\n</details>\n\nout",
            "<details>\n<summary>S</summary>\n<p><em>in</em></p>\n</details>\n<p>out</p>",
        ),
        ("</div>\n\n<div>\n\ntext", "<div>\n<p>text</p>\n</div>"),
        ("![a](data:image/png;base64,AA)", '<p><img src="data:image/png;base64,AA" alt="a" /></p>'),
        ("![a](file:///etc/a.png)", "<p>a</p>"),
        ("![CI](//far/a.svg)", '<p><span class="remote-image" title="//far/a.svg">CI</span></p>'),
    ],
)
def test_what_survives(markdown, html):
    assert markdown_to_html(markdown).strip() == html


@pytest.mark.parametrize(
    "address", ["http:far/a", "HTTPS://far", "\\\\far\\a", "/\\far", "/\t/far"]
)
def test_every_spelling_of_a_remote_image_waits_to_be_asked_for(address):
    text = f'<img src="{address}">'
    assert "<img" not in markdown_to_html(text)
    assert "<img" in markdown_to_html(text, remote_images=True)


def test_strict_mode_shows_harmless_html_as_text_too():
    assert markdown_to_html("a <kbd>K</kbd>", strict=True) == "<p>a &lt;kbd&gt;K&lt;/kbd&gt;</p>\n"
    assert markdown_to_html("<b>", raw_html="escape") == "<p>&lt;b&gt;</p>\n"


@pytest.mark.parametrize(
    "flavor", ["docusaurus", "hugo", "jekyll", "mkdocs", "obsidian", "vitepress"]
)
def test_nothing_gets_through_a_sites_syntax(flavor):
    arounds = ["::: tip @", "<Card title='@' href='@' />", "<Card>\n@\n</Card>", "{{< x @ >}}"]
    arounds += ["[[@]] ![[a.png|@]]", "> [!tip]- @", '??? tip "@"', "a {@} {{ @ }}"]
    arounds += ["<button>@</button>", "    {{< x title='@' >}}", "a | b\n-|-\n`{{</*|@*/>}}` | @"]
    arounds += ["``` @ title='@'\n{% raw %}@\n```", "a\n: @"]
    for sample in unsafe():
        text = "\n\n".join(around.replace("@", sample) for around in arounds)
        assert_safe(markdown_to_html(text, flavor=flavor))
