"""A save after each key, while marktidy alone also keeps up a TOC and a preview."""

import random

from marktidy import format_markdown
from tests.bench.keystrokes import HEADER, body_rows, row_with_lead
from tests.bench.measure import percentile, print_table
from tests.bench.pages import SIZES, aligned_page
from tests.bench.servers import COMMANDS, servers
from tests.lsp.client import between


def run():
    rows = [_typing_steadily(label, size) for label, size in SIZES.items()]
    print_table("Saving while typing with the preview open: 95th percentile, ms", HEADER, rows)


def _typing_steadily(label, size, bursts=15):
    """Bursts of eight keys, 80 ms apart: in a cell, in a heading, and in prose with new lines."""
    page = aligned_page(size, seed=random.randrange(1000))
    page = format_markdown(page.replace("\n\n", "\n\n<!-- toc -->\n<!-- tocstop -->\n\n", 1))
    lines = page.split("\n")
    places = [
        (body_rows(page), 2, "steeping"),
        ([number for number, line in enumerate(lines) if line.startswith("## ")], 3, "steeping"),
        ([number for number, line in enumerate(lines) if line.startswith("Now ")], 3, "tea\n\npot"),
    ]
    # From the bottom up, so that new lines move no place that is still to come.
    plan = sorted(
        ((random.choice(at), *rest) for at, *rest in places * (bursts // 3)), reverse=True
    )
    times = {name: [] for name in COMMANDS}
    for name, taken in times.items():
        with servers(page, [name]) as running:
            server = running[name]
            if name == "marktidy":
                _open_preview(server)
            for line, column, keys in plan:
                for key in keys:
                    change = server.change_frame(between((line, column)), key)
                    line, column = (line + 1, 0) if key == "\n" else (line, column + 1)
                    taken.append(server.time_answer(change, *server.save_request)[0])
                    server.listen(0.08)
    return row_with_lead(label, [percentile(taken, 0.95) for taken in times.values()])


def _open_preview(server):
    server.ask("marktidy/openPanel", server.uri, cspSource="'self'", imageBase="")
    server.notify("marktidy/panelMessage", {"uri": server.uri, "message": {"type": "ready"}})
    server.wait_for(lambda message: message.get("method") == "marktidy/panelMessage")
    server.rest()
