"""Times the answer to one keystroke, for the sections that type."""

import random
import statistics

from marktidy import format_markdown
from tests.bench.measure import figure
from tests.bench.pages import SIZES, aligned_page
from tests.bench.servers import COMMANDS, servers
from tests.lsp.client import applied, between

HEADER = ["Case", *COMMANDS, "Lead"]


def with_pauses(kind, keystrokes):
    """A row for each size of page. Each server comes to rest after each key."""
    for label, size in SIZES.items():
        page = aligned_page(size, seed=random.randrange(1000))
        times = {name: [] for name in COMMANDS}
        with servers(page) as running:
            for line in random.choices(body_rows(page), k=keystrokes):
                for name, taken in times.items():
                    taken.append(keystroke(running[name], kind, line, "x"))
        yield row_with_lead(label, list(map(statistics.median, times.values())))


def keystroke(server, kind, line, typed):
    """Types into a row's first cell, checks the answer, and takes the keystroke back."""
    change = server.change_frame(between((line, 2)), typed)
    taken, result = server.time_answer(change, *request_for(server, kind, line, 3))
    if kind == "save":
        saved = applied(server.text, result, server.encoding)
        assert saved != server.text and typed in saved and format_markdown(saved) == saved
    elif server.process.args == COMMANDS["marktidy"]:
        assert [action["title"] for action in result] == ["Align table"]
    server.write(server.change_frame(between((line, 2), (line, 2 + len(typed))), ""))
    server.rest()
    return taken


def request_for(server, kind, line, column):
    if kind == "save":
        return server.save_request
    context = {"diagnostics": [], "triggerKind": 2}
    return "textDocument/codeAction", {"range": between((line, column)), "context": context}


def body_rows(page):
    lines = page.split("\n")
    return [
        number
        for number, line in enumerate(lines)
        if line.startswith("|") and lines[number - 2].startswith("|")
    ]


def row_with_lead(label, times):
    ours, *peers = times
    return [label, *times, f"{figure(min(peers) / ours)}x"]
