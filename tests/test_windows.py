"""What differs on Windows, through the server and the command line. `tests/windows` runs it."""

import base64
import json
import os
import shutil
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import quote, unquote
from urllib.request import ProxyHandler, build_opener

import pytest

from tests.links.projects import (
    apply_and_save,
    cursor_at,
    move_in_editor,
    read_project,
    write_project,
)
from tests.lsp.client import Client, Refused, at, between, capabilities
from tests.sites.projects import BUILT, PROJECTS, lay_out, our_dead_links
from tests.support import IS_WINDOWS, PYTHON_BIN, marktidy, write

pytestmark = pytest.mark.skipif(not IS_WINDOWS, reason="tests/windows runs these")

RAGGED, ALIGNED = "茶|b\r\n-|-\r\n", "| 茶  | b   |\r\n| --- | --- |\r\n"
PNG = b"\x89PNG\r\n\x1a\n\r\n\n"
FILES = {
    "a.md": "# A\r\n\r\n[b](docs/b.md#pots) [c](/文档/c.md)\r\n",
    "docs/b.md": "\ufeff# Pots\r\n\r\n[a](../a.md#a) [top](/)\r\n",
    "文档/c.md": "[b](../docs/b.md#pots)\r\n",
}
# A heading has another anchor on this site than on GitHub.
SITE = {"mkdocs.yml": "site_name: 茶\r\n", "docs/a.md": "# A & B\r\n\r\n[1](#a-b) [2](b.md#no)\r\n"}


def as_vs_code(path):
    drive, rest = os.path.splitdrive(path.as_posix())
    return f"file:{'' if drive.startswith('//') else '///'}{quote(drive.lower() + rest)}"


def as_neovim(path):
    return path.as_uri()


def in_the_wrong_case(path):
    return Path(str(path).swapcase()).as_uri()


every_spelling = pytest.mark.parametrize("spell", [as_vs_code, as_neovim, in_the_wrong_case])


@pytest.fixture(params=["folder", "drive", "share"])
def place(request, tmp_path):
    """An empty folder, or the root of an empty drive or share."""
    if request.param == "folder":
        (folder := tmp_path / "我的 Notes").mkdir()
        yield folder
        return
    variable = f"MARKTIDY_EMPTY_{request.param.upper()}"
    if variable not in os.environ:
        pytest.skip(f"{variable} names none")
    root = Path(os.environ[variable])
    assert list(root.iterdir()) == []
    yield root
    # A file cannot be removed while the server reads it, and a removed one may still be listed.
    while left := list(root.iterdir()):
        with suppress(OSError):
            shutil.rmtree(left[0]) if left[0].is_dir() else left[0].unlink()


@pytest.fixture
def project(tmp_path):
    return write_project(tmp_path, FILES)


@pytest.fixture(scope="module")
def server():
    can = capabilities()
    can["workspace"]["workspaceEdit"]["resourceOperations"] = ["rename"]
    with Client(capabilities=can) as client:
        yield client


@pytest.fixture
def client(server):
    yield server
    for uri in list(server.texts):
        server.close(uri)
    server.texts.clear()


@contextmanager
def workspace_folder(client, uri):
    def change(added, removed):
        event = {"added": added, "removed": removed}
        client.notify("workspace/didChangeWorkspaceFolders", {"event": event})

    change(folders := [{"uri": uri, "name": "opened"}], [])
    try:
        yield
    finally:
        change([], folders)


@contextmanager
def open_elsewhere(file, sharing):
    """As another program holds a file, letting others only read (1), or also write (3)."""
    import _winapi

    handle = _winapi.CreateFile(
        str(file), _winapi.GENERIC_READ, sharing, 0, _winapi.OPEN_EXISTING, 0, 0
    )
    try:
        yield
    finally:
        _winapi.CloseHandle(handle)


def open_as(spell, client, path):
    return client.open(path.read_bytes().decode("utf-8-sig"), spell(path))


def edited_uris(edit):
    return [step["textDocument"]["uri"] for step in edit["documentChanges"] if "edits" in step]


def lines_of(output):
    return output.decode().splitlines()


@every_spelling
def test_an_open_page_is_its_closed_self(client, place, spell):
    write(place, FILES)
    with workspace_folder(client, as_vs_code(place)):
        a, b = (open_as(spell, client, place / name) for name in ("a.md", "docs/b.md"))
        client.change(between((2, 0)), "[new](docs/b.md#pots) [dead](gone.md) ", a)
        assert [found["message"] for found in client.diagnostics(a)] == [
            "There is no file at gone.md."
        ]
        assert client.diagnostics(b) == []
        symbols = client.request("workspace/symbol", {"query": "pots"})
        assert [found["location"]["uri"] for found in symbols] == [b]
        edit = client.ask("textDocument/rename", b, position=at(0, 3), newName="Pans")
        assert sorted(edited_uris(edit)) == sorted([a, b, (place / "文档/c.md").as_uri()])
        apply_and_save(client, edit)
        assert client.texts[a].count("docs/b.md#pans") == 2
        assert (place / "文档/c.md").read_bytes() == b"[b](../docs/b.md#pans)\r\n"


@every_spelling
def test_the_editor_moves_a_page(client, place, spell):
    write_project(place, FILES)
    a = open_as(as_vs_code, client, place / "a.md")
    move = {"oldUri": spell(place / "docs/b.md"), "newUri": spell(place / "文档") + "/Moved.md"}
    apply_and_save(client, client.request("workspace/willRenameFiles", {"files": [move]}))
    assert "[b](文档/Moved.md#pots)" in client.texts[a]
    assert read_project(place)["文档/c.md"] == "[b](Moved.md#pots)\r\n"


@every_spelling
def test_the_server_moves_a_page_to_the_top(client, place, spell):
    write_project(place, FILES)
    move = {"oldUri": spell(place / "docs/b.md"), "newUri": spell(place).rstrip("/") + "/"}
    assert client.request("marktidy/move", move)["newUri"] == (place / "b.md").as_uri()
    assert read_project(place) == {
        "a.md": FILES["a.md"].replace("docs/", ""),
        "b.md": FILES["docs/b.md"].replace("../", ""),
        "文档/c.md": "[b](../b.md#pots)\r\n",
    }


def test_the_editor_changes_only_the_case_of_a_name(client, project):
    move_in_editor(client, project, [("docs/b.md", "docs/B.md")])
    assert "[b](docs/B.md#pots)" in read_project(project)["a.md"]


@pytest.mark.parametrize(
    ("name", "outcome"),
    [
        ("docs\\茶.md", "docs/茶.md"),
        ("DOCS/x.md", "docs/x.md"),
        ("x.md.", "x.md"),
        ("..\\x.md", "within its project"),
        ("con.md", "within its project"),
        ("what?.md", "Windows allows no"),
        ("a.md:x.md", "Windows allows no"),
        ("D:/x.md", "within its project"),
    ],
)
def test_a_file_is_renamed_at_a_link_as_windows_reads_the_name(client, project, name, outcome):
    a = open_as(as_vs_code, client, project / "a.md")
    asked = {"position": cursor_at(client.texts[a], "c.md"), "newName": name}
    if outcome.endswith(".md"):
        apply_and_save(client, client.ask("textDocument/rename", a, **asked))
        assert f"[c](/{outcome})" in client.texts[a] and outcome in read_project(project)
    else:
        with pytest.raises(Refused, match=outcome):
            client.ask("textDocument/rename", a, **asked)


@every_spelling
def test_a_site_is_found(client, place, spell):
    write_project(place, SITE | {"docs/b.md": ""})
    uri = open_as(spell, client, place / "docs/a.md")
    assert client.ask("marktidy/flavor", uri)["name"] == "mkdocs"
    assert [found["range"]["start"]["character"] for found in client.diagnostics(uri)] == [14]


@pytest.mark.parametrize("place", ["drive", "share"], indirect=True)
@pytest.mark.parametrize("name", PROJECTS)
def test_a_site_at_a_root_has_the_dead_links_of_its_build(place, name):
    lay_out(PROJECTS[name], place)
    assert our_dead_links(PROJECTS[name], place) == json.loads(BUILT.read_bytes())[name]["dead"]


def test_a_sites_link_to_what_git_ignores_is_not_dead(place):
    page = "[1](built/a.md) [2](gone.md)"
    write_project(place, SITE | {".gitignore": "/docs/built/\r\n", "docs/a.md": page})
    [line] = lines_of(marktidy("check", place).stdout)
    assert "gone.md" in line


def test_names_are_completed_and_followed_from_the_top(client, place):
    write_project(place, FILES)
    uri = client.open("[x]() [y](docs/b.md#pots)", as_vs_code(place / "new.md"))
    offered = client.ask("textDocument/completion", uri, position=at(0, 4))
    assert {"a.md", "docs/", "文档/"} <= {item["label"] for item in offered["items"]}
    found = client.ask("textDocument/definition", uri, position=at(0, 12))
    assert unquote(found["uri"]) == unquote((place / "docs/b.md").as_uri())


def test_a_pasted_picture_is_saved_and_previewed(client, place):
    write_project(place, FILES | {".marktidy.toml": "paste.images = '..\\图 片'"})
    uri = open_as(as_vs_code, client, place / "docs/b.md")
    html = f'<img src="data:image/png;base64,{base64.b64encode(PNG).decode()}">'
    markdown = client.ask("marktidy/paste", uri, position=at(1), html=html)["markdown"].strip()
    [file] = (place / "图 片").iterdir()
    assert (markdown, file.read_bytes()) == (f"![](../图%20片/{file.name})", PNG)
    with workspace_folder(client, as_vs_code(place)):
        url = client.command("preview", uri)["url"]
    with build_opener(ProxyHandler({})).open(f"{url}image?address={quote(markdown[4:-1])}") as got:
        assert got.read() == PNG


def test_a_page_that_changed_with_its_time_and_size_kept_is_read_anew(client, project):
    b, closed = open_as(as_vs_code, client, project / "docs/b.md"), project / "文档/c.md"
    os.utime(closed, (1e9, 1e9))
    client.request("workspace/symbol", {"query": ""})
    closed.write_bytes(b"\r\n[b](../docs/b.md#pots)")
    os.utime(closed, (1e9, 1e9))
    asked = {"position": at(0, 3), "newName": "Pans"}
    with pytest.raises(Refused, match="try again"):
        client.ask("textDocument/rename", b, **asked)
    apply_and_save(client, client.ask("textDocument/rename", b, **asked))
    assert closed.read_bytes() == b"\r\n[b](../docs/b.md#pans)"


def test_the_server_ends_quietly_when_nobody_reads(tmp_path):
    with (tmp_path / "log").open("wb") as log, Client(log=log) as client:
        client.process.stdout.close()
        client.send({"id": 9, "method": "shutdown"})
        client.process.wait(60)
    assert (tmp_path / "log").read_text() == ""


def test_a_link_in_the_wrong_case_is_dead(place):
    write_project(place, FILES | {"文档/d.md": "[1](C.md) [2](../DOCS/b.md) [3](c.md)"})
    result = marktidy("check", place)
    assert [line.partition(" broken-link")[0] for line in lines_of(result.stdout)] == [
        f"{place / '文档' / 'd.md'}:1:{column}:" for column in (5, 15)
    ]


@pytest.mark.parametrize("path", [".", "docs\\", ".\\docs\\a.md", "DOCS/A.MD", "*\\a.m?"])
def test_a_path_is_checked_however_it_is_typed(tmp_path, path):
    write_project(tmp_path, SITE | {"docs/b.md": ""})
    [line] = lines_of(marktidy("check", path, cwd=str(tmp_path).swapcase()).stdout)
    assert line.lower().removeprefix(".\\").replace("/", "\\").startswith("docs\\a.md:3:")


def test_paths_for_other_programs_have_forward_slashes(tmp_path):
    write_project(tmp_path, {"文档/a.md": f"{RAGGED}\r\n[x](gone.md)"})
    annotation = marktidy("check", "--output-format", "github", ".", cwd=tmp_path).stdout
    assert annotation.decode().startswith("::error file=文档/a.md,")
    assert lines_of(marktidy("format", "--diff", ".", cwd=tmp_path).stdout)[0] == "--- 文档/a.md"


def test_output_and_messages_are_utf8(tmp_path):
    write(tmp_path, {"文档/茶.md": RAGGED})
    result = marktidy("format", "文档", "没有.md", cwd=tmp_path)
    assert result.stdout.decode() == "formatted 文档\\茶.md\n"
    assert result.stderr.decode().startswith("marktidy: 没有.md: ")
    assert read_project(tmp_path) == {"文档/茶.md": ALIGNED}


@pytest.mark.parametrize("command", ["clean", "md2html"])
def test_a_reader_that_leaves_is_no_error(command):
    reader, writer = os.pipe()
    os.close(reader)
    arguments = [PYTHON_BIN / "marktidy", command]
    result = subprocess.run(arguments, input=b"a\r\n", stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (result.returncode, result.stderr) == (0, b"")


def test_a_move_is_run_from_another_drive(place):
    write_project(place, FILES)
    result = marktidy("move", str(place / "docs/b.md").swapcase(), place / "b.md")
    assert (result.returncode, result.stderr) == (0, b"")
    assert read_project(place)["a.md"] == FILES["a.md"].replace("docs/", "")


@pytest.mark.parametrize(
    ("old", "new", "moved"),
    [
        ("docs\\b.md", "docs\\B.md", "docs/B.md"),
        ("DOCS\\B.MD", "文档\\", "文档/b.md"),
        ("docs\\b.md", "DOCS\\x.md", "docs/x.md"),
        ("docs", "DOCS", "DOCS/b.md"),
    ],
)
def test_links_follow_a_move_in_the_case_that_the_disk_has(project, old, new, moved):
    assert marktidy("move", old, new, cwd=project).returncode == 0
    assert read_project(project)[moved] == FILES["docs/b.md"]
    assert f"[b]({moved}#pots)" in read_project(project)["a.md"]


def test_a_move_does_not_replace_a_name_in_another_case(project):
    result = marktidy("move", "docs\\b.md", "A.md", cwd=project)
    assert b"exists already" in result.stderr and read_project(project) == FILES


@pytest.mark.parametrize(("held", "sharing"), [("docs/b.md", 3), ("文档/c.md", 1)])
def test_a_file_that_another_program_holds_undoes_a_move(project, held, sharing):
    with open_elsewhere(project / held, sharing):
        result = marktidy("move", "docs\\b.md", "new\\b.md", cwd=project)
    assert result.returncode == 2 and held in result.stderr.decode()
    assert read_project(project) == FILES and not (project / "new").exists()


@pytest.mark.parametrize(("sharing", "status", "text"), [(1, 2, RAGGED), (3, 0, ALIGNED)])
def test_a_file_that_another_program_holds_is_written_if_it_allows(tmp_path, sharing, status, text):
    write(tmp_path, dict.fromkeys(["a.md", "b.md"], RAGGED))
    with open_elsewhere(tmp_path / "a.md", sharing):
        assert marktidy("format", ".", cwd=tmp_path).returncode == status
    assert read_project(tmp_path) == {"a.md": text, "b.md": ALIGNED}


def test_git_ignores_in_any_case(place):
    rules = {".gitignore": "/BUILD/\r\ndocs/Draft.md\r\n", ".git/config": "ignorecase = true\r\n"}
    write(place, rules | dict.fromkeys(["build/a.md", "docs/draft.md", "docs/b.md"], RAGGED))
    for folder in (place, place / "docs"):
        result = marktidy("format", "--check", folder)
        assert lines_of(result.stdout) == [f"would format {place / 'docs/b.md'}"]


# Python runs this at the start of each process, and workers then start from the third file on.
EAGER_FOR_WORKERS = """
import pathlib, sys
from marktidy.cli import batch
batch._TRIAL_SECONDS = batch._WORTH_WORKERS_SECONDS = -1
batch._usable_cores = lambda: 2
if "--multiprocessing-fork" in sys.argv:
    pathlib.Path("worker").touch()
"""


@pytest.mark.parametrize("command", [["check"], ["format", "--diff"]])
def test_workers_give_the_same_answers(tmp_path, monkeypatch, command):
    write_project(tmp_path, {f"文档/{n}.md": f"{RAGGED}\r\n[x]({n + 4}.md)" for n in range(8)})
    alone = marktidy(*command, ".", cwd=tmp_path)
    write(tmp_path, {"sitecustomize.py": EAGER_FOR_WORKERS})
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    together = marktidy(*command, ".", cwd=tmp_path)
    assert (tmp_path / "worker").exists() and b"7.md" in together.stdout
    assert (together.returncode, together.stdout, together.stderr) == (
        1,
        alone.stdout,
        alone.stderr,
    )
