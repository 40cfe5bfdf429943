"""Each site's flavor through each interface, on a page with a table of contents."""

import statistics
import subprocess

from marktidy import format_markdown
from marktidy.flavors import FLAVOR_NAMES
from tests.bench.measure import figure, print_table, timed
from tests.bench.pages import aligned_page
from tests.lsp.client import Client, between
from tests.support import PYTHON_BIN

_MARKERS = "\n\n<!-- toc -->\n<!-- tocstop -->\n\n"


def run():
    pages = [aligned_page(size).replace("\n\n", _MARKERS, 1) for size in (100_000, 1_000_000)]
    rows = []
    for flavor in FLAVOR_NAMES:
        small, large = (list(_times(page, flavor)) for page in pages)
        pairs = zip(small, large, strict=True)
        rows.append([flavor, *(f"{figure(one)} / {figure(other)}" for one, other in pairs)])
    header = ["Flavor", "format_markdown", "marktidy check", "Key in prose", "Key in a heading"]
    print_table("100 KB / 1 MB; a key is timed to the save's answer: ms", header, rows)


def _times(page, flavor):
    format_markdown(page[:5000], flavor=flavor)
    taken, page = timed(lambda: format_markdown(page, flavor=flavor))
    yield taken
    check = [PYTHON_BIN / "marktidy", "check", "--flavor", flavor, "-"]
    yield timed(
        lambda: subprocess.run(check, input=page.encode(), check=True, capture_output=True)
    )[0]
    with Client(settings={"flavor": flavor}) as client:
        client.open(page)
        client.diagnostics()
        for start in ("\nNow ", "\n## "):
            line, times = page.count("\n", 0, page.rindex(start) + 1), []
            for _ in range(9):
                client.send_changes([{"range": between((line, 4)), "text": "x"}])
                taken, edits = timed(lambda: client.ask("textDocument/willSaveWaitUntil", reason=1))
                assert bool(edits) == (start == "\n## ")
                times.append(taken)
            yield statistics.median(times)
