"""Every request gets an answer, and the server ends when it should."""

import subprocess
import sys

import pytest

from tests.lsp.client import SERVER, URI, Client, Refused, at, between
from tests.support import IS_WINDOWS

RAGGED = "|a|b|\n|-|-|\n|ccc|d|\n"


def code_of(client, method, params):
    with pytest.raises(Refused) as refusal:
        client.request(method, params)
    return refusal.value.code


@pytest.mark.parametrize(
    "params",
    [None, [], "x", {}, {"textDocument": 5}, {"textDocument": {"uri": "file:///not/open.md"}}],
)
def test_bad_params_are_refused(editor, params):
    for method in (
        "textDocument/formatting",
        "textDocument/codeAction",
        "textDocument/willSaveWaitUntil",
        "textDocument/documentSymbol",
        "textDocument/rename",
        "textDocument/hover",
        "workspace/willRenameFiles",
        "workspace/executeCommand",
        "marktidy/preview",
        "marktidy/paste",
    ):
        assert code_of(editor, method, params) == -32602, method
    assert code_of(editor, "textDocument/signatureHelp", params) == -32601


@pytest.mark.parametrize(
    ("frame", "code"),
    [
        (b"Content-Length: 5\r\n\r\n{oops", -32700),
        (b"Content-Length: 0\r\n\r\n", -32700),
        (b"noise\r\n\r\ncontent-length: 2\r\nContent-Type: x\r\n\r\n[]", -32600),
        (b'Content-Length: 3\r\n\r\n{"id": 1, "method": "cut short"}', -32700),
        (b"Content-Length: 200000\r\n\r\n" + b"[" * 200_000, -32700),
        (b'Content-Length: 11\r\n\r\n{"id":null}', -32600),
    ],
    ids=["json", "empty", "array", "length", "deep", "no-method"],
)
def test_the_server_carries_on_after_a_malformed_frame(editor, frame, code):
    editor.write(frame)
    assert editor.wait_for(lambda message: "error" in message)["error"]["code"] == code
    editor.open(RAGGED)
    assert editor.save() != RAGGED


def test_values_newer_than_the_library_are_harmless():
    odd = {"general": {"positionEncodings": ["utf-7"]}, "window": {"showMessage": 3}}
    with Client(capabilities=odd, trace="loudest") as client:
        assert client.encoding == "utf-16"
        client.open(RAGGED)
        client.notify("$/cancelRequest", {"id": 99})
        client.send({"id": "nobody asked", "result": None})
        actions = client.actions(between((0, 1)), diagnostics=[{"severity": 9}, 4], triggerKind=7)
        assert "Align table" in [action["title"] for action in actions]


def test_the_life_cycle():
    with Client(start=False) as client:
        assert code_of(client, "textDocument/formatting", {}) == -32002
        client.initialize()
        assert code_of(client, "initialize", {}) == -32600
        assert client.request("shutdown") is None
        assert code_of(client, "textDocument/formatting", {}) == -32600
        client.notify("exit")
        assert client.process.wait(30) == 0
    with Client() as client:
        client.notify("exit")
        assert client.process.wait(30) == 1


def test_the_server_ends_with_its_client():
    with Client([*SERVER, "--stdio"]) as client:
        client.process.stdin.close()
        assert client.process.wait(30) == 1


@pytest.mark.skipif(IS_WINDOWS, reason="there, the server ends only when its input does")
def test_the_server_ends_with_the_process_that_is_named():
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as parent:
        by_flag = Client([*SERVER, f"--clientProcessId={parent.pid}"])
        by_parameter = Client(processId=parent.pid)
    with by_flag, by_parameter:
        assert (by_flag.process.wait(30), by_parameter.process.wait(30)) == (1, 1)


FAULTY_SERVER = """
from marktidy_lsp import __main__, features
from typing import Any

def register_all(server, register=features.register_all):
    register(server)
    @server.feature("test/fault")
    def fault(params: Any) -> Any:
        print("stray")
        return {"raise": lambda: 1 / 0, "set": set, "print": int}[params]()

features.register_all = register_all
__main__.main()
"""


def test_a_fault_in_one_feature_stays_there():
    with Client([sys.executable, "-u", "-c", FAULTY_SERVER]) as client:
        client.open(RAGGED)
        assert client.request("test/fault", "print") == 0
        assert code_of(client, "test/fault", "raise") == -32603
        assert code_of(client, "test/fault", "set") == -32603
        assert client.save() != RAGGED


def test_bytes_that_are_not_utf8_stop_all_edits():
    with Client() as client:
        client.open(RAGGED)
        body = (
            b'{"method":"textDocument/didChange","params":{"textDocument":{"uri":"%b","version":1},'
            b'"contentChanges":[{"text":"\xff|a|b|\\n|-|-|-|"}]}}' % URI.encode()
        )
        client.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        assert client.save() == client.save() == RAGGED
        assert ["not UTF-8" in message for message in client.messages] == [True]
        with pytest.raises(Refused, match="not UTF-8"):
            client.command("alignTable", position=at(0))
        client.open(RAGGED)
        assert client.save() != RAGGED


def test_a_lone_carriage_return_stops_edits_where_the_editor_keeps_it_in_its_line(editor):
    text = "a\rb\n\n" + RAGGED
    editor.open(text)
    assert editor.save().startswith("a\rb\n\n| a   |")
    with Client(clientInfo={"name": "Neovim"}) as client:
        client.open(text)
        assert client.save() == text
        assert "carriage return" in client.diagnostics()[0]["message"]
        client.open("a\r\n\n" + RAGGED)
        client.send_changes([{"range": between((0, 2)), "text": "x"}])
        assert client.save().endswith(RAGGED)


def test_a_document_past_a_limit_is_refused_until_it_is_back_under_it():
    with Client(settings={"max-bytes": 600}) as client:
        for long_line, reason in (("x" * 600, "max-bytes"), (">" * 501, "nests")):
            client.open(f"{long_line}\n\n{RAGGED}")
            with pytest.raises(Refused, match=reason):
                client.ask("textDocument/formatting")
            assert client.actions(between((2, 0))) is None
            assert reason in client.diagnostics()[0]["message"]
            client.change(between((0, 0), (2, 0)), "")
            assert client.save().startswith("| a   |")
