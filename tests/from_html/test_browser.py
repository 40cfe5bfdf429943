"""What Chromium really puts on the clipboard, with every computed style written out."""

import subprocess

import pytest

from marktidy import format_markdown, html_to_markdown
from tests.preview.browser import chromium
from tests.support import NODE_BIN, github_html, required

STYLE = """<style>
body { font: 16px/1.5 sans-serif; color: #222 }
h1, h2, strong, th { font-weight: 600 }
code { font-family: ui-monospace, monospace; white-space: break-spaces }
pre code { white-space: pre }
blockquote { color: #666 }
.note { display: none }
</style>"""
DOCUMENT = """\
# Tea

Boil **fresh** water, *then* wait for `85 °C`, ~~not 100~~. See [the shop](https://example.com/).

> 水烧开以后**先温壶**再放茶叶。

1. Warm the pot
   - with `hot` water
2. Pour

```python
if hot:

    pour()
```

| Tea  | Price |
| ---- | ----: |
| 緑茶 |     4 |

The end.
"""
LISTEN = """() => addEventListener("paste", (event) => {
  window.pasted = event.clipboardData.getData("text/html");
})"""


@pytest.fixture(scope="module")
def copied():
    with chromium() as browser:

        def copy(html):
            page = browser.new_page()
            page.set_content(html)
            page.evaluate(LISTEN)
            for key in "acv":
                page.keyboard.press(f"ControlOrMeta+{key}")
            return page.wait_for_function("window.pasted").json_value()

        yield copy


def test_a_rendered_document_comes_back_as_it_was(copied):
    html = copied(STYLE + github_html(DOCUMENT) + "<p class=note>Hidden</p>")
    assert "orphans" in html
    assert html_to_markdown(html) == format_markdown(DOCUMENT)


def test_what_a_style_sheet_shows_decides(copied):
    html = copied("""<style>
        .line { display: block } .word { display: inline } .steps { list-style: upper-alpha }
        .row { display: flex } .row > span { width: 3em }
        </style><p>Start</p>
        <pre><span class=line>dig()</span><span class=line>sow()</span></pre>
        <pre><div class=row><span>1</span><div>a</div></div
        ><div class=row><span>2</span><div>b</div></div></pre>
        <div>One <div class=word>short</div> line</div>
        <ol class=steps><li>Dig<li>Sow</ol><p>End</p>""")
    assert html_to_markdown(html) == (
        "Start\n\n```\ndig()\nsow()\n```\n\n```\na\nb\n```\n\nOne short line\n\n"
        "- A. Dig\n- B. Sow\n\nEnd\n"
    )


@pytest.mark.parametrize(
    ("options", "markdown"), [([], "So ${}$ holds.\n"), (["-d"], "So\n\n$$\n{}\n$$\n\nholds.\n")]
)
def test_katex_gives_one_formula(copied, options, markdown):
    tex = r"\frac{a_1}{b} < \sum_k \hat{x}^{-k} \sin \mathbf{v}"
    katex = required(NODE_BIN / "katex")
    drawn = subprocess.run([katex, *options], input=tex, capture_output=True, text=True, check=True)
    sheet = (katex.resolve().parent / "dist/katex.min.css").read_text()
    page = f"<style>{sheet}</style><p>So {drawn.stdout} holds.</p>"
    assert html_to_markdown(page) == markdown.format(tex)
    # Chromium does not copy the source, so the formula is rebuilt from the MathML.
    assert html_to_markdown(copied(page)).replace(" ", "") == markdown.format(tex).replace(" ", "")
