"""Following and completing a site's links, through a real server."""

import pytest

from tests.links.projects import cursor_at, open_page, write_project
from tests.links.test_server import next_diagnostics, places
from tests.lsp.client import at

NOTE = "[[peas]] [[Peas#sowing depth|deep]] ![[Peas#^b1]] [[Pisum]] ![[bed.png|100]]\n"
VAULT = {
    ".obsidian/app.json": "{}",
    "a.md": NOTE,
    "crops/Peas.md": "---\naliases: [Pisum]\n---\n\n## Sowing depth\n\nTwo inches. ^b1\n",
    "crops/old/Beans.md": "[[Peas#Sowing depth]] ![[Peas#^b1]]\n",
    "Beans.md": "",
    "files/bed.png": "",
}


@pytest.fixture
def note(editor, tmp_path):
    uri = open_page(editor, write_project(tmp_path, VAULT) / "a.md")
    yield uri
    editor.close(uri)


def completions(editor, page, typed):
    uri = editor.open(typed, page.as_uri())
    found = editor.ask("textDocument/completion", uri, position=at(0, len(typed)))
    editor.close(uri)
    return sorted(item["label"] for item in (found["items"] if isinstance(found, dict) else found))


@pytest.mark.parametrize(
    ("on", "place"),
    [
        ("peas", ("crops/Peas.md", 0, 0)),
        ("sowing", ("crops/Peas.md", 4, 3)),
        ("^b1", ("crops/Peas.md", 6, 12)),
        ("Pisum", ("crops/Peas.md", 0, 0)),
        ("bed", ("files/bed.png", 0, 0)),
    ],
)
def test_definition_of_a_wiki_link(editor, note, tmp_path, on, place):
    found = editor.ask("textDocument/definition", note, position=cursor_at(NOTE, on))
    assert places([found], tmp_path) == [place]


@pytest.mark.parametrize(("on", "shown"), [("sowing", "Sowing depth"), ("^b1", "Two inches.")])
def test_references_and_hover_of_a_wiki_link(editor, note, tmp_path, on, shown):
    position, context = cursor_at(NOTE, on), {"includeDeclaration": False}
    found = editor.ask("textDocument/references", note, position=position, context=context)
    assert [name for name, _, _ in places(found, tmp_path)] == ["a.md", "crops/old/Beans.md"]
    assert shown in editor.ask("textDocument/hover", note, position=position)["contents"]["value"]


@pytest.mark.parametrize(
    ("files", "page", "typed", "labels"),
    [
        (VAULT, "a.md", "[[", ["Beans", "Peas", "Peas|Pisum", "a", "crops/old/Beans"]),
        (VAULT, "a.md", "[[Peas#", ["Sowing depth", "^b1"]),
        (VAULT, "a.md", "[x](crops/", ["Peas.md", "crops/old/Beans.md", "old/"]),
        ({".vitepress/config.ts": "", "g/b.md": "## 3 steps"}, "a.md", "[x](/g/", ["b"]),
        ({".vitepress/config.ts": "", "g/b.md": "## 3 steps"}, "a.md", "[x](g/b#", ["_3-steps"]),
        ({"hugo.toml": "", "content/g/My Page.md": ""}, "content/a.md", "[x](/g/", ["my-page/"]),
        ({"docusaurus.config.js": "", "docs/g/b.md": ""}, "docs/a.md", "[x](./g/", ["b.md"]),
    ],
)
def test_completion_is_in_the_form_of_the_site(editor, tmp_path, files, page, typed, labels):
    write_project(tmp_path, files | {page: ""})
    assert completions(editor, tmp_path / page, typed) == labels


def test_a_quick_fix_is_in_the_form_of_the_site(editor, tmp_path):
    files = {".vitepress/config.ts": "", "guide/install.md": "## build.target\n"}
    files["a.md"] = "[1](/guide/instal) [2](/guide/install#buildtarget) [3](./guide/Install.html)"
    uri = open_page(editor, write_project(tmp_path, files) / "a.md")
    meant = [each["message"].rpartition(" ")[2] for each in next_diagnostics(editor, uri, 3)]
    editor.close(uri)
    assert meant == ["/guide/install?", "#build-target?", "./guide/install.html?"]
