"""The servers' resident memory, and whether ours grows with use."""

import random

import psutil

from tests.bench.measure import print_table
from tests.bench.pages import aligned_page
from tests.bench.servers import COMMANDS, servers
from tests.lsp.client import between


def run():
    page = aligned_page(1_000_000)
    lines = page.split("\n")
    with servers() as running:
        idle = [_megabytes(server) for server in running.values()]
        for server in running.values():
            server.open(page, server.uri)
            for _ in range(5):
                server.time_answer(server.change_frame(between((0, 3)), "x"), *server.save_request)
                server.rest()
        loaded = [_megabytes(server) for server in running.values()]

        server = running["marktidy"]
        rows = [["Nothing open", *idle], ["A 1 MB page, edited and saved", *loaded]]
        for count in range(1, 3001):
            line, typed = random.randrange(1, len(lines) - 1), random.choice("x#|\n")
            end = (line + 1, 0) if typed == "\n" else (line, 1)
            server.send_changes([{"range": between((line, 0)), "text": typed}], server.uri)
            server.actions(between((line, 0)), server.uri)
            server.send_changes([{"range": between((line, 0), end), "text": ""}], server.uri)
            if count % 100 == 0:
                assert server.ask("textDocument/formatting", server.uri) == []
            if count in (1000, 3000):
                rows.append([f"After {2 * count:,} edits", _megabytes(server), None, None])
        for count in range(1, 401):
            uri = server.open(page[count * 500 :][:50_000], f"{server.uri}{count}.md")
            server.ask("textDocument/formatting", uri)
            server.ask("textDocument/documentSymbol", uri)
            server.close(uri)
            if count in (100, 400):
                rows.append([f"After {count:,} opens and closes", _megabytes(server), None, None])
    print_table("Resident memory, MB", ["Case", *COMMANDS], rows)


def _megabytes(server):
    server.rest(1)
    return psutil.Process(server.process.pid).memory_info().rss / 1e6
