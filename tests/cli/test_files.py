"""What `format` keeps of a file besides its text, and what it does when the system says no."""

import errno
import os
import shutil
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests.support import PYTHON_BIN, marktidy, symlink, write

RAGGED = b"a|b\n--|-\n"
ALIGNED = b"| a   | b   |\n| --- | --- |\n"
WRITER, COLLEAGUE, TEAM, OTHER_TEAM = 4001, 4002, 5001, 5002
ACL, DEFAULT_ACL = "system.posix_acl_access", "system.posix_acl_default"
# Python itself may be where only root can read it, so a first run imports all that is needed.
AS_WRITER = f"""
import locale, os
from marktidy.cli import format
format.command(["-"], True, False, "utf-8", "-")
os.setgroups([{TEAM}]), os.setgid({WRITER}), os.setuid({WRITER})
"""

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it needs Linux's files and names")


@pytest.fixture
def home():
    """A folder of a user other than root."""
    if sys.platform != "linux" or os.geteuid() != 0:
        pytest.skip("only Linux's root can make files of other users")
    folder = Path(tempfile.mkdtemp())
    os.chown(folder, WRITER, WRITER)
    yield folder
    shutil.rmtree(folder)


def run_after(script, *arguments, cwd, **options):
    """Runs the command in a process that has run the script."""
    code = f"{script}\nfrom marktidy.cli import main\nmain()"
    command = [sys.executable, "-c", code, *arguments]
    return subprocess.run(command, input=RAGGED, cwd=cwd, capture_output=True, **options)


def page(file, owner=WRITER, group=WRITER, mode=0o644):
    write(file.parent, {file.name: RAGGED})
    os.chown(file, owner, group)
    file.chmod(mode)
    return file


def acl_for_colleague():
    """The owner and the colleague may write; the file's group and all others may do nothing."""
    entries = [(1, 6, -1), (2, 6, COLLEAGUE), (4, 0, -1), (16, 6, -1), (32, 0, -1)]
    return struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)


def properties(file):
    status = file.stat()
    attributes = {name: os.getxattr(file, name) for name in os.listxattr(file)}
    return status.st_uid, status.st_gid, status.st_mode, status.st_nlink, attributes


def test_a_user_keeps_all_that_a_file_has(home):
    files = [
        page(home / "plain.md"),
        page(home / "team.md", group=TEAM, mode=0o660),
        page(home / "not-my-group.md", group=OTHER_TEAM, mode=0o640),
        page(home / "colleague.md", COLLEAGUE, TEAM, 0o664),
        page(home / "roots-folder/mine.md"),
        page(home / "inherits/private.md", mode=0o640),
        linked := page(home / "linked.md"),
        shared := page(home / "shared.md", group=TEAM),
    ]
    for name in ("second.md", "second.txt"):
        (home / name).hardlink_to(linked)
    os.chown(home / "inherits", WRITER, WRITER)
    os.setxattr(home / "inherits", DEFAULT_ACL, acl_for_colleague())
    os.setxattr(shared, ACL, acl_for_colleague())
    os.setxattr(shared, "user.tag", b"red")
    before = [properties(file) for file in files]
    result = run_after(AS_WRITER, "format", ".", cwd=home)
    assert (result.returncode, result.stderr) == (0, b"")
    assert [properties(file) for file in files] == before
    assert {file.read_bytes() for file in home.rglob("*") if file.is_file()} == {ALIGNED}
    assert list(home.rglob("*.tmp")) == []


def test_what_a_user_may_not_touch_is_reported_and_the_rest_is_done(home):
    theirs = page(home / "a.md", COLLEAGUE, TEAM)
    page(home / "b.md", COLLEAGUE, OTHER_TEAM, 0o600)
    page(home / "closed/c.md").parent.chmod(0o700)
    mine = page(home / "d.md")
    result = run_after(AS_WRITER, "format", ".", cwd=home)
    assert result.returncode == 2
    assert result.stderr.decode().splitlines() == [
        "marktidy: ./closed: Permission denied",
        "marktidy: a.md: the file is read-only",
        "marktidy: b.md: Permission denied",
    ]
    assert (theirs.read_bytes(), mine.read_bytes()) == (RAGGED, ALIGNED)


def test_writing_over_a_file_on_a_full_disk_leaves_it_whole(home):
    import resource

    file = page(home / "roots-folder/a.md")
    result = run_after(
        AS_WRITER,
        *("format", "."),
        cwd=home,
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (12, 12)),
    )
    assert (result.returncode, file.read_bytes()) == (2, RAGGED)


@pytest.mark.parametrize("command", [["format"], ["toc", "--insert"]])
def test_a_file_that_changes_meanwhile_is_refused(tmp_path, command):
    write(tmp_path, {"a.md": b"# A\n\n## B\n\n" + RAGGED})
    saves_meanwhile = """
import pathlib, sys
def save(event, arguments):
    if event == "open" and str(arguments[0]).endswith(".tmp"):
        pathlib.Path("a.md").write_text("newer")
sys.addaudithook(save)
"""
    result = run_after(saves_meanwhile, *command, "a.md", cwd=tmp_path)
    assert result.returncode == 2 and b"a.md: the file changed on disk" in result.stderr
    assert [file.read_text() for file in tmp_path.iterdir()] == ["newer"]


def test_a_looping_link_stops_nothing(tmp_path):
    write(tmp_path, {"z.md": RAGGED})
    symlink(tmp_path / "loop.md", "loop.md")
    assert marktidy("format", "--check", ".", cwd=tmp_path).stdout == b"would format z.md\n"
    result = marktidy("format", "loop.md", "z.md", cwd=tmp_path)
    assert (result.returncode, result.stdout) == (2, b"formatted z.md\n")
    assert result.stderr.startswith(b"marktidy: loop.md: ")


@on_linux
@pytest.mark.parametrize(
    ("redirection", "status"), [(">&-", 0), (">/dev/full", 2), ("missing.md 2>/dev/full", 2)]
)
def test_output_that_cannot_be_written_stops_nothing(tmp_path, redirection, status):
    write(tmp_path, dict.fromkeys(["a.md", "b.md"], RAGGED))
    command = f"'{PYTHON_BIN}/marktidy' format {redirection} ."
    assert subprocess.run(command, shell=True, cwd=tmp_path).returncode == status
    assert {file.read_bytes() for file in tmp_path.iterdir()} == {ALIGNED}


def test_a_pipe_closed_as_on_windows_stops_nothing(tmp_path):
    write(tmp_path, dict.fromkeys(["a.md", "b.md"], RAGGED))
    closed = f"""
import io, sys
class Closed(io.FileIO):
    def write(self, content):
        raise OSError({errno.EINVAL}, "Invalid argument")
sys.stdout = io.TextIOWrapper(Closed(1, "w"))
"""
    result = run_after(closed, "format", ".", cwd=tmp_path)
    assert (result.returncode, result.stderr) == (0, b"")
    assert {file.read_bytes() for file in tmp_path.iterdir()} == {ALIGNED}


@on_linux
@pytest.mark.parametrize("tool", [["patch", "-p0"], ["git", "apply", "-p0"]])
def test_a_diff_applies_whatever_the_name(tmp_path, tool):
    names = [
        "my notes.md",
        "a b/茶 表.md",
        " lead.md",
        '"q".md',
        "tab\t.md",
        "全\u3000角.md",
        "a\\b.md",
    ]
    write(tmp_path, dict.fromkeys(names, RAGGED))
    diff = marktidy("format", "--diff", ".", cwd=tmp_path).stdout
    subprocess.run(tool, input=diff, cwd=tmp_path, check=True)
    assert {(tmp_path / name).read_bytes() for name in names} == {ALIGNED}


@pytest.mark.parametrize("command", [["format", "-"], ["md2html"], ["table"], ["toc"], ["clean"]])
def test_an_internal_error_takes_one_line_and_exits_with_2(tmp_path, command):
    broken = "from marktidy.cli import console\nconsole.stdin = lambda: 1 / 0"
    result = run_after(broken, *command, cwd=tmp_path)
    (line,) = result.stderr.splitlines()
    assert result.returncode == 2 and b"internal error: ZeroDivisionError" in line


def test_options_stand_anywhere_and_two_hyphens_end_them(tmp_path):
    write(tmp_path, dict.fromkeys(["a.md", "b.md", "-c.md"], RAGGED))
    between = marktidy("format", "a.md", "--check", "b.md", cwd=tmp_path)
    assert between.stdout == b"would format a.md\nwould format b.md\n"
    assert marktidy("format", "--", "-c.md", cwd=tmp_path).stdout == b"formatted -c.md\n"


def test_workers_that_are_not_forked_do_the_same(tmp_path):
    write(tmp_path, {f"{number}.md": RAGGED for number in range(8)})
    spawning = """
from marktidy.cli import batch
batch._CAN_FORK, batch._TRIAL_SECONDS, batch._WORTH_WORKERS_SECONDS = False, 0, 0
batch._usable_cores = lambda: 2
"""
    result = run_after(spawning, "format", ".", cwd=tmp_path)
    assert result.stdout.decode() == "".join(f"formatted {number}.md\n" for number in range(8))
    assert {file.read_bytes() for file in tmp_path.iterdir()} == {ALIGNED}


def test_a_small_file_loads_none_of_the_slow_modules(tmp_path):
    write(tmp_path, {"a.md": "茶|b\n-|-\n"})
    listing = "import atexit, sys\natexit.register(lambda: print(*sys.modules))"
    loaded = set(run_after(listing, "format", "a.md", cwd=tmp_path).stdout.decode().split())
    assert "marktidy.formatting" in loaded
    assert loaded & {"dataclasses", "multiprocessing", "pathspec", "turbohtml", "wcwidth"} == set()
