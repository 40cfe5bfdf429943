"""The diagnostics for what the preview blocks, and their fixes."""

import pytest
from hypothesis import given, settings

from marktidy.checks.blocked_content import blocked_content
from marktidy.document import Document
from marktidy.settings import with_options
from tests.lsp.client import Client
from tests.render.samples import RICH_LINES, documents, unsafe
from tests.support import corpus, node_docs


def findings(text, **options):
    return list(blocked_content(Document(text), with_options(**options)))


def fixed(text):
    [fix] = findings(text)[0].fixes
    return Document(text).text_after(fix.edits())


@pytest.mark.parametrize(
    ("text", "marked", "severity", "after"),
    [
        ("a\n\n<script>\nx()\n</script>\n\nb", "<script>", "warning", "a\n\n\n\nb"),
        ("`<script>` 中文 <script>x</script>!", "<script>", "warning", "`<script>` 中文 !"),
        ('<form action="/a">keep</form>', '<form action="/a">', "warning", "keep"),
        ("😀 <b ONCLICK='x()' id=a>b</b>", "ONCLICK='x()'", "warning", "😀 <b id=a>b</b>"),
        ("> <div\n>   onload=x>", "onload=x", "warning", "> <div\n>   >"),
        (
            '- <p>\r\n  <a href="javascript:x">a</a>',
            'href="javascript:x"',
            "warning",
            "- <p>\r\n  <a>a</a>",
        ),
        (
            "\ufeff[a *[b]*](javascript:x(1)) c",
            "[a *[b]*](javascript:x(1))",
            "warning",
            "\ufeffa *[b]* c",
        ),
        ("[![i](a.png)](vbscript:x)", "[![i](a.png)](vbscript:x)", "warning", "![i](a.png)"),
        ("a <javascript:x>", "<javascript:x>", "warning", "a "),
        (
            "a|b\n-|-\n\\|\\||[x](javascript:y)",
            "[x](javascript:y)",
            "warning",
            "a|b\n-|-\n\\|\\||x",
        ),
        (
            "[d]: /a\n[e]: /b\nsee [x](javascript:y)",
            "[x](javascript:y)",
            "warning",
            "[d]: /a\n[e]: /b\nsee x",
        ),
        ("[d]: /a\n   see <script>", "<script>", "warning", "[d]: /a\n   see "),
        ("[a]\n\n[a]: javascript:x 't'", "javascript:x", "warning", "[a]\n\n[a]: # 't'"),
        ("-\t<iframe src=a></iframe>", "<iframe src=a>", "warning", "-\t"),
        ("<svg onload=x><g/></svg> a", "<svg onload=x>", "warning", " a"),
        ("a|b\n-|-\n<svg>x</svg>|c\nd|e", "<svg>", "hint", "a|b\n-|-\n|c\nd|e"),
        ("[call](tel:123)", "[call](tel:123)", "hint", "call"),
        ("![a](file:///a.png)", "![a](file:///a.png)", "hint", "a"),
        ("a List<Object>", "<Object>", "hint", "a List"),
        ('<p style="color: red">a</p>', 'style="color: red"', "hint", "<p>a</p>"),
    ],
)
def test_a_finding_marks_the_construct_and_its_fix_removes_it(text, marked, severity, after):
    [finding] = findings(text)
    assert (Document(text).text_in(finding.span), finding.severity) == (marked, severity)
    assert fixed(text) == after


def test_an_ordinary_readme_has_no_findings():
    readme = """<!-- toc -->
<h1 align="center" class="title"><img src="https://far.example/logo.png" width="90"></h1>

[![CI](https://far.example/ci.svg)](https://far.example) <a href="a.md" target="_blank">a</a><br/>
<picture><source media="(prefers-color-scheme: dark)" srcset="https://far.example/d.png"></picture>

`<script>` \\<script> <me@far.example> $a<b>c$ [a](#b:c) ![<script>](a.png)

```html
<script>alert(1)</script>
```

[//]: # (a comment)
"""
    assert findings(readme) == []


@pytest.mark.parametrize("unsafe", ["[a](javascript:b) | c", "\n[a]: javascript:b"])
def test_a_long_table_is_searched_in_its_last_row_and_below_it(unsafe):
    table = "a | b\n-|-\n" + "".join(f"[a](mailto:{n}) | <a href=b.md>\n" for n in range(300))
    assert findings(table) == []
    assert [found.code for found in findings(table + unsafe)] == ["blocked-address"]


def test_a_fix_keeps_the_rows_between_two_tags():
    assert fixed("a|b\n-|-\nc|<video>\nd|e\nf|</video>") == "a|b\n-|-\nc|\nd|e\nf|</video>"


def test_real_documentation_has_no_warnings_but_for_its_scripts():
    for path in [*corpus(), *node_docs()]:
        lines = path.read_text().split("\n")
        for found in findings(path.read_text()):
            assert found.severity == "hint" or "<script" in lines[found.span.start.line], path


def test_strict_mode_hints_at_harmless_tags_too():
    [finding] = findings("a <kbd>K</kbd>", raw_html="escape")
    assert (finding.code, finding.severity) == ("blocked-tag", "hint")


@settings(max_examples=300)
@given(documents([*RICH_LINES, *unsafe()], 6))
def test_every_fix_shortens_the_text_until_nothing_is_left_to_find(text):
    while findings(text):
        after = fixed(text)
        assert len(after) < len(text)
        text = after


def test_the_editor_gets_the_finding_and_its_fix():
    with Client() as client:
        client.open("😀 [x](javascript:alert(1))\n")
        [diagnostic] = client.diagnostics()
        assert diagnostic["code"] == "blocked-address"
        actions = client.actions(diagnostic["range"], diagnostics=[diagnostic], only=["quickfix"])
        assert client.choose(actions[0]) == "😀 x\n"
