"""`marktidy check` and `marktidy move`, beyond what a case can say."""

import json
import os
import subprocess
import sys

import pytest

from marktidy.errors import MarktidyError
from marktidy.links.moving import plan_moves
from marktidy.workspace.changes import carry_out
from marktidy.workspace.snapshot import Workspace
from tests.links.projects import read_project, write_project
from tests.support import marktidy

FILES = {"a.md": "[b](docs/b.md)\n", "docs/b.md": "[a](../a.md)\n", "docs/c.md": "[b](b.md)\n"}


@pytest.fixture
def project(tmp_path):
    return write_project(tmp_path, FILES)


def test_hints_are_printed_only_when_asked_for(tmp_path):
    write_project(tmp_path, {"a.md": "[call](tel:1)\n"})
    quiet, asked = (marktidy("check", *more, ".", cwd=tmp_path) for more in ((), ("--hints",)))
    assert (quiet.returncode, quiet.stdout, quiet.stderr.strip()) == (
        0,
        b"",
        b"marktidy: no findings",
    )
    assert (asked.returncode, asked.stdout[:24]) == (0, b"a.md:1:1: blocked-addres")
    write_project(tmp_path, {".marktidy.toml": 'checks.blocked-address = "warning"'})
    assert marktidy("check", ".", cwd=tmp_path).returncode == 1


@pytest.mark.parametrize("setting", ['broken-lnik = "off"', 'broken-link = "loud"'])
def test_a_wrong_level_or_code_is_named(tmp_path, setting):
    write_project(tmp_path, {"a.md": "", ".marktidy.toml": f"[checks]\n{setting}"})
    result = marktidy("check", ".", cwd=tmp_path)
    assert result.returncode == 2 and b"checks.broken-l" in result.stderr


def test_a_comment_that_names_a_code_does_not_stop_formatting():
    text = "<!-- marktidy-ignore broken-link -->\n\na | b\n-|-\n"
    assert b"| a   | b   |" in marktidy("format", "-", input=text).stdout
    assert b"a | b" in marktidy("format", "-", input=text.replace("broken-link", "why")).stdout


def test_output_formats_keep_text_as_text(tmp_path):
    write_project(tmp_path, {"a,b.md": "x [a](%0A.md)\n"})
    result = marktidy("check", "--output-format", "github", ".", cwd=tmp_path)
    assert result.stdout.decode() == (
        "::error file=a%2Cb.md,line=1,col=7,endLine=1,endColumn=13,title=broken-link"
        "::There is no file at %250A.md.\n"
    )
    assert result.stderr.strip() == b"marktidy: 1 finding in 1 file; 1 link checked, 0 not judged"
    [row] = json.loads(marktidy("check", "--output-format", "json", ".", cwd=tmp_path).stdout)
    assert (row["path"], row["line"], row["column"], row["severity"]) == ("a,b.md", 1, 7, "warning")


def test_stdin_is_judged_where_it_is_said_to_stand(project):
    text = "[1](b.md) [2](gone.md)"
    assert marktidy("check", "-", input=text, cwd=project).returncode == 0
    result = marktidy("check", "-", "--stdin-filename", "docs/new.md", input=text, cwd=project)
    assert result.stdout.count(b"broken-link") == 1


def test_a_diff_changes_nothing_and_shows_the_edits(project):
    result = marktidy("move", "--diff", "docs/b.md", "b.md", cwd=project)
    assert (result.returncode, read_project(project)) == (0, FILES)
    added = [line for line in result.stdout.decode().split("\n") if line.startswith("+[")]
    assert added == ["+[b](b.md)", "+[a](a.md)", "+[b](../b.md)"]


@pytest.mark.parametrize("new", ["docs", "docs/"])
def test_a_folder_takes_the_file_in(project, new):
    assert marktidy("move", "a.md", new, cwd=project).returncode == 0
    assert read_project(project)["docs/a.md"] == "[b](b.md)\n"


def test_only_the_letter_case_changes(project):
    assert marktidy("move", "docs", "Docs", cwd=project).returncode == 0
    assert read_project(project)["a.md"] == "[b](Docs/b.md)\n"
    assert "Docs/b.md" in read_project(project)


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("docs/b.md", "docs/c.md", "exists already"),
        ("a.md", "a.md", "exists already"),
        ("gone.md", "x.md", "no such file"),
        ("docs", "docs/inner/x", "into itself"),
        ("a.md", "../out.md", "within its project"),
        ("docs/b.md", "a.md/b.md", "docs/b.md"),
    ],
)
def test_a_move_that_cannot_be_made_changes_nothing(project, old, new, reason):
    result = marktidy("move", old, new, cwd=project)
    assert (result.returncode, read_project(project)) == (2, FILES)
    assert reason in result.stderr.decode()


def test_a_page_that_changes_meanwhile_undoes_the_move(project):
    moves = {(project / "docs/b.md").as_posix(): (project / "b.md").as_posix()}
    edited = plan_moves(Workspace().snapshot(project / "a.md"), moves).edited
    write_project(project, {"docs/c.md": "newer"})
    with pytest.raises(MarktidyError, match="changed on disk"):
        carry_out(edited, moves)
    assert read_project(project) == FILES | {"docs/c.md": "newer"}


@pytest.mark.skipif(os.name == "nt", reason="symbolic links need a privilege")
def test_a_page_with_two_names_is_edited_once(project):
    subprocess.run(["ln", "-s", "a.md", "same.md"], cwd=project, check=True)
    assert marktidy("move", "docs/b.md", "b.md", cwd=project).returncode == 0
    assert (project / "same.md").is_symlink() and (project / "a.md").read_text() == "[b](b.md)\n"


@pytest.mark.skipif(sys.platform != "linux", reason="letter case may not count elsewhere")
def test_names_that_differ_only_in_case_stay_apart(project):
    write_project(project, {"DOCS/B.MD": "[a](../a.md)"})
    assert marktidy("move", "DOCS/B.MD", "A.MD", cwd=project).returncode == 0
    assert read_project(project) == FILES | {"A.MD": "[a](a.md)"}


@pytest.mark.skipif(os.name == "nt", reason="symbolic links need a privilege")
def test_a_move_names_the_symbolic_links_that_it_breaks_and_spares_their_pages(project):
    (project / "same.md").symlink_to("a.md")
    (project / "latest").symlink_to("docs")
    write_project(project, {"d.md": "[b](latest/b.md)\n"})
    told = marktidy("move", "same.md", "docs/", cwd=project).stderr.decode()
    assert told.splitlines()[:-1] == ["docs/same.md:1: this symbolic link must be made anew"]
    assert (project / "a.md").read_text() == FILES["a.md"]
    assert marktidy("move", "docs/b.md", "docs/e.md", cwd=project).stderr == b""
    assert (project / "d.md").read_text() == "[b](docs/e.md)\n"
