"""Mending links in the editor, through a real server."""

import pytest

from tests.links.projects import (
    apply_and_save,
    name_of,
    open_page,
    read_project,
    write_project,
)
from tests.lsp.client import Client, Refused, between, capabilities
from tests.support import git

BUILD = "# Build\n\n## Build target\n\nWhich browsers the bundle is for.\n\n## Other\n\nMore.\n"
LINKING = {
    "docs/a.md": "[1](build.md#build-target) [2](build.md#build-target) [3](build.md#other)\n",
    "docs/b.md": "\ufeff中文 [4](./build.md#build-target)\r\n",
    "docs/dead.md": "[never worked](build.md#brow)\n",
}
WARNING = "3 links in 2 files still lead to #build-target"
MKDOCS = {"mkdocs.yml": "site_name: x\nmarkdown_extensions: [attr_list]\n"}


@pytest.fixture(scope="module")
def client():
    can = capabilities()
    can["workspace"]["workspaceEdit"]["resourceOperations"] = ["create"]
    with Client(capabilities=can) as client:
        yield client


@pytest.fixture
def start(client, tmp_path):
    """Writes a project, and opens one of its pages."""

    def start(files, name="docs/build.md"):
        client.catch_up()
        client.notifications.clear()
        return open_page(client, write_project(tmp_path, files) / name)

    yield start
    for uri in list(client.texts):
        client.close(uri)
    client.texts.clear()


def messages(client, uri, code="renamed-heading"):
    return [each["message"] for each in client.diagnostics(uri) if each["code"] == code]


def wait_until(client, uri, is_right):
    def is_awaited(message):
        is_report = message.get("method") == "textDocument/publishDiagnostics"
        params = message.get("params")
        return is_report and params["uri"] == uri and is_right(params["diagnostics"])

    return client.wait_for(is_awaited, seconds=20)["params"]["diagnostics"]


def retype(client, uri, line, text):
    client.change(between((line, 0), (line, 999)), text, uri)


def fixes(client, uri, line):
    found = client.actions(between((line, 4)), uri, only=["quickfix"])
    return {action["title"]: action for action in found}


def edit_of(client, action):
    return client.request("codeAction/resolve", action)["edit"]


def commit(folder):
    git("add", "-A", cwd=folder)
    git("commit", "-m", "Change", cwd=folder)


def test_a_retyped_heading_warns_until_its_links_are_mended(client, start, tmp_path):
    uri = start(LINKING | {"docs/build.md": BUILD})
    retype(client, uri, 2, "## Browsers")
    (warning,) = client.diagnostics(uri)
    assert (warning["message"], warning["range"]) == (WARNING, between((2, 3), (2, 11)))
    assert client.save(uri) == BUILD.replace("Build target", "Browsers")
    (tmp_path / "docs/build.md").write_text(client.texts[uri])
    retype(client, uri, 4, "Quite another text.")
    assert messages(client, uri) == [WARNING]
    assert {name: read_project(tmp_path)[name] for name in LINKING} == LINKING
    (fix,) = fixes(client, uri, 2).values()
    assert fix["title"] == "Update 3 links to #browsers"
    apply_and_save(client, edit_of(client, fix))
    for name, text in LINKING.items():
        assert read_project(tmp_path)[name] == text.replace("build-target", "browsers")
    wait_until(client, uri, lambda found: not found)
    # As an undo in one of the pages would.
    write_project(tmp_path, {"docs/b.md": LINKING["docs/b.md"]})
    (warning,) = wait_until(client, uri, bool)
    assert warning["message"] == "1 link in 1 file still leads to #build-target"


def test_a_heading_typed_letter_by_letter_and_back(client, start):
    uri = start(LINKING | {"docs/build.md": BUILD})
    for text in ("## Build", "## ", "", "##", "## Other", "## Brow", "## Browsers"):
        retype(client, uri, 2, text)
        assert messages(client, uri) == ([WARNING] if text else []), text
    retype(client, uri, 2, "## Build target")
    assert messages(client, uri) == []


def test_a_heading_that_is_retyped_again_after_the_fix(client, start):
    uri = start(LINKING | {"docs/build.md": BUILD})
    for text in ("Browsers", "Engines"):
        retype(client, uri, 2, f"## {text}")
        fix = fixes(client, uri, 2)[f"Update 3 links to #{text.lower()}"]
        apply_and_save(client, edit_of(client, fix))


def test_one_fix_mends_the_links_to_several_headings(client, start, tmp_path):
    uri = start(LINKING | {"docs/build.md": BUILD})
    retype(client, uri, 2, "## 1. Build target")
    retype(client, uri, 6, "## 2. Other")
    fix = fixes(client, uri, 6)["Update the links to all 2 renamed headings"]
    apply_and_save(client, edit_of(client, fix))
    mended = LINKING["docs/a.md"].replace("#build", "#1-build").replace("#other", "#2-other")
    assert read_project(tmp_path)["docs/a.md"] == mended


def test_a_heading_that_is_cut_and_pasted_and_then_retyped(client, start):
    section, rest = "## Build target\n\nShort.\n\n", "## Other\n\nMore.\n\n"
    uri = start(LINKING | {"docs/build.md": section + rest})
    for text in (rest, rest + section, rest + section.replace("Build target", "Browsers")):
        client.change(between((0, 0), (99, 0)), text, uri)
        shown = messages(client, uri)
    assert shown == [WARNING]


def test_the_warning_outlasts_closing_the_page(client, start, tmp_path):
    uri = start(LINKING | {"docs/build.md": BUILD})
    retype(client, uri, 2, "## Browsers")
    assert messages(client, uri) == [WARNING]
    client.close(uri)
    assert messages(client, start({"docs/build.md": client.texts[uri]})) == [WARNING]


@pytest.mark.parametrize(
    "text",
    [
        "# Build\n\n## Other\n\nMore.\n",
        "# Build\n\n## Licence\n\nFree for all.\n\n## Other\n\nMore.\n",
        BUILD.replace("## Build target", '<a id="build-target"></a>\n\n## Browsers'),
        BUILD.replace("## Build target", "### Build Target!"),
    ],
)
def test_no_warning_where_no_heading_took_the_place(client, start, text):
    uri = start(LINKING | {"docs/build.md": BUILD})
    client.change(between((0, 0), (99, 0)), text, uri)
    assert messages(client, uri) == []


def test_the_pages_own_links_count_and_its_toc_does_not(client):
    toc = "<!-- toc -->\n\n- [Tea](#tea)\n\n<!-- tocstop -->\n\n"
    uri = client.open(f"{toc}## Tea\n")
    retype(client, uri, 6, "## 茶")
    assert messages(client, uri) == []
    client.change(between((7, 0)), "\n[see](#tea)\n", uri)
    uri = client.open(f"{toc}## Tea\n\n[see](#tea)\n", "untitled:other.md")
    retype(client, uri, 6, "## 茶")
    assert messages(client, uri) == ["1 link in 1 file still leads to #tea"]
    mended = client.choose(fixes(client, uri, 6)["Update 1 link to #茶"], uri)
    assert mended == f"{toc}## Tea\n\n[see](#tea)\n".replace("Tea", "茶").replace("tea", "茶")


def test_each_link_gets_the_anchor_of_its_own_flavor(client, start, tmp_path):
    readme = {"README.md": "[x](docs/build.md#build-target)\n"}
    uri = start(MKDOCS | LINKING | readme | {"docs/build.md": BUILD})
    retype(client, uri, 2, "## Café & tea")
    apply_and_save(client, edit_of(client, fixes(client, uri, 2)["Update 4 links to #cafe-tea"]))
    assert read_project(tmp_path)["README.md"] == "[x](docs/build.md#café--tea)\n"
    assert "#cafe-tea)" in read_project(tmp_path)["docs/b.md"]


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("## Browsers", "## Browsers {#build-target}"),
        ("## Browsers {.wide}", "## Browsers {.wide #build-target}"),
        ("## Browsers ##", "## Browsers {#build-target} ##"),
    ],
)
def test_a_site_with_ids_can_keep_the_old_anchor(client, start, tmp_path, typed, kept):
    uri = start(
        MKDOCS | LINKING | {"docs/build.md": BUILD, "docs/new.md": "[n](build.md#browsers)"}
    )
    retype(client, uri, 2, typed)
    offered = fixes(client, uri, 2)
    assert list(offered) == ["Update 3 links to #browsers", "Keep the anchor #build-target"]
    apply_and_save(client, edit_of(client, offered["Keep the anchor #build-target"]))
    assert client.texts[uri] == BUILD.replace("## Build target", kept)
    assert read_project(tmp_path)["docs/new.md"] == "[n](build.md#build-target)"
    assert messages(client, uri) == []


def test_the_warning_can_be_turned_off(client, start):
    settings = {".marktidy.toml": '[checks]\nrenamed-heading = "off"\n'}
    uri = start(settings | LINKING | {"docs/build.md": BUILD})
    retype(client, uri, 2, "## Browsers")
    assert messages(client, uri) == []


def test_history_mends_links_and_is_remembered_while_typing(client, start, tmp_path):
    text = "[a](setup.md) [b](Logo.png)\n\n[c](guide.md#instal)\n"
    files = {"a.md": text, "setup.md": BUILD, "guide.md": "## Install\n", "logo.png": ""}
    write_project(tmp_path, files)
    git("init", cwd=tmp_path)
    commit(tmp_path)
    git("mv", "setup.md", "building.md", cwd=tmp_path)
    commit(tmp_path)
    renamed = f"renamed in {git('rev-parse', 'HEAD', cwd=tmp_path)[:7]}"
    uri = start({}, "a.md")
    assert renamed in messages(client, uri, "broken-link")[0]
    client.change(between((0, 0)), "\n\nNew ", uri)
    assert renamed in messages(client, uri, "broken-link")[0]
    client.change(between((0, 0)), "[typed](./setup.md)", uri)
    assert renamed not in messages(client, uri, "broken-link")[0]
    wait_until(client, uri, lambda found: renamed in found[0]["message"])
    mended = client.choose(
        fixes(client, uri, 2)["Fix all links in this page whose target is certain"], uri
    )
    expected = f"[typed](./setup.md)\n\nNew {text}".replace("setup", "building")
    assert mended == expected.replace("Logo", "logo")


@pytest.mark.parametrize(
    ("files", "text", "created", "content"),
    [
        ({}, "[*New* `a_b`](new/my%20page.md)", "docs/new/my page.md", "# New a\\_b\n"),
        ({}, "[](sub/README.md)\r\n", "docs/sub/README.md", "# sub\r\n"),
        (
            {"docs/.vitepress/config.js": "export default {}"},
            '[Say: "hi"](/guide/hi)\n',
            "docs/guide/hi.md",
            '# Say: "hi"\n',
        ),
        ({".obsidian/app.json": "{}"}, "[[New note]]", "New note.md", "# New note\n"),
        ({}, "[x](picture.png)", None, None),
        ({}, "[x](../../outside.md)", None, None),
        ({}, "[x](Build.md)", None, None),
    ],
)
def test_a_missing_page_is_created(client, start, tmp_path, files, text, created, content):
    uri = start(files | {"docs/build.md": text})
    offered = [each for title, each in fixes(client, uri, 0).items() if title.startswith("Create")]
    assert [each["title"] for each in offered] == [f"Create {created}"] * bool(created)
    if created:
        creation, writing = edit_of(client, offered[0])["documentChanges"]
        assert (creation["kind"], name_of(creation["uri"], tmp_path)) == ("create", created)
        assert writing["edits"][0]["newText"] == content
        write_project(tmp_path, {created: "Written meanwhile"})
        with pytest.raises(Refused):
            edit_of(client, offered[0])


def test_a_new_page_has_front_matter_where_its_neighbour_does(client, start):
    uri = start({"docs/build.md": '---\ntitle: A\n---\n[Say: "hi"](hi.md)\n'})
    writing = edit_of(client, fixes(client, uri, 3)["Create docs/hi.md"])["documentChanges"][1]
    assert writing["edits"][0]["newText"] == '---\ntitle: "Say: \\"hi\\""\n---\n'


def test_checking_the_project_shows_closed_pages_until_they_are_mended(client, start, tmp_path):
    files = LINKING | {
        "mkdocs.yml": "site_name: x\nnav:\n  - gone.md\n",
        ".marktidy.toml": 'exclude = ["skipped.md"]\n',
        "docs/build.md": BUILD.replace("Build target", "Browsers"),
        "skipped.md": "[x](gone.md)\n",
        "vendor/theirs.md": "[x](gone.md)\n",
    }
    uri = start(files)
    client.command("checkProject", uri)
    if not client.sent("marktidy/projectChecked"):
        client.wait_for(lambda message: message.get("method") == "marktidy/projectChecked")
    assert client.sent("marktidy/projectChecked") == [{"findings": 5, "files": 4}]
    reports = client.sent("textDocument/publishDiagnostics")
    shown = {name_of(each["uri"], tmp_path): each["diagnostics"] for each in reports}
    assert {name for name in shown if shown[name]} == {*LINKING, "mkdocs.yml"}
    assert shown["docs/b.md"][0]["range"] == between((0, 7), (0, 30))
    a, b = ((tmp_path / name).as_uri() for name in ("docs/a.md", "docs/b.md"))
    write_project(tmp_path, {"docs/b.md": "Mended\n"})
    wait_until(client, b, lambda found: not found)
    client.close(open_page(client, tmp_path / "docs/a.md"))
    wait_until(client, a, lambda found: not found)
    wait_until(client, a, lambda found: len(found) == 2)
    retype(client, uri, 2, "## Build target")
    wait_until(client, a, lambda found: not found)
