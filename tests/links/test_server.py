"""Following, completing and mending links across files, through a real server."""

import os
import sys

import pytest

from marktidy.actions.links.move_files import planned_move
from marktidy.errors import MarktidyError
from marktidy.links import index
from marktidy.workspace.snapshot import Workspace
from tests.links.projects import (
    apply_and_save,
    cursor_at,
    move_in_editor,
    name_of,
    open_page,
    read_project,
    rename_in_editor,
    write_project,
)
from tests.lsp.client import SERVER, Client, Refused, at, between, capabilities
from tests.support import git

A = """# Start

😀 [one](docs/b.md#茶-beds) [two](docs/b.md) ![three](p.png) [four][r] x[^n]

[r]: docs/b.md#pots
[^n]: A note.
"""
B = """---
title: Bee
---

Intro

## 茶 Beds

Dig ![x](https://far.example/x.png) first.

## Pots
"""
FILES = {"a.md": A, "docs/b.md": B, "docs/c.md": "中文 [x](b.md#茶-beds)\n", "p.png": ""}


@pytest.fixture
def project(tmp_path):
    return write_project(tmp_path, FILES)


@pytest.fixture
def page(editor, project):
    uri = open_page(editor, project / "a.md")
    yield uri
    editor.close(uri)


def places(locations, folder):
    return sorted(
        (name_of(each["uri"], folder), *each["range"]["start"].values()) for each in locations
    )


def next_diagnostics(client, uri, count):
    """Waits until as many are published for the page."""

    def has_count(message):
        params = message.get("params") or {}
        return params.get("uri") == uri and len(params.get("diagnostics", [])) == count

    return client.wait_for(has_count)["params"]["diagnostics"]


@pytest.mark.parametrize(
    ("on", "place"),
    [
        ("one", ("docs/b.md", 6, 3)),
        ("two", ("docs/b.md", 0, 0)),
        ("three", ("p.png", 0, 0)),
        ("four", ("docs/b.md", 10, 3)),
        ("^n", ("a.md", 5, 0)),
    ],
)
def test_definition(editor, project, page, on, place):
    found = editor.ask("textDocument/definition", page, position=cursor_at(A, on))
    assert places([found], project) == [place]


def test_code_is_no_link(editor):
    editor.open("`[a]` [a]\n\n[a]: https://far.example\n")
    assert editor.ask("textDocument/definition", position=at(0, 2)) is None
    assert editor.ask("textDocument/definition", position=at(0, 7))["range"]["start"] == at(2)


def test_references_to_a_heading_and_to_a_page(editor, project, page):
    def references(on):
        position, context = cursor_at(A, on), {"includeDeclaration": False}
        found = editor.ask("textDocument/references", page, position=position, context=context)
        return places(found, project)

    assert references("one") == [("a.md", 2, 9), ("docs/c.md", 0, 7)]
    assert len(references("two")) == 4
    (project / "docs/c.md").unlink()
    write_project(project, {"new/d.md": "[x](../docs/b.md#茶-beds)"})
    assert references("one") == [("a.md", 2, 9), ("new/d.md", 0, 4)]


def test_hover_is_plain_text(editor, page):
    def hover(on):
        found = editor.ask("textDocument/hover", page, position=cursor_at(A, on))
        assert found is None or found["contents"]["kind"] == "plaintext"
        return found and found["contents"]["value"]

    assert hover("one").startswith("茶 Beds\n\nDig ![x](https://far.example/x.png) first.")
    assert hover("two").startswith("Bee\n\nIntro")
    assert hover("^n") == "[^n]: A note."
    assert hover("three") is hover("Start") is None


def test_document_links(editor, project, page):
    found = editor.ask("textDocument/documentLink", page)
    targets = ["docs/b.md#L7", "docs/b.md", "p.png", "docs/b.md#L11"]
    assert [name_of(each["target"], project) for each in found] == targets


@pytest.mark.parametrize(
    ("typed", "labels", "after"),
    [
        ("[x](m‸", ["my file.md", "a.md", "docs/b.md", "docs/c.md"], "[x](docs/b.md"),
        ("[x](<my‸>)", ["my file.md"], "[x](<my file.md>)"),
        ("[x](my‸)", ["my file.md"], "[x](my%20file.md)"),
        ("![x](‸)", ["p.png"], "![x](p.png)"),
        ("[x](/docs/‸z.md#a)", ["b.md", "c.md"], "[x](/docs/b.md#a)"),
        ("[x](bee‸)", ["docs/b.md"], "[x](docs/b.md)"),
        ('<img src="./‸">', ["p.png"], '<img src="./p.png">'),
        ("[x](docs/b.md#‸)", ["茶-beds", "pots"], "[x](docs/b.md#茶-beds)"),
        ("`a\\` [x](docs/b.md#‸)", ["茶-beds", "pots"], "`a\\` [x](docs/b.md#茶-beds)"),
        ("[x][‸]", ["r"], "[x][r]"),
        ("x[^‸", ["^n"], "x[^n"),
        ("[x](../‸", [], None),
        ("[x](https://far.example/‸", [], None),
        ("`[x](‸)`", [], None),
        ("and (‸", [], None),
    ],
)
def test_completion(editor, project, page, typed, labels, after):
    write_project(project, {"my file.md": ""})
    editor.change(between((0, 0)), typed.replace("‸", "") + "\n\n", page)
    items = editor.ask("textDocument/completion", page, position=cursor_at(typed, "‸"))
    items = items["items"] if isinstance(items, dict) else items
    assert [item["label"] for item in items] == labels
    if items:
        assert editor.edit([items[-2 % len(items)]["textEdit"]], page).startswith(after + "\n")


@pytest.mark.parametrize(
    ("link", "fixed"),
    [
        ("Docs/B.md#pots", "docs/b.md#pots"),
        ("docs\\b.md", "docs/b.md"),
        ("docs/b", "docs/b.md"),
        ("./c.md", "./docs/c.md"),
        ("/b.md", "/docs/b.md"),
        ("docs/b.md#pot", "docs/b.md#pots"),
        ("docs/instalation.md", "docs/installation.md"),
        ("docs/chapter-2.md", None),
        ("twice.md", None),
        ("docs/b.md#nothing-like-it", None),
    ],
)
def test_a_fix_is_offered_where_one_thing_is_clearly_meant(editor, project, page, link, fixed):
    others = ("docs/installation.md", "docs/chapter-1.md", "x/twice.md", "y/twice.md")
    write_project(project, dict.fromkeys(others, ""))
    editor.change(between((0, 0)), f"[x]({link})\n", page)
    [found] = editor.diagnostics(page)
    actions = editor.actions(found["range"], page, only=["quickfix"])
    results = [editor.choose(action, page).partition("\n")[0] for action in actions]
    assert results == ([f"[x]({fixed})"] if fixed else [])


def test_findings_follow_the_target_saved_or_not(editor, project, page):
    assert editor.diagnostics(page) == []
    target = open_page(editor, project / "docs/b.md")
    editor.change(between((10, 3), (10, 7)), "Pans", target)
    assert next_diagnostics(editor, page, 1)[0]["code"] == "broken-fragment"
    editor.close(target)
    next_diagnostics(editor, page, 0)
    (project / "p.png").unlink()
    assert next_diagnostics(editor, page, 1)[0]["code"] == "broken-link"


def test_rename_on_a_link_acts_on_its_heading(editor, project, page):
    position = cursor_at(A, "one")
    assert (
        editor.ask("textDocument/prepareRename", page, position=position)["placeholder"]
        == "茶 Beds"
    )
    apply_and_save(
        editor, editor.ask("textDocument/rename", page, position=position, newName="Lots")
    )
    assert read_project(project) == {
        name: text.replace("茶 Beds", "Lots").replace("茶-beds", "lots")
        for name, text in FILES.items()
    }


def test_rename_on_a_link_without_a_fragment_moves_its_file(project):
    can = capabilities()
    can["workspace"]["workspaceEdit"]["resourceOperations"] = ["rename"]
    with Client(capabilities=can) as client:
        with pytest.raises(Refused, match="exists already"):
            rename_in_editor(client, project / "a.md", cursor_at(A, "two"), "docs/c.md")
        with pytest.raises(Refused, match="within its project"):
            rename_in_editor(client, project / "a.md", cursor_at(A, "two"), "../b.md")
        rename_in_editor(client, project / "a.md", cursor_at(A, "two"), "bee")
    after = read_project(project)
    assert (after["bee.md"], after["a.md"]) == (B, A.replace("docs/b.md", "bee.md"))
    assert after["docs/c.md"] == "中文 [x](../bee.md#茶-beds)\n"


@pytest.mark.skipif(sys.platform == "win32", reason="a file has no time of its last change there")
def test_an_edit_is_made_from_the_disk_at_that_moment(editor, project, page):
    editor.request("workspace/symbol", {"query": ""})
    closed = project / "docs/c.md"
    status = closed.stat()
    closed.write_text("[x](b.md#茶-beds) 中文\n", encoding="utf-8", newline="\n")
    os.utime(closed, ns=(status.st_atime_ns, status.st_mtime_ns))
    rename_in_editor(editor, project / "docs/b.md", at(6, 3), "Lots")
    assert read_project(project)["docs/c.md"] == "[x](b.md#lots) 中文\n"


def test_an_ignored_page_counts_for_as_long_as_it_is_tracked_and_there(tmp_path):
    write_project(tmp_path, {".gitignore": "notes/", "a.md": "", "notes/b.md": "[x](../a.md)"})
    git("init", cwd=tmp_path)
    git("add", "a.md", cwd=tmp_path)
    snapshot = Workspace().snapshot(tmp_path / "a.md")

    def pages_mended():
        return len(planned_move(snapshot.again(), tmp_path / "a.md", tmp_path / "c.md").elsewhere)

    assert pages_mended() == 0
    git("add", "--force", "notes", cwd=tmp_path)
    assert pages_mended() == 1
    (tmp_path / "notes/b.md").unlink()
    assert pages_mended() == 0


def test_the_background_looks_at_the_disk_only_while_requests_are_likely(tmp_path, monkeypatch):
    snapshot = Workspace().snapshot(write_project(tmp_path, {"a.md": ""}) / "a.md")
    known = index.complete_index(snapshot)
    (tmp_path / "b.md").touch()
    known.keep_trusted(snapshot.again())
    assert len(known.current(snapshot)) == 1
    monkeypatch.setattr(index, "_AWAITED_SECONDS", 1000)
    known.refresh(snapshot.again())
    (tmp_path / "c.md").touch()
    known.keep_trusted(snapshot.again())
    assert len(known.current(snapshot)) == 3


@pytest.mark.parametrize(
    ("mark", "name", "text", "link"),
    [
        (".git/HEAD", "ΟΔΟΣ.md", "", "[x](ΟΔΟΣ.md)"),
        (".git/HEAD", "CAFÉ.md", "", "[x](CAF%C3%89.md)"),
        (".obsidian/app.json", "caf\xe9.md", "", "[[cafe\u0301]]"),
        (".obsidian/app.json", "a%41bcd.md", "", "[[a%41bcd]]"),
        ("_config.yml", "beds.md", "---\nredirect_from: /plots/\n---\n", "---\n---\n[x](/plots/)"),
    ],
)
def test_links_to_a_page_are_found_before_the_index_is_built(tmp_path, mark, name, text, link):
    write_project(tmp_path, {mark: "title: Tea\n", name: text, "z.md": link})
    snapshot, page = Workspace([tmp_path]).snapshot(tmp_path / name), (tmp_path / name).as_posix()
    known = index.index_of(snapshot)
    known.refresh(snapshot, page)
    assert [found for found, _, _ in known.links_to(snapshot, page)] == [
        (tmp_path / "z.md").as_posix()
    ]


def test_a_change_that_the_disk_does_not_show_is_not_written_over(tmp_path, monkeypatch):
    write_project(tmp_path, {"a.md": "[x](b.md)\n", "b.md": ""})
    monkeypatch.setattr(index, "stamp_of", lambda path: (1, 1, 1, 1))
    snapshot = Workspace().snapshot(tmp_path / "a.md")
    index.complete_index(snapshot)
    (tmp_path / "a.md").write_bytes(b"`x](b.md)`")
    with pytest.raises(MarktidyError, match=r"a\.md changed meanwhile"):
        planned_move(snapshot, tmp_path / "b.md", tmp_path / "c.md")
    assert not planned_move(snapshot.again(), tmp_path / "b.md", tmp_path / "c.md").elsewhere


@pytest.mark.parametrize(
    ("content", "mode", "reason"),
    [
        ("é [x](b.md#pots)".encode("latin-1"), 0o644, "UTF-8"),
        ("[x](b.md#pots)".encode("utf-16"), 0o644, "UTF-8"),
        (b"[x](b.md#pots)", 0o444, "read-only"),
        (b">" * 1000, 0o644, "nests"),
    ],
)
def test_a_page_that_cannot_be_mended_stops_the_rename(editor, project, content, mode, reason):
    write_project(project, {"docs/odd.md": content})
    (project / "docs/odd.md").chmod(mode)
    with pytest.raises(Refused, match=rf"docs/odd\.md.*{reason}"):
        rename_in_editor(editor, project / "docs/b.md", at(10, 3), "Pans")


def test_an_odd_page_without_such_a_link_does_not(editor, project):
    write_project(project, {"odd.md": "é [x](a.md)".encode("latin-1")})
    rename_in_editor(editor, project / "docs/b.md", at(10, 3), "Pans")
    assert "docs/b.md#pans" in (project / "a.md").read_text(encoding="utf-8")


def test_a_heading_cannot_take_the_name_of_an_anchor(editor, tmp_path):
    write_project(tmp_path, {"g.md": '<a id="new"></a>other\n\n## Old\n'})
    with pytest.raises(Refused, match="line 1 has the anchor #new"):
        rename_in_editor(editor, tmp_path / "g.md", at(2, 4), "New")


def test_completion_after_a_name_with_brackets(editor, tmp_path):
    write_project(tmp_path, {"a.md": "[a](b%20(1).md#", "b (1).md": "# Tea"})
    uri = open_page(editor, tmp_path / "a.md")
    assert "tea" in str(editor.ask("textDocument/completion", uri, position=at(0, 15)))
    editor.close(uri)


def test_a_move_edits_the_unsaved_text(editor, project, page):
    editor.change(between((0, 0)), "[new](p.png)\n", page)
    move_in_editor(editor, project, [("p.png", "img/p.png")])
    assert editor.texts[page] == "[new](img/p.png)\n" + A.replace("p.png", "img/p.png")


@pytest.mark.skipif(sys.platform == "win32", reason="symbolic links need a privilege")
def test_nothing_outside_the_project_is_read_or_judged(editor, tmp_path):
    (tmp_path / "secret.md").write_text("# Secret\n")
    (root := tmp_path / "project").mkdir()
    text = "[1](../secret.md#no) [2](link.md#no) [3](out/secret.md#no) [4](out/no.md) [5](../no.md)"
    write_project(root, {"a.md": text})
    (root / "link.md").symlink_to("../secret.md")
    (root / "out").symlink_to("..")
    uri = open_page(editor, root / "a.md")
    assert editor.diagnostics(uri) == editor.ask("textDocument/documentLink", uri) == []
    for link in "123":
        for method in ("hover", "definition", "prepareRename"):
            assert editor.ask(f"textDocument/{method}", uri, position=cursor_at(text, link)) is None
        position = cursor_at(text, f"no) [{int(link) + 1}")
        assert editor.ask("textDocument/completion", uri, position=position) == []
    assert editor.request("workspace/symbol", {"query": "secret"}) == []
    editor.close(uri)


def test_symbols_cover_every_folder_of_the_workspace(tmp_path):
    for name in ("one", "two"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "a.md").write_text(
            f"# 😀 Raised beds {name}\n\n## Pots\n", encoding="utf-8"
        )
    folders = [{"uri": (tmp_path / name).as_uri(), "name": name} for name in ("one", "two")]
    with Client(workspaceFolders=folders) as client:

        def names(query):
            return [each["name"] for each in client.request("workspace/symbol", {"query": query})]

        assert names("BEDS rai") == ["😀 Raised beds one", "😀 Raised beds two"]
        assert names("rsdtwo") == ["😀 Raised beds two"]
        [found] = client.request("workspace/symbol", {"query": "two"})
        assert found["location"]["range"] == between((0, 2), (0, 20))


def test_a_page_in_no_project_starts_no_crawl(editor, tmp_path):
    write_project(tmp_path, {"a.md": "# A\n", "b.md": "[x](a.md#a)", "sub/c.md": "[x](../a.md#a)"})
    (tmp_path / ".git").rmdir()
    rename_in_editor(editor, tmp_path / "a.md", at(0, 2), "B")
    assert read_project(tmp_path) == {
        "a.md": "# B\n",
        "b.md": "[x](a.md#b)",
        "sub/c.md": "[x](../a.md#a)",
    }
    assert "in no project" in editor.messages[-1]


def test_past_the_limit_a_rename_is_refused_and_the_rest_works(project):
    lowered = "from marktidy.workspace import project; project.MAX_PAGES = 2\n"
    lowered += "from marktidy_lsp.__main__ import main; main()"
    with Client([sys.executable, "-c", lowered]) as client:
        with pytest.raises(Refused, match="more than 2 pages"):
            rename_in_editor(client, project / "docs/b.md", at(10, 3), "Pans")
        uri = open_page(client, project / "a.md")
        assert client.diagnostics(uri) == []
        found = client.ask("textDocument/definition", uri, position=cursor_at(A, "one"))
        assert places([found], project) == [("docs/b.md", 6, 3)]


def test_the_index_is_built_in_the_background_with_progress(tmp_path):
    write_project(tmp_path, {f"{number}.md": "# A\n" for number in range(120)})
    can = capabilities()
    can["window"]["workDoneProgress"] = True
    with Client(SERVER, capabilities=can) as client:
        open_page(client, tmp_path / "0.md")
        client.wait_for(lambda got: (got.get("params") or {}).get("value") == {"kind": "end"})
        assert client.sent("$/progress")[0]["value"]["kind"] == "begin"
