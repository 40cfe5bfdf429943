"""What completion and workspace symbols find, on each kind of site."""

import random

import pytest

from marktidy.checks import findings
from marktidy.document import Document, Edit, Position
from marktidy.links.catalog import read_titles
from marktidy.links.completion import completions_at
from marktidy.links.resolving import LinkResolver
from marktidy.workspace.snapshot import Workspace
from tests.links.projects import name_of, open_page, write_project

STARLIGHT = (
    "import starlight from '@astrojs/starlight'; export default {integrations:[starlight()]}"
)
# Each site's configuration, its folder of pages, and its folder of static files.
SITES = {
    "github": ({}, "docs", "docs"),
    "mkdocs": ({"mkdocs.yml": "site_name: x\n"}, "docs", "docs"),
    "vitepress": ({"docs/.vitepress/config.js": "export default {}"}, "docs", "docs/public"),
    "docusaurus": ({"docusaurus.config.js": "export default {baseUrl: '/'}"}, "docs", "static"),
    "starlight": ({"astro.config.mjs": STARLIGHT}, "src/content/docs", "public"),
    "hugo": ({"hugo.toml": 'baseURL = "https://x.example/"\n'}, "content", "static"),
    "mdbook": ({"book.toml": "[book]\n"}, "src", "src"),
    "jekyll": ({"_config.yml": "title: x\n", "Gemfile": "gem 'jekyll'\n"}, ".", "assets"),
    "obsidian": ({".obsidian/app.json": "{}"}, "notes", "notes"),
}
PAGES = {
    "here/page.md": "title: Here",
    "Guides/First Steps.md": "title: 泡茶 brewing",
    "Guides/index.md": "title: Guides",
    "Guides/a (b).md": "title: Brackets",
    "api/moved.md": "title: Moved\nslug: elsewhere",
    "api/draft.md": "title: Draft\ndraft: true",
    "api/_part.md": "title: Part",
}


def lay_out(folder, site):
    configuration, pages, static = SITES[site]
    files = {
        f"{pages}/{name}": f"---\n{values}\n---\n\n## Tea & Pots\n"
        for name, values in PAGES.items()
    }
    summary = "".join(f"- [x](<{name}>)\n" for name in PAGES if "draft" not in name)
    files |= {"src/SUMMARY.md": summary} if site == "mdbook" else {}
    write_project(folder, configuration | files | {f"{static}/img/My logo.png": ""})
    return folder / pages / "here/page.md"


def completed(page, workspace, before, after):
    """For each choice, the page's line with it, and what a check finds there."""
    snapshot = workspace.snapshot(page)
    settings = snapshot.project.settings_of(page.as_posix())
    read_titles(snapshot)
    document = Document(before + after, settings, page)
    found = completions_at(LinkResolver(document, snapshot), Position(0, len(before)))
    for choice in found.choices if found else ():
        draft = document.draft([Edit(found.span, choice.text)])
        yield draft.text, [each.message for each in findings(draft, settings, snapshot)]


@pytest.mark.parametrize("site", SITES)
def test_a_check_accepts_all_that_is_offered(tmp_path, site):
    page, workspace, chance = lay_out(tmp_path, site), Workspace([tmp_path]), random.Random(site)
    forms = [("[x](", ")"), ("[x](<", ">)"), ("![x](", ")"), ('<a href="', '">x</a>')]
    forms += {"hugo": [('[x]({{< ref "', '" >}})')], "obsidian": [("[[", "]]")]}.get(site, [])
    starts = ["", "", "/", "./", "../", "../Guides/", "/guides/", "/Guides/", "/docs/"]
    count = 0
    for _ in range(40):
        opening, closing = chance.choice(forms)
        typed = chance.choice(starts) + chance.choice(["", "", "g", "step", "茶", "logo", "a"])
        offered = list(completed(page, workspace, opening + typed, closing))
        assert len(offered) == len(dict(offered))
        for text, faults in offered:
            assert faults == [], (typed, text)
            count += 1
        if offered and opening == "[x](":
            for text, faults in completed(page, workspace, offered[-1][0][:-1] + "#", ")"):
                assert faults == [], text
    assert count > 20


@pytest.mark.parametrize(
    ("site", "typed", "line"),
    [
        ("github", "[x](茶‸)", "[x](../Guides/First%20Steps.md)"),
        ("mkdocs", "[x](steps‸)", "[x](../Guides/First%20Steps.md)"),
        ("starlight", "[x](/brew‸)", "[x](/guides/first-steps/)"),
        ("starlight", "![x](/log‸)", "![x](/img/My%20logo.png)"),
        ("docusaurus", "[x](/docs/api/else‸)", "[x](/docs/api/elsewhere)"),
        ("hugo", "[x](else‸)", "[x](/api/elsewhere/)"),
        ("hugo", '[x]({{< ref "moved‸" >}})', '[x]({{< ref "../api/moved.md" >}})'),
        ("hugo", '[x]({{< relref "/moved‸', '[x]({{< relref "/api/moved.md'),
        ("hugo", '{{< ref "/api/moved#‸" >}}', '{{< ref "/api/moved#tea--pots" >}}'),
        ("hugo", '[x]({{< ref "/api/moved" >}}#‸)', '[x]({{< ref "/api/moved" >}}#tea--pots)'),
        ("jekyll", "[x]({% link api/moved.md %}#‸)", "[x]({% link api/moved.md %}#tea--pots)"),
        ("jekyll", "[x]({% link api/moved.md %}#t‸", "[x]({% link api/moved.md %}#tea--pots"),
        ("hugo", "[x](draft‸)", None),
        ("obsidian", "[[brewing‸]]", "[[First Steps]]"),
    ],
)
def test_the_one_choice(tmp_path, site, typed, line):
    offered = completed(lay_out(tmp_path, site), Workspace([tmp_path]), *typed.split("‸"))
    assert [text for text, _ in offered] == [line] * bool(line)


@pytest.mark.parametrize("typed", ["", "moved"])
@pytest.mark.parametrize(("name", "prefix"), [("near.md", ""), ("near.fr.md", "/fr")])
def test_the_pages_own_language_comes_first(tmp_path, typed, name, prefix):
    languages = "[languages.en]\nweight = 1\n[languages.fr]\nweight = 2\n"
    pages = ("moved.md", "moved.fr.md", "near.md", "near.fr.md")
    write_project(tmp_path, {"hugo.toml": languages} | {f"content/{page}": "" for page in pages})
    offered = completed(tmp_path / "content" / name, Workspace([tmp_path]), f"[x]({typed}", ")")
    assert next(offered) == (f"[x]({prefix}/moved/)", [])


@pytest.mark.parametrize(
    ("site", "typed", "lines"),
    [
        ("hugo", "/", ["![x](/img/My%20logo.png)"]),
        ("starlight", "pot", ["![x](../../../assets/pot.png)"]),
    ],
)
def test_only_pictures_are_offered_for_a_picture(tmp_path, site, typed, lines):
    page = lay_out(tmp_path, site)
    write_project(tmp_path, {"src/assets/pot.png": "", "content/api/_index.md": ""})
    assert list(dict(completed(page, Workspace([tmp_path]), f"![x]({typed}", ")"))) == lines


def test_anchors_of_partials_are_offered(tmp_path):
    page = lay_out(tmp_path, "vitepress")
    write_project(tmp_path, {"docs/a.md": "# A\n\n<!--@include: ./api/_part.md-->\n"})
    offered = dict(completed(page, Workspace([tmp_path]), "[x](../a.md#", ")"))
    assert offered == {"[x](../a.md#a)": [], "[x](../a.md#tea-pots)": []}


def test_titles_in_front_matter_are_symbols(editor, tmp_path):
    uri = open_page(editor, lay_out(tmp_path, "starlight"))
    (symbol,) = editor.request("workspace/symbol", {"query": "brewing"})
    editor.close(uri)
    assert symbol["name"] == "泡茶 brewing"
    assert name_of(symbol["location"]["uri"], tmp_path).endswith("Guides/First Steps.md")
