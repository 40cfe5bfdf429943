"""Includes, imports, front matter and navigation, in the editor and under awkward names."""

import json
import random
import tomllib

import pytest
import yaml

from tests.links.projects import (
    BOM,
    cursor_at,
    move_in_editor,
    name_of,
    open_page,
    read_project,
    write_project,
)

MKDOCS = "site_name: 😀\nmarkdown_extensions: [pymdownx.snippets]\n"
DOCUSAURUS = "module.exports = { presets: [['classic', {}]] }\n"
# Each site's files, the page that they name, and how often.
SITES = {
    "mkdocs": (
        {"mkdocs.yml": MKDOCS + "nav: [😀 : b.md, 'b.md', \"b.md\"]\n", "docs/b.md": "# B\n"},
        "docs/b.md",
        3,
    ),
    "zensical": ({"zensical.toml": 'nav = ["b.md"]\n', "docs/b.md": "# B\n"}, "docs/b.md", 1),
    "docusaurus": (
        {
            "docusaurus.config.js": DOCUSAURUS,
            "sidebars.js": "module.exports = { docs: ['b', \"b\", `b`] }\n",
            "docs/_category_.json": '{"link": {"type": "doc", "id": "b"}}',
            "docs/a.md": "---\npagination_next: b\n---\n\nimport B from './b.md'\n",
            "docs/b.md": "# B\n",
        },
        "docs/b.md",
        6,
    ),
    "vitepress": (
        {
            ".vitepress/config.ts": "export default { nav: [{ text: '😀', link: '/b' }] }\n",
            "a.md": "---\nnext: { link: /b }\n---\n\n<!--@include: ./b.md-->\n",
            "b.md": "# B\n",
        },
        "b.md",
        3,
    ),
    "mdbook": (
        {"book.toml": "", "src/SUMMARY.md": "- [B](b.md)\n", "src/b.md": "# B\n"},
        "src/b.md",
        1,
    ),
}
PIECES = ["茶", " ", "'", ",", "[", "]", "(", ")", "&", "@", "true", "1", "-", "_", "="]
PARSERS = {"yml": yaml.safe_load, "toml": tomllib.loads, "json": json.loads}


def references_to(editor, page):
    uri = open_page(editor, page)
    position, context = {"line": 0, "character": 2}, {"includeDeclaration": False}
    found = editor.ask("textDocument/references", uri, position=position, context=context)
    editor.close(uri)
    return found


@pytest.mark.parametrize("site", SITES)
def test_a_new_name_stays_text(editor, tmp_path, site):
    files, page, count = SITES[site]
    write_project(tmp_path, files)
    chance = random.Random(site)
    for number in range(8):
        pieces = [each for each in PIECES if site != "vitepress" or each != "["]
        name = "".join(chance.choices(pieces, k=3)).strip().lstrip("_") + f"{number}.md"
        new = page[: page.rfind("/") + 1] + name
        move_in_editor(editor, tmp_path, [(page, new)])
        page = new
        assert len(references_to(editor, tmp_path / page)) == count, read_project(tmp_path)
        for file, text in read_project(tmp_path).items():
            PARSERS.get(file.rpartition(".")[2], str)(text)


@pytest.mark.parametrize("site", SITES)
def test_a_move_changes_no_other_byte(editor, tmp_path, site):
    files, page, count = SITES[site]
    saved = {name: BOM + text.replace("\n", "\r\n") for name, text in files.items()}
    write_project(tmp_path, saved)
    move_in_editor(editor, tmp_path, [(page, page.replace("b.md", "zz.md"))])
    now = read_project(tmp_path)
    assert "".join(now.values()).count("zz") == count
    assert {name.replace("zz", "b"): text.replace("zz", "b") for name, text in now.items()} == saved


def test_references_lead_to_the_navigation(editor, tmp_path):
    files, page, _ = SITES["mkdocs"]
    first = references_to(editor, write_project(tmp_path, files) / page)[0]
    assert name_of(first["uri"], tmp_path) == "mkdocs.yml"
    assert first["range"]["start"] == cursor_at(files["mkdocs.yml"], "b.md")


@pytest.mark.parametrize(
    ("mark", "typed", "offered"),
    [
        ("mkdocs.yml", '--8<-- "docs/m‸"', "my pot.md"),
        ("docusaurus.config.js", "import A from '@site/docs/‸'", "my pot.md"),
        (".vitepress/config.ts", "<<< @/d‸", "docs/"),
        (".vitepress/config.ts", "---\nnext:\n  link: /docs/‸\n---", "my%20pot"),
    ],
)
def test_completion(editor, tmp_path, mark, typed, offered):
    configuration = MKDOCS if mark == "mkdocs.yml" else DOCUSAURUS
    page = typed.replace("‸", "") + "\n"
    write_project(tmp_path, {mark: configuration, "docs/a.md": page, "docs/my pot.md": ""})
    uri = open_page(editor, tmp_path / "docs/a.md")
    items = editor.ask("textDocument/completion", uri, position=cursor_at(typed, "‸"))["items"]
    assert any(item["textEdit"]["newText"].endswith(offered) for item in items)
    editor.close(uri)
