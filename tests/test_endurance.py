"""Extreme input gets a result or a one-line refusal, within 2 GB. The benchmark shows how soon."""

import sys

import pytest

from tests.extremes import COMMANDS, EXTREMES, REQUESTS, cap_memory, run_capped
from tests.lsp.client import Client, Refused, between

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the memory cap needs prlimit")


@pytest.mark.parametrize("name", EXTREMES)
def test_commands(name):
    text = EXTREMES[name]()
    for command in COMMANDS:
        result = run_capped(command, text)
        assert result.returncode in (0, 1, 2), command
        for sign in (b"Traceback", b"internal error", b"memory"):
            assert sign not in result.stderr, command
        assert result.returncode != 2 or result.stderr.count(b"\n") == 1, command


@pytest.mark.parametrize("name", EXTREMES)
def test_the_server_carries_on(name):
    with Client() as client:
        cap_memory(client.process.pid)
        client.open(EXTREMES[name]())
        for method, params in REQUESTS:
            try:
                client.ask(method, **params)
            except Refused as refusal:
                assert (refusal.code, "\n" in str(refusal)) == (-32803, False), method
        client.open("a | b\n-|-\n")
        assert client.save() == "| a   | b   |\n| --- | --- |\n"
        assert [one for one in client.messages if "internal" in one or "memory" in one] == []


def test_a_paste_past_the_line_limit_is_refused_until_it_is_undone():
    with Client() as client:
        cap_memory(client.process.pid)
        client.open("a | b\n-|-\n")
        client.send_changes([{"range": between((0, 0)), "text": "- a\n" * 3_000_000}])
        with pytest.raises(Refused, match="1,000,000 lines"):
            client.ask("textDocument/formatting")
        client.send_changes([{"range": between((0, 0), (3_000_000, 0)), "text": ""}])
        assert client.save() == "| a   | b   |\n| --- | --- |\n"
