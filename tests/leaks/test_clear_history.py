import re
import sys

import pytest

from tests.lsp.client import Client, Refused, at, between, capabilities
from tests.support import symlink

CHAT = "---\nmodel: x\n---\n\n问 🎉\n\n答\n\nNext\n"
CLEARED = "---\nmodel: x\n---\n\n(history cleared)\n\nNext\n"
HEADING = r"## Cleared \d{4}-\d\d-\d\d \d\d:\d\d:\d\d[+-]\d\d:\d\d"


@pytest.fixture(scope="module")
def client():
    with Client() as client:
        yield client


def clear(client, path, text, **argument):
    uri = client.open(text, path.as_uri())
    client.command("clearHistory", uri, **argument)
    client.catch_up()
    return client.texts[uri]


@pytest.mark.parametrize(
    ("text", "place", "left", "archived"),
    [
        (CHAT, {"position": at(8, 2)}, CLEARED, "问 🎉\n\n答\n"),
        (CHAT, {"range": between((8, 0))}, CLEARED, "问 🎉\n\n答\n"),
        (CHAT, {"range": between((4, 0), (7, 0))}, CLEARED, "问 🎉\n\n答\n"),
        ("a b c", {"range": between((0, 2), (0, 3))}, "a \n(history cleared)\n c", "b\n"),
        ("\ufeffa\r\nb\r\n", {"position": at(2)}, "\ufeff(history cleared)\r\n", "a\r\nb\r\n"),
    ],
)
def test_archives_and_leaves_the_marker(client, tmp_path, text, place, left, archived):
    assert clear(client, tmp_path / "chat.md", text, **place) == left
    archive = (tmp_path / "chat.history.md").read_bytes().decode()
    assert re.fullmatch(rf"{HEADING}(\r?\n){{2}}{re.escape(archived)}", archive)


def test_only_appends_and_is_as_private_as_the_chat(client, tmp_path):
    chat, archive = tmp_path / "a.b.md", tmp_path / "a.b.history.md"
    chat.touch(0o600)
    (tmp_path / ".marktidy.toml").write_text('clear-marker = "[gone]"')
    assert clear(client, chat, "one\n", position=at(1)) == "[gone]\n"
    first = archive.read_text()
    clear(client, chat, "two\n", position=at(1))
    assert re.fullmatch(rf"{re.escape(first)}\n{HEADING}\n\ntwo\n", archive.read_text())
    assert archive.stat().st_mode == chat.stat().st_mode


@pytest.mark.parametrize(
    ("name", "text", "argument", "words"),
    [
        ("chat.md", CHAT, {"position": at(1)}, "no history"),
        ("chat.md", CHAT, {"position": at(4)}, "no history"),
        ("chat.md", CLEARED, {"position": at(6)}, "no history"),
        ("chat.md", CHAT, {"position": at(8), "version": 99}, "changed"),
        ("chat.history.md", CHAT, {"position": at(8)}, "archive"),
        ("missing/chat.md", CHAT, {"position": at(8)}, "cannot write"),
    ],
)
def test_refuses_and_writes_nothing(client, tmp_path, name, text, argument, words):
    with pytest.raises(Refused, match=words):
        clear(client, tmp_path / name, text, **argument)
    assert client.texts[(tmp_path / name).as_uri()] == text
    assert not list(tmp_path.iterdir())


def test_refuses_an_unsaved_document(client):
    with pytest.raises(Refused, match="save the document"):
        client.command("clearHistory", client.open(CHAT), position=at(8))


def test_refuses_an_archive_that_is_a_link(client, tmp_path):
    symlink(tmp_path / "chat.history.md", tmp_path / "elsewhere")
    with pytest.raises(Refused, match="link"):
        clear(client, tmp_path / "chat.md", CHAT, position=at(8))
    assert not (tmp_path / "elsewhere").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
def test_a_write_that_fails_halfway_leaves_the_document(tmp_path):
    import resource

    text = "long " * 300_000 + "\n"
    with Client() as client:
        resource.prlimit(client.process.pid, resource.RLIMIT_FSIZE, (1_000_000, 1_000_000))
        with pytest.raises(Refused, match="nothing was cleared"):
            clear(client, tmp_path / "chat.md", text, position=at(1))
        assert list(client.texts.values()) == [text]


@pytest.mark.parametrize("knows_versions", [True, False])
@pytest.mark.parametrize("reply", ["", "more\n"])
def test_refuses_only_when_a_reply_arrives_meanwhile(tmp_path, knows_versions, reply):
    can = capabilities()
    can["workspace"]["workspaceEdit"]["documentChanges"] = knows_versions
    with Client(capabilities=can) as client:
        uri = client.open(CHAT, (tmp_path / "chat.md").as_uri())
        arguments = [{"uri": uri, "position": at(8)}]
        params = {"command": "marktidy.clearHistory", "arguments": arguments}
        client.send({"id": "clear", "method": "workspace/executeCommand", "params": params})
        if reply:
            client.change(between((7, 0)), reply, uri)
            client.wait_for(lambda message: message.get("method") == "window/showMessage")
            assert client.texts[uri] == CHAT.replace("答\n", "答\n" + reply)
            assert "changed" in client.messages[0]
        else:
            client.wait_for(lambda message: message.get("method") == "workspace/applyEdit")
            assert client.texts[uri] == CLEARED


def test_is_not_in_the_action_menu(client, tmp_path):
    uri = client.open(CHAT, (tmp_path / "a.md").as_uri())
    actions = client.actions(between((8, 0)), uri)
    assert actions and "history" not in str(actions).replace(uri, "").lower()
