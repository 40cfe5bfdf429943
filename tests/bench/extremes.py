"""The slowest command and request on each extreme input."""

import contextlib

from tests.bench.measure import figure, print_table, timed
from tests.extremes import COMMANDS, EXTREMES, REQUESTS, cap_memory, run_capped
from tests.lsp.client import Client, Refused


def run():
    print_table(
        "Extreme input under a 2 GB cap: the slowest command and request, ms",
        ["Input", "Command", "Request"],
        [[name, *_slowest(make())] for name, make in EXTREMES.items()],
    )


def _slowest(text):
    def ask(method, params):
        with contextlib.suppress(Refused):
            client.ask(method, **params)

    commands = {one[0]: timed(lambda one=one: run_capped(one, text))[0] for one in COMMANDS}
    with Client() as client:
        cap_memory(client.process.pid)
        client.open(text)
        requests = {one[0]: timed(lambda one=one: ask(*one))[0] for one in REQUESTS}
    for times in (commands, requests):
        name = max(times, key=times.get)
        yield f"{name.removeprefix('textDocument/')} {figure(times[name])}"
