"""The action and `marktidy/paste`, through a real server."""

import pytest

from tests.actions.marked import range_in, run
from tests.from_html.judging import styled_text
from tests.from_html.test_round_trip import Trees
from tests.lsp.client import Refused, at
from tests.support import github_html

KIND = "refactor.rewrite.marktidy.htmlToMarkdown"
LIST = "<ul><li>a<ul><li>n</li></ul></li><li>b</li></ul>"
TWO = "<p>one</p><p>two</p>"
TABLE = "| a | b |\n| - | - |\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("a $0<b>x</b>$0 b", "a **x** b"),
        ("a $0<b>注意:</b>$0这是", "a <strong>注意:</strong>这是"),
        ("$0**x**<i>y</i>$0", "**x**<em>y</em>"),
        ("Wow!$0<a href=x>y</a>$0", "Wow\\![y](x)"),
        ("$0<b>2*3*4</b>$0", "**2\\*3\\*4**"),
        ("$0a <b>see [x](y)</b>$0", "a **see [x](y)**"),
        ("$0a<br>\nb <a name=x></a>$0", "a\\\nb <a name=x></a>"),
        ("$0a <p>x</p> <p>y</p> b$0", "a\n\nx\n\ny\n\nb"),
        ("$0    <p>Warm\n        it\n    <ul>\n        <li>one\n    </ul>$0", "Warm it\n\n- one"),
        (
            "$0<!--StartFragment--><p>a</p>\n<!-- c -->\n<p>b</p><!--EndFragment-->$0",
            "a\n\n<!-- c -->\n\nb",
        ),
        ("- $0<p>a</p><p>b</p>\n- c", "- a\n\n  b\n- c"),
        ("> $0<a\n> href=x>\n> <b>a</b></a>$0", "> [**a**](x)"),
        ("> <pre>a\n>\n>   b</pre>$0", "> ```\n> a\n>\n>   b\n> ```"),
        ("text\n$0<h1>T</h1>\nmore *x*", "text\n\n# T\n\nmore *x*"),
        ("<ul>\n<li>a</li>\n\n$0<li>b</li>\n</ul>\n\n<p>x</p>", "- a\n- b\n\n<p>x</p>"),
        (TABLE + "| $0<b>x\\|y</b>$0 | c |", TABLE + "| **x\\|y** | c |"),
        ("$0<p>a</p>\r\n<p>b</p>\r\n", "a\r\n\r\nb\r\n"),
        ("\ufeff$0<h1>a</h1>", "\ufeff# a"),
        ("a <b>x$0</b> <b>y</b>", "a **x** <b>y</b>"),
        (
            "$0<details><summary>S</summary>\n\n__a__ <i>b</i>\n\n* c\n\n</details>",
            "<details>\n<summary>S</summary>\n\n__a__ *b*\n\n* c\n\n</details>",
        ),
    ],
)
def test_action(editor, before, after):
    assert run(editor, "htmlToMarkdown", before) == after


def test_markdown_in_a_selection_stays_as_it_is(editor):
    markdown = (
        "Title\n===\n\n<!-- toc -->\n\n* _a_ `<b>y</b>` \\<i>z\\</i> List<T> <https://a.example>\n\n"
        "```html\n<p>c</p>\n```\n\n    <p>d</p>\n\n$$\na<b>c</b>\n$$\n\n[l](<b c>) the <b> tag\n\n"
    )
    before = f"$0{markdown}<h2>HTML</h2>\n\n{markdown}$0"
    assert run(editor, "htmlToMarkdown", before) == f"{markdown}## HTML\n\n{markdown}"


@pytest.mark.parametrize(
    ("marked", "offered"),
    [
        ("<p>a$0</p>", True),
        ("a $0<b>x</b>$0", True),
        ("a <b>x$0</b>", False),
        ("$0a < b, List<T> and `<b>x</b>`$0", False),
        ("```\n$0<p>a</p>$0\n```", False),
        ("<!-- toc$0 -->", False),
    ],
)
def test_where_the_action_is_offered(editor, marked, offered):
    editor.open(marked.replace("$0", ""))
    assert (KIND in [action["kind"] for action in editor.actions(range_in(marked))]) == offered


def test_the_action_refuses_html_that_would_stay_as_it_is(editor):
    with pytest.raises(Refused, match="no HTML here"):
        run(editor, "htmlToMarkdown", "$0<script>a</script>")


def pasted(editor, marked, html, **params):
    editor.open(marked.replace("$0", ""))
    answer = editor.ask("marktidy/paste", range=range_in(marked), html=html, **params)
    return answer and editor.change(range_in(marked), answer["markdown"])


@pytest.mark.parametrize(
    ("before", "html", "after"),
    [
        ("$0", LIST, "- a\n  - n\n- b"),
        ("* $0\n* z", LIST, "* a\n  - n\n* b\n* z"),
        ("9. $0", LIST.replace("ul", "ol"), "9. a\n   1. n\n10. b"),
        ("- x$0\n- z", TWO, "- x\n\n  one\n\n  two\n- z"),
        ("- a\n\n  $0", TWO, "- a\n\n  one\n\n  two"),
        ("- [ ] $0", TWO, "- [ ] one\n\n  two"),
        ("[$0](u)", "<b>x</b>", "[**x**](u)"),
        ("[$0](u)", "<a href=x>y</a>", None),
        (TABLE + "|$0|c|", "<pre>a\nb\n</pre>", TABLE + "|`a`<br>`b`|c|"),
        (">$0", TWO, "> one\n>\n> two"),
        ("x\n$0\ny", LIST, "x\n\n- a\n  - n\n- b\n\ny"),
        ("a$0b", TWO, "a\n\none\n\ntwo\n\nb"),
        ("a$0b", "<b>x.</b>", "a<strong>x.</strong>b"),
        ("a $0old$0 b", "<i>new</i>", "a *new* b"),
        ("a $0", "# x", "a # x"),
        ("$0", "# x", "\\# x"),
        ("2*3 $0", "4*5", "2*3 4\\*5"),
        ("Wow!$0", "<a href=x>y</a>", "Wow! [y](x)"),
        ("[a]: x\n\n$0", "[a] [b]", "[a]: x\n\n\\[a] [b]"),
        (TABLE + "| $0 | c |", TWO + "a|b", TABLE + "| one<br>two<br>a\\|b | c |"),
        (TABLE + "$0", "x", TABLE + "\nx"),
        ("a\r\n\r\n$0", TWO, "a\r\n\r\none\r\n\r\ntwo"),
        ("```\na\n```\n$0", TWO, "```\na\n```\n\none\n\ntwo"),
        ("`a` $0 `b`", "<b>x</b>", "`a` **x** `b`"),
    ],
)
def test_paste_fits_its_place(editor, before, html, after):
    assert pasted(editor, before, html) == after


def test_pasted_footnotes_take_free_labels(editor):
    html = "a<sup><a href=#fn1>1</a></sup><div class=footnotes><ol><li id=fn1>new"
    assert pasted(editor, "[^1]: old\n\n$0", html) == "[^1]: old\n\na[^1-2]\n\n[^1-2]: new"


@pytest.mark.parametrize(
    "marked",
    [
        "```\n$0\n```",
        "```\na\n$0",
        "    co$0de",
        "`a$0b`",
        "a `$0`",
        "$a$0b$",
        "$$\n$0\n$$",
        "---\na: $0\n---",
        "<div>\n$0</div>",
        "a <img alt='$0'>",
        "[a]($0)",
    ],
)
def test_paste_declines_where_markdown_is_not_read(editor, marked):
    assert pasted(editor, marked, "<b>x</b>") is None


@pytest.mark.parametrize(
    ("html", "converts"),
    [
        ("<span style='color:red'>a*b</span>", False),
        (TWO, False),
        ("<a href='https://a.example/'>https://a.example</a>", False),
        ("<div style='font-family:Menlo;white-space:pre'><div>a</div><div> b</div></div>", False),
        ("<pre style='font-family:\"JetBrains Mono\"'>a<br>b</pre>", False),
        ("<pre class='language-c'>a</pre>", True),
        ("<span style='font-weight:700'>a</span>", True),
        (LIST, True),
    ],
)
def test_an_ordinary_paste_converts_only_what_adds_something(editor, html, converts):
    assert (pasted(editor, "$0", html, automatic=True) is not None) == converts
    assert pasted(editor, "$0", html) is not None


def test_paste_takes_a_position_and_gives_notes(editor):
    editor.open("🍵 ")
    answer = editor.ask("marktidy/paste", position=at(0, 3), html="<a href='ftp://a'>b</a>")
    assert answer == {
        "markdown": "b",
        "notes": ["left out 1 link address (ftp:) and kept the text"],
    }
    with pytest.raises(Refused, match="position or a range"):
        editor.ask("marktidy/paste", html="a")


@pytest.mark.parametrize(
    ("before", "around"),
    [
        (
            "> - a\n>\n>   $0\n> - z",
            "<blockquote><ul><li><p>a</p>{}</li><li><p>z</p></li></ul></blockquote>",
        ),
        ("a\n$0\nz", "<p>a</p>{}<p>z</p>"),
    ],
)
def test_random_blocks_stay_in_their_container(editor, before, around):
    for seed in range(60):
        html = "<h2>t</h2>" + Trees(seed).blocks(depth=2)
        text = pasted(editor, before, html)
        assert styled_text(github_html(text)) == styled_text(around.format(html)), text


def test_random_inlines_leave_their_neighbours_alone(editor):
    for seed in range(300):
        trees = Trees(seed)
        left = trees.random.choice(["a", "中", "a ", "(", "。", "**b**", "2*3 ", "€"])
        right = trees.random.choice(["a", "中", " a", ")", "。", "*b*", "(x)", " [y", ""])
        html = f"<em>x{trees.inline(('em',), breaks=False)}.</em>"
        text = pasted(editor, f"{left}$0{right}", html)
        expected = github_html(left + "<!---->" + right).replace("<!---->", html)
        assert styled_text(github_html(text)) == styled_text(expected), text


@pytest.mark.parametrize(
    ("page", "line", "text", "from_markdown", "expected"),
    [
        ("- ```\n  b\n  ```\n", 1, "a\n", False, "  a\n"),
        ("- ```\n  b\n  ```\n", 2, "    a\r\n", False, "      a\n"),
        ("- x\n\n  ```\n  b\n  ```\n", 2, "a\n", False, "  a\n"),
        ("> 1. ```\n>    b\n>    ```\n", 1, "a\n", True, ">    a\n"),
        ("> 1. ```\n>    b\n>    ```\n", 1, ">    a\n", True, None),
        ("- ```\n  b\n  ```\n", 0, "a\n", False, None),
        ("```\nb\n```\n", 1, "a\n", False, None),
        ("1. b\n", 0, "- a\n", False, None),
    ],
)
def test_a_whole_line_stays_in_nested_code(editor, page, line, text, from_markdown, expected):
    editor.open(page)
    copy = {"text": text, "wholeLine": True, "fromMarkdown": from_markdown}
    answer = editor.ask("marktidy/paste", position=at(line, 0), automatic=True, **copy)
    assert (answer and answer["markdown"]) == expected
