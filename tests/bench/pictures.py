"""Pasted pictures and drawn diagrams through each interface, few and ten times as many."""

import random
import statistics
import subprocess
from base64 import b64encode
from itertools import count

from marktidy import html_to_markdown, markdown_to_html
from tests.bench.measure import print_table, timed
from tests.bench.preview import diagrams
from tests.bench.servers import workspace
from tests.lsp.client import Client, at
from tests.support import PYTHON_BIN

_PICTURE_BYTES = 300_000
# No picture or diagram comes twice, as the second would be answered from what was kept.
_serials = count()


def run():
    with workspace() as folder, Client(root=folder) as client:
        uri = client.open("", (folder / "page.md").as_uri())
        rows = [[f"{n} pictures of 300 KB", *_pasted(client, uri, folder, n)] for n in (3, 30)]
        rows += [[f"{n} diagrams", *_drawn(client, n)] for n in (3, 30)]
    title = "Pictures, which the library does not save, and diagrams: median, ms"
    print_table(title, ["Case", "Library", "Command", "Server"], rows)


def _pasted(client, uri, folder, number):
    def html():
        contents = (random.Random(next(_serials)).randbytes(_PICTURE_BYTES) for _ in range(number))
        encoded = (b64encode(b"\x89PNG\r\n\x1a\n" + each).decode() for each in contents)
        return "".join(f'<p>Tea <img src="data:image/png;base64,{each}"></p>' for each in encoded)

    def paste(html):
        return client.ask("marktidy/paste", uri, position=at(0), html=html)["markdown"]

    command = _command(folder, "html2md", "--images", "images")
    yield _median(html_to_markdown, html, "](data:", number)
    yield from (_median(convert, html, "](images/", number) for convert in (command, paste))


def _drawn(client, number):
    def text():
        return diagrams(number).replace("OK?", f"OK {next(_serials)}?")

    def preview(text):
        return client.ask("marktidy/preview", client.open(text))["html"]

    for render in (markdown_to_html, _command(None, "md2html"), preview):
        # One picture for each theme.
        yield _median(render, text, "data:image/svg+xml", 2 * number)


def _command(folder, *arguments):
    line = [PYTHON_BIN / "marktidy", *arguments]
    return lambda text: subprocess.check_output(line, input=text, cwd=folder, encoding="utf-8")


def _median(function, make_input, sign, expected):
    times = []
    for given in [make_input() for _ in range(5)]:
        taken, result = timed(lambda given=given: function(given))
        assert result.count(sign) == expected, result[:300]
        times.append(taken)
    return statistics.median(times)
