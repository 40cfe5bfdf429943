"""How soon a server answers `initialize`, and its first format of a large page."""

import statistics
import subprocess
import sys
import time

from marktidy import format_markdown
from tests.bench.measure import figure, print_table
from tests.bench.pages import ragged_page
from tests.bench.servers import COMMANDS, servers, workspace
from tests.lsp.client import Client, applied, capabilities, frame

_BARE = "from pygls.lsp.server import LanguageServer; LanguageServer('bare', '1').start_io()"


def run():
    commands = COMMANDS | {"bare pygls": [sys.executable, "-c", _BARE]}
    times = {name: [] for name in commands}
    with workspace() as folder:
        for _ in range(15):
            for name, command in commands.items():
                times[name].append(_time_to_initialize(command, folder))
    medians = {name: statistics.median(taken) for name, taken in times.items()}
    ratio = f"{figure(medians['marktidy'] / medians['bare pygls'])}x"
    print_table(
        "From start to the answer to `initialize`: median, ms",
        ["Case", *commands, "÷ bare pygls"],
        [["Start", *medians.values(), ratio]],
    )

    page = ragged_page(1_000_000)
    runs = [[_time_to_format(name, page) for name in COMMANDS] for _ in range(7)]
    ours, *peers = map(statistics.median, zip(*runs, strict=True))
    print_table(
        "Open a ragged page and format it: median, ms",
        ["Case", *COMMANDS, "÷ the fastest peer"],
        [["1 MB", ours, *peers, f"{figure(ours / min(peers))}x"]],
    )


def _time_to_initialize(command, folder):
    start = time.perf_counter()
    with Client(command, root=folder, start=False, log=subprocess.DEVNULL) as client:
        client.request("initialize", {"processId": None, "capabilities": capabilities()})
        return (client.received_at - start) * 1000


def _time_to_format(name, page):
    with servers(names=[name]) as running:
        server = running[name]
        server.rest()
        item = {"uri": server.uri, "languageId": "markdown", "version": 1, "text": page}
        opening = frame({"method": "textDocument/didOpen", "params": {"textDocument": item}})
        taken, edits = server.time_answer(opening, *server.save_request)
        saved = applied(page, edits, server.encoding)
        assert saved != page and format_markdown(saved) == saved
        return taken
