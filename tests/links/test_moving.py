"""Moves and renames that need more than a case can say: Git's layouts, and an editor's habits."""

import sys

import pytest

from tests.links.projects import (
    apply_and_save,
    move_in_editor,
    open_page,
    read_project,
    rename_in_editor,
    write_project,
)
from tests.lsp.client import Client, Refused, at, capabilities
from tests.support import git, marktidy

VITEPRESS = {".vitepress/config.mts": "export default {}\n"}
MKDOCS = {"mkdocs.yml": "nav: [a.md, a.md#soil]\n", "docs/a.md": "## Soil\n"}
RAGGED = "|a|b|\n|-|-|\n|[p](old.md)|2|\n"


@pytest.fixture(scope="module")
def mover():
    """An editor that can be asked to move a file."""
    can = capabilities()
    can["workspace"]["workspaceEdit"]["resourceOperations"] = ["rename"]
    with Client(capabilities=can) as client:
        yield client


def committed(folder, files):
    folder.mkdir(exist_ok=True)
    git("init", "--initial-branch=main", cwd=folder)
    write_project(folder, files)
    git("add", "--all", cwd=folder)
    git("commit", "--message=Start", cwd=folder)
    return folder


def will_move(editor, old, new):
    files = [{"oldUri": old.as_uri(), "newUri": new.as_uri()}]
    return editor.request("workspace/willRenameFiles", {"files": files})


@pytest.mark.parametrize("index", ["--sparse-index", "--no-sparse-index"])
def test_a_link_outside_a_sparse_checkout_is_named(tmp_path, index):
    committed(tmp_path, {"docs/a.md": "x\n", "far/off/b.md": "\n[a](../../docs/a.md)\n"})
    git("sparse-checkout", "set", index, "docs", cwd=tmp_path)
    told = marktidy("move", "docs/a.md", "docs/c.md", cwd=tmp_path).stderr.decode()
    assert "b.md:2: still names docs/a.md; this file is outside the sparse checkout" in told


def test_a_link_from_around_a_submodule_is_named(tmp_path):
    outer = {
        ".gitmodules": "[submodule]\npath = part\n",
        "b.md": "[a](part/a.md)\n",
        "a.md": "a.md",
    }
    committed(committed(tmp_path, outer) / "part", {"a.md": "x\n"})
    told = marktidy("move", "a.md", "c.md", cwd=tmp_path / "part").stderr.decode().splitlines()
    assert len(told) == 2
    assert told[0].endswith("b.md:1: still names part/a.md; this file is outside the submodule")


@pytest.mark.parametrize(
    ("name", "file"),
    [
        ("v1.2", "v1.2.md"),
        ("Node.js", "Node.js.md"),
        ("b.txt", "b.txt"),
        ("x/", "x/b.md"),
        ("x.md.", "x.md"),
    ],
)
def test_a_renamed_page_keeps_its_extension(mover, tmp_path, name, file):
    write_project(tmp_path, {"a.md": "[b](b.md)\n", "b.md": ""})
    rename_in_editor(mover, tmp_path / "a.md", at(0, 5), name)
    assert read_project(tmp_path) == {"a.md": f"[b]({file})\n", file: ""}


@pytest.mark.parametrize(("page", "column"), [("a.md", 11), ("b.md", 10)])
def test_a_rename_on_an_id_leaves_the_headings_text(editor, tmp_path, page, column):
    write_project(tmp_path, VITEPRESS | {"a.md": "## Pots {#pots}\n", "b.md": "[p](a.md#pots)\n"})
    rename_in_editor(editor, tmp_path / page, at(0, column), "pans")
    after = {"a.md": "## Pots {#pans}\n", "b.md": "[p](a.md#pans)\n"}
    assert read_project(tmp_path) == VITEPRESS | after


@pytest.mark.parametrize(("name", "why"), [("two words", "one word"), ("pans", "already")])
def test_an_unfit_id_is_refused(editor, tmp_path, name, why):
    write_project(tmp_path, VITEPRESS | {"a.md": "## Pots {#pots}\n\n## Pans\n"})
    with pytest.raises(Refused, match=why):
        rename_in_editor(editor, tmp_path / "a.md", at(0, 11), name)


def test_a_link_that_a_rename_cannot_save_is_named(editor, tmp_path):
    vault = {".obsidian/app.json": "{}", "a.md": "## Soil\n## Earth\n", "b.md": "\n[[a#Earth]]\n"}
    rename_in_editor(editor, write_project(tmp_path, vault) / "a.md", at(1, 4), "Soil")
    assert editor.messages == ["marktidy: left for you to mend: b.md:2"]
    editor.notifications.clear()


def test_a_move_is_mended_though_the_same_rename_was_discarded(mover, tmp_path):
    write_project(tmp_path, {"a.md": "[b](b.md)\n", "b.md": ""})
    uri = open_page(mover, tmp_path / "a.md")
    mover.ask("textDocument/rename", uri, position=at(0, 5), newName="c.md")
    apply_and_save(mover, will_move(mover, tmp_path / "b.md", tmp_path / "c.md"))
    mover.close(uri)
    assert (tmp_path / "a.md").read_text() == "[b](c.md)\n"


def test_a_save_leaves_the_tables_of_a_page_that_only_a_move_touched(editor, tmp_path):
    write_project(tmp_path, {"table.md": RAGGED, "old.md": ""})
    [step] = will_move(editor, tmp_path / "old.md", tmp_path / "new.md")["documentChanges"]
    uri = open_page(editor, tmp_path / "table.md")
    editor.edit(step["edits"], uri)
    assert editor.save(uri) == RAGGED.replace("old", "new")
    editor.change({"start": at(0, 1), "end": at(0, 1)}, "x", uri)
    assert editor.save(uri).startswith("| xa ")
    editor.close(uri)


def test_a_rename_names_the_old_anchor_in_files_that_it_does_not_change(editor, tmp_path):
    files = {
        ".gitignore": "private/\n",
        "docs/a.md": "## Soil\n",
        "private/b.md": "[s](../docs/a.md#soil)\n",
        "tool.py": "# docs/b.md#soil, a.md#soil-2\nHELP = 'https://example.com/docs/a/#soil'\n",
    }
    rename_in_editor(editor, write_project(tmp_path, files) / "docs/a.md", at(0, 4), "Earth")
    assert editor.messages == ["marktidy: left for you to mend: private/b.md:1, tool.py:2"]
    editor.notifications.clear()


def test_a_rename_names_the_old_anchor_where_a_page_has_it_in_no_link(editor, tmp_path):
    text = (
        "[s](a.md#soil)\n[s](https://example.com/a/#soil)\n{% card 'a/#soil' %}\n"
        "[s](https://example.com/1.0/a/#soil) [s](https://example.com/b/#soil)\n"
    )
    write_project(tmp_path, MKDOCS | {"mkdocs.yml": "site_name: x\n", "docs/b.md": text})
    rename_in_editor(editor, tmp_path / "docs/a.md", at(0, 4), "Earth")
    assert editor.messages == ["marktidy: left for you to mend: docs/b.md:2, docs/b.md:3"]
    editor.notifications.clear()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has neither such links nor such names")
def test_odd_names(tmp_path):
    write_project(tmp_path, {"mkdocs.yml": "nav: ['g/a: b.md']\n", "docs/g/a: b.md": ""})
    (tmp_path / "link").symlink_to(".git")
    assert b"is Git's own" in marktidy("move", "docs/g", "link/g", cwd=tmp_path).stderr
    assert marktidy("move", "docs/g", "docs/h", cwd=tmp_path).stderr == b""
    assert (tmp_path / "mkdocs.yml").read_text() == "nav: ['h/a: b.md']\n"


def test_configuration_is_mended_on_disk_once_an_editor_has_moved_the_file(editor, tmp_path):
    """The editor may hold `mkdocs.yml` with unsaved changes, so it gets no edit to it."""
    write_project(tmp_path, MKDOCS)
    assert will_move(editor, tmp_path / "docs/a.md", tmp_path / "docs/never.md") is None
    assert read_project(tmp_path) == MKDOCS
    move_in_editor(editor, tmp_path, [("docs/a.md", "docs/b.md")])
    assert (tmp_path / "mkdocs.yml").read_text() == "nav: [b.md, b.md#soil]\n"


def test_configuration_that_changes_during_the_move_is_named(editor, tmp_path):
    old, new = write_project(tmp_path, MKDOCS) / "docs/a.md", tmp_path / "docs/b.md"
    will_move(editor, old, new)
    (tmp_path / "mkdocs.yml").write_text("# New\nnav: [a.md]\n")
    files = [{"oldUri": old.as_uri(), "newUri": new.as_uri()}]
    editor.notify("workspace/didRenameFiles", {"files": files})
    editor.catch_up()
    assert (tmp_path / "mkdocs.yml").read_text() == "# New\nnav: [a.md]\n"
    assert "mkdocs.yml" in editor.messages[0]
    editor.notifications.clear()


@pytest.mark.parametrize("guards", [False, True])
def test_only_an_editor_that_guards_unsaved_text_gets_edits_to_configuration(tmp_path, guards):
    write_project(tmp_path, MKDOCS)
    can = capabilities() | {"experimental": {"marktidyUnmended": guards}}
    with Client(capabilities=can) as client:
        rename_in_editor(client, tmp_path / "docs/a.md", at(0, 4), "Earth")
        assert client.messages == ["marktidy: left for you to mend: mkdocs.yml:1"] * (not guards)
    assert ("#earth" in (tmp_path / "mkdocs.yml").read_text()) == guards


def test_an_editors_move_of_code_that_no_page_names_is_passed_over(editor, tmp_path):
    code = {"src/a.ts": "", "src/b.ts": "import './a'\n", "run.sh": "node src/a.ts\n"}
    write_project(tmp_path, code | {"README.md": "Start in `src/b.ts`.\n"})
    will_move(editor, tmp_path / "src/a.ts", tmp_path / "src/c.ts")
    will_move(editor, tmp_path / "src/b.ts", tmp_path / "src/c.ts")
    assert editor.messages == ["marktidy: left for you to mend: README.md:1"]
    editor.notifications.clear()
