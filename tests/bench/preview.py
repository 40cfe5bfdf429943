"""Rendering, and what a keystroke costs with a preview open."""

import json
import statistics
import subprocess
import time

import psutil

from marktidy import markdown_to_html
from tests.bench.measure import print_table, side_by_side, timed
from tests.bench.pages import SIZES, aligned_page
from tests.lsp.client import Client, between
from tests.preview.browser import chromium
from tests.support import PYTHON_BIN

KEYSTROKES = 30
# Resolves with the clock's time once the page has changed and has been laid out again.
_NEXT_CHANGE = """() => {
    const changes = { subtree: true, childList: true, characterData: true };
    window.changed = new Promise((resolve) => new MutationObserver((_, observer) => {
        observer.disconnect();
        document.body.offsetHeight;
        resolve(Date.now());
    }).observe(document.querySelector("main"), changes));
}"""


def run():
    pages = {name: aligned_page(size) for name, size in SIZES.items()}
    drawn = {"1 diagram": diagrams(1), "100 diagrams": diagrams(100)}
    print_table(
        "Markdown to HTML (ms)",
        ["Page", "markdown_to_html", "marktidy md2html"],
        [[name, *_rendering(text)] for name, text in pages.items()],
    )
    print_table(
        "Diagrams, each drawn in both themes (ms)",
        ["Page", "marktidy md2html", "With --strict, which draws none"],
        [[name, *_drawing(text)] for name, text in drawn.items()],
    )
    shapes = {
        "A table of 2,000 rows": "a | b\n--|--\n"
        + "".join(f"Now {n} | {'word ' * 12}[page](page{n}.md)\n" for n in range(2_000)),
        "1 MB, one list": "".join(f"- Now item {n} {'word ' * 18}\n" for n in range(9_500)),
        "1 MB, one nested list": "- All\n"
        + "".join(f"  - Now item {n} {'word ' * 18}\n" for n in range(9_500)),
        "1 MB, one table of links": "a | b\n--|--\n"
        + "".join(f"Now {n} | {f'[word](page{n}.md) ' * 5}\n" for n in range(9_800)),
        "1 MB, one table of blocked links": "a | b\n--|--\n"
        + "".join(f"Now {n} | {'word ' * 15} [call](tel:{n})\n" for n in range(9_800)),
        "1 MB, one table": "a | b\n--|--\n"
        + "".join(f"Now {n} | {'word ' * 18}\n" for n in range(9_800)),
    }
    with chromium() as browser:
        print_table(
            "A keystroke with the preview open in Chromium, pause for further typing included",
            ["Page", "Opening (ms)", "Key to updated page (ms)", "Server CPU (ms)", "Sent (bytes)"],
            [[name, *_keystrokes(browser, text)] for name, text in (pages | shapes).items()],
        )


def _rendering(text):
    command = [PYTHON_BIN / "marktidy", "md2html"]
    return side_by_side(
        {
            "library": lambda: markdown_to_html(text),
            "command": lambda: subprocess.run(
                command, input=text.encode(), capture_output=True, check=True
            ),
        },
        runs=3,
    ).values()


def diagrams(count):
    return "".join(
        f"```mermaid\nflowchart LR\n  A[登录 {n}] --> B{{OK?}} --> C & D\n```\n\n"
        for n in range(count)
    )


def _drawing(text):
    def command(*options):
        arguments = [PYTHON_BIN / "marktidy", "md2html", *options]
        return lambda: subprocess.run(
            arguments, input=text.encode(), capture_output=True, check=True
        )

    return side_by_side({"drawn": command(), "strict": command("--strict")}, runs=3).values()


def _middle(text):
    lines = [number for number, line in enumerate(text.split("\n")) if "Now " in line]
    return between((lines[len(lines) // 2], 5))


def _open(page, client):
    page.goto(client.command("preview")["url"])
    page.wait_for_function("() => document.querySelector('main').offsetHeight > 1000", timeout=0)


def _keystrokes(browser, text):
    with Client() as client, browser.new_page() as page:
        frames, times, place = [], [], _middle(text)
        page.on(
            "websocket", lambda socket: socket.on("framereceived", lambda got: frames.append(got))
        )
        client.open(text)
        client.diagnostics()
        opening, _ = timed(lambda: _open(page, client))
        server = psutil.Process(client.process.pid)
        before = sum(server.cpu_times()[:2])
        for _ in range(KEYSTROKES):
            page.evaluate(_NEXT_CHANGE)
            start = time.time() * 1000
            client.send_changes([{"range": place, "text": "Q"}])
            times.append(page.evaluate("changed") - start)
        used = (sum(server.cpu_times()[:2]) - before) * 1000 / KEYSTROKES
        assert "Q" * KEYSTROKES in json.dumps(frames[-1])
        return opening, statistics.median(times), used, len(frames[-1])
