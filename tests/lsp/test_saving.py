import pytest

from tests.lsp.client import URI, Client, Refused, applied, between

RAGGED = "| Tea | Cups |\n|-|-|\n| rooibos | 2 |\n"
ALIGNED = "| Tea     | Cups |\n| ------- | ---- |\n| rooibos | 2    |\n"
COMPACT = "| Tea | Cups |\n| --- | --- |\n| rooibos | 2 |\n"


def test_a_save_edits_only_padding_and_leaves_formatting_nothing_to_do(editor):
    editor.open(RAGGED)
    edits = editor.ask("textDocument/willSaveWaitUntil", reason=1)
    assert all(edit["range"]["start"]["line"] == edit["range"]["end"]["line"] for edit in edits)
    assert {edit["newText"].strip(" -") for edit in edits} == {""}
    assert editor.edit(edits) == ALIGNED
    assert editor.ask("textDocument/formatting") == []


def test_of_many_tables_only_those_near_the_cursor_get_exact_edits(editor):
    editor.open(f"{RAGGED}\n" * 1000)
    editor.change(between((2002, 3)), "")
    edits = editor.ask("textDocument/formatting")
    assert len(edits) < 1500
    assert {"range": between((2002, 14)), "newText": "   "} in edits
    assert editor.edit(edits) == f"{ALIGNED}\n" * 1000


def test_a_delayed_automatic_save_changes_nothing(editor):
    editor.open(RAGGED)
    assert editor.save(reason=2) == RAGGED
    assert editor.save(reason=3) == ALIGNED


def test_range_formatting_takes_the_tables_it_touches(editor):
    text = f"{RAGGED}\n{RAGGED}"
    editor.open(text)
    edits = editor.ask("textDocument/rangeFormatting", range=between((2, 1), (4, 0)))
    assert applied(text, edits) == f"{ALIGNED}\n{RAGGED}"


@pytest.mark.parametrize("whole_text", [False, True])
def test_on_save_edited(whole_text):
    with Client(settings={"table": {"on-save": "edited"}}) as client:
        client.open(f"{RAGGED}\n{RAGGED.replace('2', '')}")
        if whole_text:
            client.texts[URI] = f"{RAGGED}\n{RAGGED}"
            client.send_changes([{"text": client.texts[URI]}])
        else:
            client.change(between((6, 12)), "2")
        assert client.save() == f"{RAGGED}\n{ALIGNED}"
        assert client.edit(client.ask("textDocument/formatting")) == f"{ALIGNED}\n{ALIGNED}"


def test_settings_come_from_the_project_over_the_editor_and_follow_both(tmp_path):
    uri = (tmp_path / "文 档" / "a.md").as_uri()
    project = tmp_path / ".marktidy.toml"

    def saved():
        client.open(RAGGED, uri)
        return client.save(uri)

    with Client(root=tmp_path, settings={"format-on-save": False, "server": {}}) as client:
        assert saved() == RAGGED
        client.settings = {"table": {"style": "compact"}}
        client.notify("workspace/didChangeConfiguration", {"settings": None})
        client.catch_up()
        assert saved() == COMPACT
        project.write_text('[table]\nstyle = "aligned"\n')
        assert client.save(uri) == ALIGNED
        project.write_text('exclude = ["文 档/"]\n', encoding="utf-8")
        assert saved() == RAGGED
        assert client.messages == []

        project.write_text("[table]\nmin-columns = 0\n")
        assert saved() == RAGGED
        with pytest.raises(Refused, match=r"table\.min-columns"):
            client.ask("textDocument/formatting", uri)
        project.unlink()
        for values in ({}, {"toc": {"bullet": "o"}}):
            client.notify("workspace/didChangeConfiguration", {"settings": {"marktidy": values}})
        assert saved() == ALIGNED
        first, second = client.messages
        assert "table.min-columns" in first
        assert "toc.bullet" in second


def test_diagnostics_follow_the_project_file_unasked(tmp_path):
    with Client(root=tmp_path) as client:
        uri = client.open(RAGGED + "prose\n", (tmp_path / "a.md").as_uri())
        assert len(client.diagnostics(uri)) == 1
        (tmp_path / ".marktidy.toml").write_text('exclude = ["a.md"]')
        assert client.diagnostics(uri) == []
