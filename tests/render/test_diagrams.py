"""Diagrams as pictures, and what happens when drawing goes wrong."""

import sys
import time
from base64 import b64decode

import psutil
import pytest
from turbohtml import parse_fragment

from marktidy import markdown_to_html
from marktidy.render.code import diagrams
from marktidy_lsp.client import lookup
from tests.lsp.client import URI, Client, between


def fenced(text):
    return f"```mermaid\n{text}\n```\n"


def pictures(html):
    """The light and the dark SVG."""
    tree = parse_fragment(html)
    addresses = tree.select_one("img").attrs["src"], tree.select_one("source").attrs["srcset"]
    return [b64decode(address.partition(",")[2]).decode() for address in addresses]


def test_a_diagram_has_a_picture_for_each_theme_wherever_it_stands():
    diagram = fenced('graph LR\n  A["登录 & <b>go</b>"] --> B')
    in_item = "- item\n\n  " + diagram.replace("\n", "\n  ")
    for text in (
        diagram,
        in_item,
        f"<details>\n\n{diagram}\n</details>",
        f"a[^1]\n\n[^1]:\n{in_item[8:].replace('  ', '    ')}",
    ):
        light, dark = pictures(markdown_to_html(text, standalone=True))
        assert "登录" in light and "登录" in dark and light != dark


def test_the_writers_theme_stays():
    light, dark = pictures(markdown_to_html(fenced('%%{init: {"theme": "forest"}}%%\npie\n"a": 1')))
    assert light == dark and "background:#fff" in light


def test_strict_mode_keeps_the_code_and_a_document_cannot_pass_html_for_a_diagram():
    assert "<img" not in markdown_to_html(fenced("graph LR; A-->B"), strict=True)
    forged = '<div class="diagram"><pre><code class="x">graph LR; A</code></pre></div>'
    assert "<img" not in markdown_to_html(forged)


@pytest.mark.parametrize(
    ("program", "error"),
    [
        ("import time; time.sleep(60)", "takes over"),
        ("import os; input(); os._exit(9)", "could not be drawn"),
        (
            "import sys; sys.modules['mmdr'] = None; exec(open(WORKER).read())",
            "lacks",
        ),
    ],
    ids=["hangs", "crashes", "is missing"],
)
def test_code_is_shown_when_the_library_fails_and_the_next_diagram_is_drawn(
    monkeypatch, program, error
):
    worker, text = diagrams._Worker(), f"graph LR; A[{error}]"
    monkeypatch.setattr(diagrams, "_worker_of", lambda _: worker)
    with monkeypatch.context() as broken:
        program = program.replace("WORKER", repr(diagrams._WORKER[-1]))
        broken.setattr(diagrams, "_WORKER", [sys.executable, "-c", program])
        broken.setattr(diagrams, "_SECONDS_FOR_ONE", 0.2 if "sleep" in program else 60)
        assert f">{text}\n</code>" in markdown_to_html(fenced(text))
        assert error in diagrams.draw(f"{text}\n").result().error
    if "mmdr" not in program:
        assert "<img" in markdown_to_html(fenced(f"{text} --> B"))


def test_a_diagram_that_hangs_holds_up_neither_a_save_nor_the_rest_of_the_page():
    def from_page(message):
        client.notify("marktidy/panelMessage", {"uri": URI, "message": message})

    def to_page(kind):
        sent = client.wait_for(lambda message: lookup(message, "params.message.type") == kind)
        return sent["params"]["message"]

    with Client() as client:
        client.open("|a|b|\n|-|-|\n|c|d|\n")
        client.ask("marktidy/openPanel", cspSource="'self'", imageBase="")
        from_page({"type": "draw", "text": "graph LR; A"})
        assert to_page("drawing")["drawing"]["light"]
        [worker] = (one for one in client.server_process.children() if "-P" in one.cmdline())
        worker.suspend()
        from_page({"type": "draw", "text": "graph LR; B"})
        from_page({"type": "ready"})
        assert to_page("update")["patch"]
        client.change(between((2, 1)), "x")
        assert "| a " in client.save()
        worker.kill()
        assert to_page("drawing")["drawing"]["error"]
        from_page({"type": "draw", "text": "graph LR; C"})
        assert to_page("drawing")["drawing"]["light"]


@pytest.mark.parametrize(
    "text",
    [
        "graph LR\n  A --> B\n  style A fill:#ffd",
        "graph LR; A:::x; classDef x color:#111",
        "graph LR; A:::x; classDef x FILL:#fee",
        "sequenceDiagram\n  box Aqua Kitchen\n  participant A\n  end\n  A->>A: hi",
        "quadrantChart\n  A: [0.3, 0.6] color: #112233",
        "sequenceDiagram\n  rect rgb(240, 240, 200)\n  A->>B: hi\n  end",
        '%%{init: {"themeVariables": {"primaryColor": "#ffd"}}}%%\ngraph LR; A',
    ],
)
def test_a_diagram_with_colours_of_its_own_has_the_light_ground(text):
    light, dark = pictures(markdown_to_html(fenced(text)))
    assert light == dark and "background:#fff" in light


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("flowchart LR\n  A --> B\n  B --> C[\n  C --> D\n", 2),
        ("classDiagram\n  class A {\n  x\n  }\n  class B {\n  y\n", 4),
        ("sequenceDiagram\n\n  A->>\n  A->>B: hi\n", 2),
        ("---\ntitle: x\n---\npie\n  oops\n", 4),
        ("flowchar LR\n  A --> B\n", 0),
    ],
)
def test_the_mistyped_line_is_found(text, line):
    assert diagrams.draw(text).result().line == line


def test_a_label_that_is_left_out_is_named():
    html = markdown_to_html(fenced('graph LR\n  %% $$y$$\n  A["$$x^2$$"] --> B'))
    assert "</picture><p>The picture leaves out $$x^2$$</p>" in html


def test_a_busy_worker_ends_with_a_server_that_is_killed():
    with Client() as client:
        client.open("text")
        client.ask("marktidy/openPanel", cspSource="'self'", imageBase="")
        message = {"type": "draw", "text": "graph LR; A"}
        client.notify("marktidy/panelMessage", {"uri": URI, "message": message})
        client.wait_for(lambda message: lookup(message, "params.message.type") == "drawing")
        children = client.server_process.children()
        # Like one that is drawing, it runs none of its own code.
        next(one for one in children if "-P" in one.cmdline()).suspend()
        client.server_process.kill()
        deadline = time.monotonic() + 30
        while any(map(is_alive, children)):
            assert time.monotonic() < deadline
            time.sleep(0.02)


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
