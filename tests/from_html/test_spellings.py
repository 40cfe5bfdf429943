"""One thing on a page, in the many ways that HTML and CSS can spell it."""

import pytest

from marktidy import html_to_markdown

CODE = "x = 1\nprint(x)"
LABELS = [
    "<div>Python</div>",
    "<span>python</span>",
    "<small>python</small>",
    "<p>Python</p>\n",
    "<b>python</b><br>",
    "<header><span>python</span><button>Copy</button></header>",
    '<div class="bar"><div><i></i></div><div><span>PYTHON</span></div></div><div>复制代码</div>',
    '<div class="code-lang">python</div>',
    '<label class="languageLabel">Python</label>',
]
MARKED_LABELS = [
    '<div class="code-block-header">python</div>',
    '<span class="lang">python</span>',
    '<span style="position: absolute; right: 0">python</span>',
    '<span style="user-select: none">python</span>',
    "<div><span>python</span><button>Copy</button></div>",
]


@pytest.mark.parametrize("label", LABELS + MARKED_LABELS)
@pytest.mark.parametrize(
    "panel",
    [
        "<pre>{label}<code>{code}</code></pre>",
        "<pre><code>{code}</code>{label}</pre>",
        '<pre><div>{label}<div><code class="language-python">{code}</code></div></div></pre>',
    ],
)
def test_a_label_beside_the_code_names_its_language(panel, label):
    assert html_to_markdown(panel.format(label=label, code=CODE)) == f"```python\n{CODE}\n```\n"


@pytest.mark.parametrize("label", MARKED_LABELS)
@pytest.mark.parametrize("panel", ["<pre>{}{}</pre>", "<pre><code>{}{}</code></pre>"])
def test_a_label_among_the_code_must_look_like_one(panel, label):
    assert html_to_markdown(panel.format(label, CODE)) == f"```python\n{CODE}\n```\n"


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ('<pre><div>Nix</div><code class="language-nix">a</code></pre>', "```nix\na"),
        ('<pre><div class="lang">Gleam</div><code>a</code></pre>', "```gleam\na"),
        ('<pre data-lang="py"><div>Python</div>a</pre>', "```py\na"),
        ('<pre><div class="title">a.py</div><code>a</code></pre>', "a.py\n\n```\na"),
        ("<pre><div>Shell session</div><code>a</code></pre>", "Shell session\n\n```\na"),
        ("<pre>\n  <div>Elm</div>\n  <code>a</code></pre>", "```elm\na"),
        ("<pre><div>c</div><code>a</code>\n<code>b</code></pre>", "```c\na\nb"),
        ('<pre><code>a\n<div class="header">run</div></code></pre>', "```\na\nrun"),
        ("<pre><div>python</div><div>exit()</div></pre>", "```\npython\nexit()"),
        ('<pre lang="sh"><div>sh</div><div>exit</div></pre>', "```sh\nsh\nexit"),
        ("<pre><code><span>go</span> build</code></pre>", "```\ngo build"),
        ("<pre><b>go</b> <code>build</code></pre>", "```\ngo build"),
        ("<pre><code>cargo <span>run</span></code></pre>", "```\ncargo run"),
        ("<pre><code>cargo </code><b>run</b></pre>", "```\ncargo run"),
        ('<pre><span class="hljs-variable language_">this</span>.a</pre>', "```\nthis.a"),
        ('<pre><span class="variable language">this</span>.a</pre>', "```\nthis.a"),
        ('<pre><div class="lang">python</div></pre>', "```\npython"),
        ("<pre><div>$ ls</div><code>a</code></pre>", "```\n$ ls\na"),
    ],
)
def test_code_is_never_taken_for_a_label(html, expected):
    assert html_to_markdown(html) == expected + "\n```\n"


@pytest.mark.parametrize(
    "display",
    [
        "inline-block",
        "inline-flex",
        "inline-grid",
        "inline-table",
        "-webkit-inline-box",
        "-webkit-inline-flex",
        "-moz-inline-box",
        "-moz-inline-stack",
        "-ms-inline-flexbox",
        "-ms-inline-grid",
        "inline flex",
        "flow-root inline",
        "INLINE-BLOCK !important",
    ],
)
@pytest.mark.parametrize(
    ("box", "shown"),
    [
        ('<div style="display:{}"><div><div></div></div></div>', ""),
        ('<section style="display:{}"><header><p>3</p></header></section>', "3"),
        ('<div style="display:{}"><ul><li><h4>New</h4></li></ul></div>', "New"),
        ('<span style="display:{}"><div>3</div><div>May</div></span>', "3 May"),
        ('<figure style="display:{}"><div><img src="a.png"></div></figure>', "![](a.png)"),
    ],
)
def test_a_box_within_a_line_does_not_split_its_sentence(display, box, shown):
    assert html_to_markdown(f"<div>Peas ({box.format(display)}).</div>") == f"Peas ({shown}).\n"


@pytest.mark.parametrize("style", ["position:absolute", "float:right", "display:contents"])
def test_nor_does_an_empty_box_outside_the_line(style):
    assert html_to_markdown(f'<div>Peas<div style="{style}"></div>.</div>') == "Peas.\n"


@pytest.mark.parametrize("display", ["block flow", "-webkit-box", "-ms-flexbox", "block grid"])
def test_a_block_by_any_name_is_a_line_of_its_own(display):
    assert html_to_markdown(f'a<span style="display:{display}">b</span>c') == "a\n\nb\n\nc\n"


@pytest.mark.parametrize(
    ("of_list", "done", "undone"),
    [
        ('class="tox-checklist"', 'class="tox-checklist--checked"', ""),
        ('class="todo-list"', 'class="item is-done"', 'class="item not-done"'),
        ('class="taskList"', 'class="completed"', 'class="unchecked"'),
        ('style="--en-todo:true;"', 'style="--en-checked:true;"', 'style="--en-checked:false;"'),
    ],
)
def test_boxes_that_a_style_sheet_draws(of_list, done, undone):
    html = f"<ul {of_list}><li {done}>a</li><li {undone}><div>b</div></li></ul>"
    assert html_to_markdown(html) == "- [x] a\n- [ ] b\n"


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ('<ul class="checklist"><li>a</ul>', "- a"),
        (
            '<ul class="joplin-checklist"><li>a<ul class="joplin-checklist"><li class=checked>b',
            "- [ ] a\n  - [x] b",
        ),
        ('<ul style="list-style: inside decimal-leading-zero"><li>a</ul>', "1. a"),
        ('<ul><li style="list-style-type: decimal">a</ul>', "1. a"),
        ('<ul style="list-style-type: lower-alpha"><li>x</ul>', "- a. x"),
        ('<ul style="list-style: url(decimal.png)"><li>a</ul>', "- a"),
        ('<ol style="list-style-type: square"><li>a</ol>', "- a"),
        ('<img src="a.png" title="b\n\tc">', '![](a.png "b c")'),
    ],
)
def test_lists_and_tooltips_are_as_the_reader_saw_them(html, expected):
    assert html_to_markdown(html) == expected + "\n"


@pytest.mark.parametrize(
    "sublists", ["<ul><li>b<ul><li>c</ul></ul>", "</li><ul><li>b</li><ul><li>c</ul></ul>"]
)
def test_sublists_in_a_cell_are_indented(sublists):
    html = f"<ul><li><table><tr><th>h<tr><td><ol><li>a{sublists}<li>d</ol></table></ul>"
    assert "| 1. a<br>&emsp;- b<br>&emsp;&emsp;- c<br>2. d |" in html_to_markdown(html)
