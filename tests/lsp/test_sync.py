import random
import re

import pytest

from marktidy import format_markdown
from tests.document.strategies import random_edit, random_text
from tests.lsp.client import URI, Client, Refused, between, capabilities

FRESH = "untitled:fresh.md"
CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


def answers(client, uri, line):
    actions = client.actions(between((line, 0)), uri, only=["quickfix", "refactor", "source"])
    return [
        client.ask("textDocument/formatting", uri),
        client.ask("textDocument/documentSymbol", uri),
        client.ask("textDocument/foldingRange", uri),
        client.ask("marktidy/preview", uri)["html"],
        [(action["title"], action.get("diagnostics")) for action in actions],
    ]


@pytest.mark.parametrize("encoding", CODECS)
def test_after_any_edits_the_server_answers_as_for_a_fresh_document(encoding):
    codec, size = CODECS[encoding]
    with Client(capabilities=capabilities(encoding)) as client:
        assert client.encoding == encoding
        for seed in range(60):
            chance = random.Random(f"{encoding}{seed}")
            client.open(random_text(chance, 30))
            for _ in range(8):
                lines = re.split(r"\r\n|\n|\r", client.texts[URI])
                *ends, new = random_edit(chance, lines)
                units = [(n, len(lines[n][:column].encode(codec)) // size) for n, column in ends]
                text = client.change(between(*units), new)
                if chance.random() < 0.5:
                    client.open(text, FRESH)
                    line = ends[0][0]
                    assert answers(client, URI, line) == answers(client, FRESH, line), text
            assert client.save() == format_markdown(text)
        assert client.messages == []


def test_positions_past_the_end_stop_at_the_end(editor):
    editor.open("a|b\r\n-|-\r\n😀|")
    editor.send_changes(
        [
            {"range": between((0, 99)), "text": "c"},
            {"range": between((99, 0)), "text": "d"},
            {"range": between((2, 1)), "text": "e"},
        ]
    )
    editor.texts[URI] = "a|bc\r\n-|-\r\ne😀|d"
    assert editor.save() == "| a   | bc  |\r\n| --- | --- |\r\n| e😀 | d   |"


def test_lone_surrogates_and_nul_survive(editor):
    editor.open("\ud800|\0\n-|-\n")
    assert re.sub("[ |-]", "", editor.save()) == "\ud800\0\n\n"


@pytest.mark.parametrize("change", [{"text": None}, {"text": None, "range": between((0, 0))}, {}])
def test_a_change_that_cannot_be_followed_stops_all_edits(change):
    with Client() as client:
        client.open("a|b\n-|-\nlong|2\n")
        client.send_changes([change])
        with pytest.raises(Refused, match="could not be followed"):
            client.ask("textDocument/formatting")


def test_a_change_with_a_null_range_replaces_the_whole_text(editor):
    editor.open("old")
    editor.send_changes([{"range": None, "text": "new"}])
    assert editor.ask("marktidy/preview")["html"] == "<p>new</p>\n"
