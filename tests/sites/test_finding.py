"""Which site a page belongs to, and what is read of its configuration."""

import random

import pytest

from marktidy.errors import SettingsError
from marktidy.flavors.scripts.literals import COMPUTED, Literals
from marktidy.settings import flavor_of
from marktidy.workspace.settings_files import settings_for
from tests.links.projects import write_project
from tests.sites.projects import PROJECTS, lay_out, our_dead_links
from tests.support import marktidy


def flavor_at(page):
    return flavor_of(settings_for(page).settings)


@pytest.mark.parametrize(
    ("files", "page", "title"),
    [
        ({"mkdocs.yaml": "docs_dir: !ENV [A, b]"}, "b/a/b.md", "MkDocs"),
        ({"mkdocs.yml": "\ufeffdocs_dir: pages\r\n"}, "pages/a.md", "MkDocs"),
        ({"mkdocs.yml": "docs_dir: pages"}, "docs/a.md", "GitHub"),
        ({"config/mkdocs.yml": "docs_dir: ../pages"}, "pages/a.md", "MkDocs"),
        ({"mkdocs.yml": "", "docs/.obsidian/app.json": ""}, "docs/a.md", "MkDocs"),
        ({"mkdocs.yml": "", "docs/other/.git/HEAD": ""}, "docs/other/a.md", "GitHub"),
        ({"mkdocs.yml": "", ".marktidy.toml": "flavor = 'gitlab'"}, "docs/a.md", "GitLab"),
        ({"docs/.vitepress/config/index.ts": ""}, "docs/a.md", "VitePress"),
        ({"docs/.vitepress/config.ts": ""}, "a.md", "GitHub"),
        ({"website/docusaurus.config.ts": ""}, "website/blog/a.md", "Docusaurus"),
        ({"website/docusaurus.config.ts": ""}, "website/README.md", "GitHub"),
        ({"astro.config.mjs": "starlight({})"}, "src/content/docs/a.md", "Starlight"),
        ({"astro.config.mjs": ""}, "src/content/docs/a.md", "Astro"),
        ({"config.toml": "baseURL = '/'", "content/a.md": ""}, "content/a.md", "Hugo"),
        ({"config.toml": "base_url = '/'", "content/a.md": ""}, "content/a.md", "Zola"),
        ({"config.toml": "port = 1", "content/a.md": ""}, "content/a.md", "GitHub"),
        ({"book.toml": ""}, "src/a.md", "mdBook"),
        ({"docs/conf.py": "extensions = ['myst_parser']"}, "docs/a.md", "Sphinx"),
        ({"docs/conf.py": "port = 1"}, "docs/a.md", "GitHub"),
        ({"docs/index.html": "window.$docsify = {}"}, "docs/a.md", "docsify"),
        ({"docs/index.html": "<p>"}, "docs/a.md", "GitHub"),
        ({"next.config.mjs": ""}, "pages/a.md", "Next.js"),
        ({"next.config.mjs": ""}, "README.md", "GitHub"),
        ({}, "a.mdx", "MDX"),
    ],
)
def test_the_site_is_found(files, page, title, tmp_path):
    assert flavor_at(write_project(tmp_path, files) / page).title == title


def test_the_flavor_is_one_object_until_the_configuration_changes(tmp_path):
    page = write_project(tmp_path, {"docs/a.md": ""}) / "docs/a.md"
    assert flavor_at(page).title == "GitHub"
    write_project(tmp_path, {"mkdocs.yml": "INHERIT: base.yml", "base.yml": "site_name: a"})
    first = flavor_at(page)
    write_project(tmp_path, {"base.yml": "site_name: a", "docs/b.md": ""})
    assert flavor_at(tmp_path / "docs/b.md") is first
    write_project(tmp_path, {"base.yml": "markdown_extensions: [attr_list]"})
    assert (first.anchors.explicit_ids, flavor_at(page).anchors.explicit_ids) == (False, True)


def test_settings_win_over_the_site_and_a_page_stays_mdx(tmp_path):
    write_project(
        tmp_path, {"docs/.vitepress/config.ts": "", ".marktidy.toml": "toc.anchors = 'github'"}
    )
    flavor = flavor_at(tmp_path / "docs/a.md")
    assert (flavor.title, flavor.anchors.slug("a.b")) == ("VitePress", "ab")
    write_project(tmp_path, {".marktidy.toml": "flavor = 'gfm'"})
    flavor = flavor_at(tmp_path / "docs/a.mdx")
    assert (flavor.title, flavor.syntax.mdx) == ("GitHub", True)


def test_only_plain_literals_are_read():
    literals = Literals(r"""
        import a from 'a' // base: '/comment/'
        const name: string = "it\'s"
        const shared = { srcDir: `src`, list: [{ base: '/inner/' }] }
        function f() { return /['"{]/.test(name) }
        export default defineConfig({
          ...shared, name, /* title: 'x', */ 'quoted-key': true,
          sum: 'a' + b, call: f('a'), template: `${a}`, choice: a ? 'b' : 'c',
          method() { if (a) { return } }, arrow: (a, b) => { return a },
          cast: { a: null } satisfies T, wrapped: ({ a: false }),
        })
    """)
    assert literals.outermost == {
        "srcDir": "src",
        "list": [{"base": "/inner/"}],
        "name": "it's",
        "quoted-key": True,
        "cast": {"a": None},
        "wrapped": {"a": False},
        **dict.fromkeys(("sum", "call", "template", "choice", "method", "arrow"), COMPUTED),
    }


@pytest.mark.parametrize("name", PROJECTS)
def test_a_damaged_configuration_stops_nothing_and_is_read_again_once_mended(
    name, tmp_path, seeds=range(12)
):
    project, folder = PROJECTS[name], lay_out(PROJECTS[name], tmp_path)
    dead = our_dead_links(project, folder)
    configuration = flavor_at(folder / project["headings"]).configuration
    texts = {path: (folder / path).read_text("utf-8") for path in configuration}
    for seed in seeds:
        chance = random.Random(seed)
        path = chance.choice(configuration)
        start = chance.randrange(len(texts[path]))
        noise = chance.choice(["", "[", "{" * 2000, "(", "'", "1", "[]", "{}", "\0", ": a", "\n- "])
        damaged = texts[path][:start] + noise + texts[path][start + chance.randrange(12) :]
        (folder / path).write_text(damaged, "utf-8")
        try:
            our_dead_links(project, folder)
        except SettingsError as error:
            # Only YAML past the limit is refused.
            assert noise.startswith("{{")
            assert str(error) == f"{folder / path}: the YAML nests 100 or more levels deep"
        (folder / path).write_text(texts[path], "utf-8")
    assert our_dead_links(project, folder) == dead


@pytest.mark.parametrize(
    ("files", "old", "new", "named"),
    [
        ({"mkdocs.yml": "nav:\n  - A: guide/a.md\n"}, "docs/guide/a.md", "docs/b.md", "mkdocs.yml"),
        ({"mkdocs.yml": "nav:\n  - guide/a.md\n"}, "docs/guide", "docs/how", "mkdocs.yml"),
        ({"mkdocs.yml": "nav:\n  - old/guide/a.md\n"}, "docs/guide/a.md", "docs/b.md", None),
        (
            {"docs/.vitepress/sidebar.ts": "[{ link: '/guide/a#top' }]"},
            "docs/guide/a.md",
            "docs/b.md",
            "docs/.vitepress/sidebar.ts",
        ),
        (
            {"docusaurus.config.js": "", "sidebars.js": "['guide/a', 'guide/ab']"},
            "docs/guide/a.md",
            "docs/b.md",
            "sidebars.js",
        ),
        (
            {
                "docusaurus.config.js": "",
                "sidebars.js": "['x/b']",
                "docs/1-x/a.md": "---\nid: b\n---",
            },
            "docs/1-x/a.md",
            "docs/a.md",
            "sidebars.js",
        ),
        (
            {
                "docusaurus.config.js": "",
                "sidebars.js": "export default {a:[{type:'autogenerated',dirName:'guide'}]}",
            },
            "docs/guide",
            "docs/how",
            "sidebars.js",
        ),
    ],
)
def test_a_move_mends_or_names_the_configuration(files, old, new, named, tmp_path):
    write_project(tmp_path, files | {"docs/guide/a.md": ""})
    told = marktidy("move", old, new, cwd=tmp_path).stderr.decode().replace("\\", "/")
    mended = [
        name for name in files if name == named and (tmp_path / name).read_text() != files[name]
    ]
    assert mended + [name for name in files if f"{name}:1" in told] == ([named] if named else [])
