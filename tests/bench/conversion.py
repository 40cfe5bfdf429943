"""HTML to Markdown: real pages beside the other converters, then odd shapes by each interface."""

import json
import re
import subprocess
import time
from pathlib import Path

import html_to_markdown as rust
import turbohtml

from marktidy import html_to_markdown, markdown_to_html
from tests.bench.measure import print_table, side_by_side
from tests.from_html.judging import visible_text
from tests.lsp.client import Client, at, between
from tests.support import PYTHON_BIN, ROOT, SHARED, TOOLS, github_html

# A folder, its pages, and how many of them to step over.
SITES = {
    "Python's documentation": (Path("/usr/share/doc/python3.11/html"), "**/*.html", 8),
    "Node.js's API reference": (TOOLS / "nodejs-doc", "[b-z]*.html", 4),
    "Word and Google Docs": (SHARED / "clipboard", "*/*.html", 1),
}
RUNS = 5
TURNDOWN = """
const service = new (require("turndown"))().use(require("turndown-plugin-gfm").gfm);
const pages = JSON.parse(require("fs").readFileSync(0, "utf8"));
const times = [0, 1, 2].map(() => {
  const start = process.cpuUsage();
  pages.forEach((page) => service.turndown(page));
  const used = process.cpuUsage(start);
  return (used.user + used.system) / 1e6;
});
console.log(Math.min(...times));
"""
CONVERTERS = {
    "marktidy": html_to_markdown,
    "html-to-markdown": rust.convert,
    "turbohtml": lambda page: turbohtml.parse(page, positions=False).to_markdown(),
}
SHAPES = {
    "One sentence": "<p>Try <a href='https://example.com/'>this</a> <b>now</b>.</p>",
    "A table of 20,000 rows": "<table>" + "<tr><td>tea<td>緑茶<td>4.50" * 20_000,
    "A list of 50,000 items": "<ul>" + "<li>an item</li>" * 50_000,
    "50,000 equal headings": "<h2>Part</h2>" * 50_000,
    "One line of 1 MB": "<p>" + "a_word * [and] <i>more</i> " * 37_000,
    "1 MB of Chinese": "<p>水烧开以后,<b>先温壶。</b>再放茶叶。</p>" * 17_000,
}


def run():
    rows = []
    for name, (folder, pattern, step) in SITES.items():
        if pages := [path.read_text("utf-8") for path in sorted(folder.glob(pattern))[::step]]:
            rows.append([name, *_throughputs(pages)])
    rendered = [markdown_to_html(path.read_text("utf-8")) for path in SHARED.glob("corpus/*.md")]
    if rendered:
        rows.append(["Real pages from md2html", *_throughputs(rendered)])
    header = ["Pages", "MB", *CONVERTERS, "turndown", "× html-to-markdown", "× turndown"]
    print_table("HTML to Markdown (MB per CPU second)", [*header, "Words kept, %"], rows)
    with Client() as client:
        rows = [[name, *_interfaces(client, html)] for name, html in SHAPES.items()]
    header = ["HTML", "Library", "Command", "Paste", "Action"]
    print_table("HTML to Markdown by each interface (ms)", header, rows)


def _throughputs(pages):
    megabytes = sum(len(page.encode()) for page in pages) / 1e6
    seconds = dict.fromkeys(CONVERTERS, 0)
    for page in pages:
        for name, convert in CONVERTERS.items():
            seconds[name] += min(_cpu_seconds(convert, page) for _ in range(RUNS))
    node = subprocess.run(
        ["node", "--single-threaded-gc", "-e", TURNDOWN],
        input=json.dumps(pages),
        cwd=ROOT / "tests",
        capture_output=True,
        text=True,
        check=True,
    )
    seconds["turndown"] = float(node.stdout)
    speeds = [megabytes / used for used in seconds.values()]
    ratios = [seconds[peer] / seconds["marktidy"] for peer in ("html-to-markdown", "turndown")]
    return megabytes, *speeds, *ratios, _share_of_words_kept(pages)


def _cpu_seconds(convert, page):
    start = time.process_time()
    convert(page)
    return time.process_time() - start


def _share_of_words_kept(pages):
    """Of each page's distinct words, how many a reader of the rendered Markdown sees."""
    kept = total = 0
    for page in pages:
        body = turbohtml.parse(page).select_one("body").remove("script, style, button")
        words = set(re.findall(r"\w+", visible_text(body.html)))
        shown = visible_text(github_html(html_to_markdown(page))).lower()
        kept += sum(word.lower() in shown for word in words)
        total += len(words)
    return 100 * kept / total


def _interfaces(client, html):
    expected = html_to_markdown(html)

    def command():
        line = [PYTHON_BIN / "marktidy", "html2md"]
        done = subprocess.run(line, input=html.encode(), capture_output=True, check=True)
        assert done.stdout.decode() == expected

    def paste():
        answer = client.ask("marktidy/paste", empty, position=at(0), html=html)
        assert answer["markdown"].rstrip(" ") + "\n" == expected

    def action():
        answer = client.command("htmlToMarkdown", full, range=between((0, 0), (1, 0)), apply=False)
        assert answer["edits"][0]["newText"].rstrip(" ") + "\n" == expected

    empty, full = client.open("", "untitled:empty.md"), client.open(html + "\n", "untitled:full.md")
    functions = [lambda: html_to_markdown(html), command, paste, action]
    return side_by_side(dict(enumerate(functions)), runs=3).values()
