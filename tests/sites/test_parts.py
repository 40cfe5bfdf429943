"""The anchors that a page has from what it brings in."""

import random

import pytest

from tests.links.projects import open_page, write_project
from tests.support import marktidy

# A site's files, and how one of its pages includes a file beside it.
INCLUDES = {
    "vitepress": ({"docs/.vitepress/config.ts": ""}, "<!--@include: ./{}-->"),
    "mkdocs": ({"mkdocs.yml": "markdown_extensions: [pymdownx.snippets]"}, '--8<-- "docs/{}"'),
    "include-markdown": (
        {"mkdocs.yml": "plugins: [include-markdown]"},
        '{{% include-markdown "./{}" %}}',
    ),
    "docusaurus": ({"docusaurus.config.js": ""}, "import P{1} from './{0}'\n\n<P{1} />"),
}


def lines_of_check(folder, files, page="docs/a.md"):
    write_project(folder, files)
    return marktidy("check", "--hints", page, cwd=folder).stdout.decode().splitlines()


@pytest.mark.parametrize("name", INCLUDES)
def test_a_fragment_is_live_just_where_its_part_is_reached(name, tmp_path):
    site, include = INCLUDES[name]
    chance, count = random.Random(name), 9
    edges = [chance.sample(range(count - 2), chance.randint(1, 2)) for _ in range(count)]
    files = dict(site)
    for part, others in enumerate(edges):
        includes = "".join(include.format(f"_p{other}.md", other) + "\n\n" for other in others)
        text = f"## Part {part}\n\n{includes}"
        files[f"docs/_p{part}.md"] = "\ufeff" + text.replace("\n", "\r\n") if part % 2 else text
    links = "".join(f"[a](#part-{part})\n" for part in range(count))
    files["docs/a.md"] = f"{links}\n{include.format('_p0.md', 0)}\n"
    reached = [0]
    for part in reached:
        reached += [other for other in edges[part] if other not in reached]

    found = [line for line in lines_of_check(tmp_path, files) if " broken-fragment " in line]

    dead = [part for part in range(count) if part not in reached]
    assert [int(line.split(":")[1]) - 1 for line in found] == dead


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"docs/a.md": "[a](#b)\n\n<Chart />\n"}, "the component Chart is not in the project"),
        (
            {"docs/a.md": "[a](#b)\n\n<Rows />\n", "docs/Rows.vue": '<p :id="row.name" />'},
            "the component Rows.vue makes ids",
        ),
        (
            {"docs/a.md": "[a](#b)\n\n<!--@include: ./0.md-->\n"}
            | {f"docs/{n}.md": f"<!--@include: ./{n + 1}.md-->\n" for n in range(20)},
            "too many parts",
        ),
    ],
)
def test_a_fragment_that_cannot_be_judged_is_listed_with_the_reason(files, reason, tmp_path):
    [line] = lines_of_check(tmp_path, INCLUDES["vitepress"][0] | files)
    assert " unjudged-link " in line
    assert reason in line


def test_an_open_part_counts_as_it_is_typed(editor, tmp_path):
    files = {"docs/a.md": "[a](#new)\n\n<!--@include: ./_p.md-->\n", "docs/_p.md": "## Old\n"}
    write_project(tmp_path, INCLUDES["vitepress"][0] | files)
    page = open_page(editor, tmp_path / "docs/a.md")
    assert [each["code"] for each in editor.diagnostics(page)] == ["broken-fragment"]
    editor.close(page)

    part = editor.open("## New\n", uri=(tmp_path / "docs/_p.md").as_uri())
    page = open_page(editor, tmp_path / "docs/a.md")
    assert editor.diagnostics(page) == []
    editor.close(page)
    editor.close(part)
