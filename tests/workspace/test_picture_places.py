"""A pasted picture is alive on the page's site, whatever builds that."""

import re
import shutil
import subprocess
from urllib.parse import urljoin

import pytest

from tests.lsp.client import SERVER, Client, at
from tests.support import marktidy, write
from tests.workspace.test_pictures import PNG, embedded, pictures_in

PICTURE = f'<img alt="A" src="{embedded(PNG)}">'
HEAD = "---\ntitle: x\n---\n\n"
HUGO = {"hugo.toml": 'baseURL = "https://example.org/"\n'}
HUGO_BELOW = {"hugo.toml": 'baseURL = "https://example.org/garden/"\n'}
HUGO_UGLY = {"hugo.toml": HUGO["hugo.toml"] + "uglyURLs = true\n"}
HUGO_LANGUAGES = {"hugo.toml": HUGO_BELOW["hugo.toml"] + "[languages.en]\n[languages.fr]\n"}
DOCUSAURUS = {"docusaurus.config.js": "export default {baseUrl: '/b/', presets: [['classic', {}]]}"}
STARLIGHT = {"astro.config.mjs": "import starlight from '@astrojs/starlight'\nstarlight({})"}
JEKYLL = {"_config.yml": "title: x\n", "Gemfile": "gem 'jekyll'\n"}
# The site, the page, the picture's folder, and how the page names that.
SITES = [
    ({}, "docs/a.md", "docs/images", "images"),
    ({".gitlab-ci.yml": ""}, "a.md", "images", "images"),
    ({".obsidian/app.json": "{}"}, "notes/a.md", "notes/images", "images"),
    ({"mkdocs.yml": "site_name: x\n"}, "docs/g/a.md", "docs/g/images", "images"),
    (
        {"book.toml": "[book]\n", "src/SUMMARY.md": "- [a](a.md)\n"},
        "src/a.md",
        "src/images",
        "images",
    ),
    ({"docs/.vitepress/config.js": "export default {}"}, "docs/g/a.md", "docs/g/images", "images"),
    (DOCUSAURUS, "docs/g/a.mdx", "docs/g/images", "images"),
    (DOCUSAURUS, "blog/2020-01-02-a.md", "blog/images", "images"),
    (STARLIGHT, "src/content/docs/a.mdx", "src/content/docs/images", "images"),
    (JEKYLL, "g/a.md", "g/images", "images"),
    (JEKYLL, "_posts/2020-01-02-a.md", "images", "/images"),
    (JEKYLL | {"_config.yml": "baseurl: /b\npermalink: pretty\n"}, "g/a.md", "images", "/b/images"),
    ({".marktidy.toml": 'flavor = "github-wiki"'}, "Home.md", "images", "images"),
    ({".marktidy.toml": 'flavor = "github-wiki"'}, "g/A.md", "g/images", "g/images"),
    (HUGO, "content/posts/a.md", "static/images", "/images"),
    (HUGO, "content/posts/a/index.md", "content/posts/a/images", "images"),
    (HUGO, "content/posts/_index.md", "content/posts/images", "images"),
    (HUGO_BELOW, "content/a.md", "static/images", "/garden/images"),
    (HUGO_UGLY, "content/posts/a/index.md", "static/images", "/images"),
    (HUGO_LANGUAGES, "content/posts/a.fr.md", "static/images", "/garden/images"),
    (HUGO_LANGUAGES, "content/posts/a/index.md", "content/posts/a/images", "images"),
    (HUGO_LANGUAGES, "content/posts/a/index.fr.md", "static/images", "/garden/images"),
    (
        HUGO | {".marktidy.toml": 'paste.images = "../../static/img"'},
        "content/posts/a.md",
        "static/img",
        "/img",
    ),
    (
        HUGO | {".marktidy.toml": 'paste.images = "art"'},
        "content/posts/a.md",
        "content/posts/art",
        "/posts/art",
    ),
]


@pytest.fixture(scope="module")
def server():
    with Client(SERVER) as client:
        yield client


@pytest.fixture
def paste(server, tmp_path):
    def paste(site, page, html=PICTURE, **more):
        write(tmp_path, {".git/HEAD": "", page: HEAD} | site)
        uri = (tmp_path / page).as_uri()
        server.open(HEAD, uri)
        answer = server.ask("marktidy/paste", uri, position=at(4, 0), html=html, **more)
        server.close(uri)
        if answer:
            write(tmp_path, {page: HEAD + answer["markdown"] + "\n"})
        return answer

    return paste


@pytest.mark.parametrize(("site", "page", "folder", "link"), SITES)
def test_the_check_finds_the_picture_alive(paste, tmp_path, site, page, folder, link):
    answer = paste(site, page)
    (file,) = pictures_in(tmp_path)
    assert file.parent == tmp_path / folder
    assert answer == {"markdown": f"![A]({link}/{file.name})", "notes": []}
    assert marktidy("check", page, cwd=tmp_path).returncode == 0


@pytest.mark.skipif(not shutil.which("hugo"), reason="hugo is not on the PATH")
@pytest.mark.parametrize(("site", "page"), [one[:2] for one in SITES if "hugo.toml" in one[0]])
def test_hugo_publishes_the_picture_where_the_page_looks(paste, tmp_path, site, page):
    layouts = {f"layouts/_default/{kind}.html": "{{ .Content }}" for kind in ("single", "list")}
    paste(site | layouts, page)
    subprocess.run(["hugo", "--quiet", "-d", "out/garden"], cwd=tmp_path, check=True)
    top = tmp_path / ("out" if "garden" in site["hugo.toml"] else "out/garden")
    shown = [
        urljoin("/" + built.relative_to(top).as_posix(), address)
        for built in top.rglob("*.html")
        for address in re.findall(r'<img src="(.*?)"', built.read_text())
    ]
    assert [(top / address[1:]).read_bytes() for address in shown] == [PNG]


def test_the_editor_keeps_a_screenshot_that_it_would_save_well(paste, tmp_path):
    assert paste(HUGO, "content/a/index.md", editorSavesPicture=True) is None
    assert paste(HUGO, "README.md", editorSavesPicture=True) is None
    assert pictures_in(tmp_path) == []
    assert "(/images/" in paste(HUGO, "content/b.md", editorSavesPicture=True)["markdown"]


def test_a_folder_that_the_site_leaves_out_is_named(paste):
    site = HUGO | {".marktidy.toml": 'paste.images = "../art"'}
    assert paste(site, "content/a.md")["notes"] == [
        "the site does not publish ../art: set paste.images"
    ]


def test_pictures_of_a_page_on_disk_are_named_unless_the_project_has_them(paste):
    html = '<img src="here.png?v=1"> <img src="My%20page_files/茶.png"> <img src="/top.png">'
    (note,) = paste({"here.png": PNG}, "a.md", html)["notes"]
    assert note.endswith("copy them into the project: My page_files/茶.png, /top.png")
    header = "Version:0.9\r\nStartHTML:0\r\nSourceURL:{}\r\n"
    assert paste({}, "a.md", header.format("file:///C:/a.html") + html)["notes"] == [note]
    assert paste({}, "a.md", header.format("https://example.com/") + html)["notes"] == []


def test_a_file_address_is_linked_only_if_it_is_a_picture_of_the_project(paste, tmp_path):
    site = HUGO | {"static/a b.svg": "<svg/>", "static/.env": "secret"}
    html = "".join(f'<img src="{(tmp_path / name).as_uri()}">' for name in list(site)[1:])
    assert paste(site, "content/a.md", html) == {
        "markdown": "![](/a%20b.svg)",
        "notes": ["left out 1 image address (file:) and kept the text: .env"],
    }
