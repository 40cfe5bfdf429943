import contextlib
import os
import random
import subprocess
import sys
import time
from types import SimpleNamespace

import psutil
import pytest

from marktidy import format_markdown
from marktidy.cli import paths
from tests.support import IS_WINDOWS, PYTHON_BIN, marktidy, program, symlink, write

RAGGED = "| 茶 | Cups |\n|-|-|\n| rooibos | 2 |\n"
ALIGNED = "| 茶      | Cups |\n| ------- | ---- |\n| rooibos | 2    |\n"


def formatted_files(folder):
    return sorted(
        path.relative_to(folder).as_posix()
        for path in folder.rglob("*")
        if path.is_file() and path.read_bytes() == ALIGNED.encode()
    )


def assert_one_line_error(result, reason):
    assert result.returncode == 2
    (line,) = result.stderr.decode().splitlines()
    assert reason in line


def test_a_folder_is_walked_as_git_would(tmp_path):
    names = [
        "a.md", "B.MARKDOWN", "c.txt", "build/d.md", "docs/e.md", "docs/draft.md", "docs/x/f.md",
        "node_modules/g.md", ".github/h.md", "vendor/i.md", "docs/keep.tmp.md", "j.tmp.md",
    ]  # fmt: skip
    write(tmp_path, dict.fromkeys(names, RAGGED))
    write(
        tmp_path,
        {
            ".git/info/exclude": "x/\n",
            ".gitignore": "\ufeffbuild/\r\n*.tmp.md\r\n",
            "docs/.gitignore": "/draft.md\n!keep.tmp.md\n",
            ".marktidy.toml": 'exclude = ["vendor/"]\n',
        },
    )
    assert marktidy("format", "docs", cwd=tmp_path).returncode == 0
    assert formatted_files(tmp_path) == ["docs/e.md", "docs/keep.tmp.md"]
    marktidy("format", ".", "vendor/i.md", "j.tmp.md", cwd=tmp_path)
    assert formatted_files(tmp_path) == [
        ".github/h.md", "B.MARKDOWN", "a.md", "docs/e.md", "docs/keep.tmp.md", "j.tmp.md",
    ]  # fmt: skip


def test_links_modes_marks_and_line_ends_stay(tmp_path):
    def saved(text):
        return ("\ufeff" + text.rstrip().replace("\n", "\r\n")).encode()

    write(tmp_path, {"in/real.txt": saved(RAGGED), "in/same.md": ALIGNED, "outside.md": RAGGED})
    folder = tmp_path / "in"
    (folder / "real.txt").chmod(0o640)
    symlink(folder / "link.md", "real.txt")
    (folder / "escape.md").symlink_to("../outside.md")
    (folder / "loop").symlink_to(".")
    before = (folder / "same.md").stat()
    assert marktidy("format", "in", cwd=tmp_path).stdout == b"formatted in/link.md\n"
    assert (folder / "link.md").is_symlink()
    assert (folder / "real.txt").read_bytes() == saved(ALIGNED)
    assert (folder / "real.txt").stat().st_mode & 0o777 == 0o640
    after = (folder / "same.md").stat()
    assert (after.st_ino, after.st_mtime_ns) == (before.st_ino, before.st_mtime_ns)
    assert (tmp_path / "outside.md").read_bytes() == RAGGED.encode()


def test_check_and_diff_change_nothing(tmp_path):
    write(tmp_path, {"a.md": RAGGED.rstrip(), "b.md": ALIGNED})
    checked = marktidy("format", "--check", ".", cwd=tmp_path)
    assert (checked.returncode, checked.stdout) == (1, b"would format a.md\n")
    diff = marktidy("format", "--diff", ".", cwd=tmp_path)
    assert diff.returncode == 1
    assert (tmp_path / "a.md").read_bytes() == RAGGED.rstrip().encode()
    subprocess.run([program("git"), "apply", "-p0"], input=diff.stdout, cwd=tmp_path, check=True)
    assert (tmp_path / "a.md").read_bytes() == ALIGNED.rstrip().encode()
    assert marktidy("format", "--check", ".", cwd=tmp_path).returncode == 0


def test_stdin_takes_the_settings_of_the_file_it_stands_for(tmp_path):
    write(tmp_path, {"x/pyproject.toml": '[tool.marktidy]\nexclude = ["a.md"]\n'})
    for name, expected in (("x/a.md", RAGGED), ("x/b.md", ALIGNED)):
        result = marktidy("format", "--stdin-filename", name, "-", input=RAGGED, cwd=tmp_path)
        assert result.stdout == expected.encode()


@pytest.mark.parametrize("encoding", ["gbk", "shift_jis", "utf-16", "utf-16-be"])
def test_another_encoding_is_named_and_then_kept(tmp_path, encoding):
    write(tmp_path, {"a.md": RAGGED.encode(encoding), "b.md": RAGGED})
    assert_one_line_error(marktidy("format", ".", cwd=tmp_path), "--encoding")
    assert formatted_files(tmp_path) == ["b.md"]
    assert marktidy("format", "--encoding", encoding, "a.md", cwd=tmp_path).returncode == 0
    assert (tmp_path / "a.md").read_bytes() == ALIGNED.encode(encoding)


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["format", "missing.md"], "missing.md: No such file"),
        (["format", "locked.md"], "locked.md: the file is read-only"),
        (["format", "--encoding", "rot13", "-"], "not a text encoding"),
        (["format", "bad/a.md"], "setting table.style must be one of"),
        (["format", "broken/a.md"], ".marktidy.toml: "),
        (["check", "small/a.md"], "max-bytes"),
        (["format"], "PATH"),
        (["tidy"], "tidy"),
    ],
)
def test_errors_take_one_line(tmp_path, arguments, reason):
    write(tmp_path, dict.fromkeys(["locked.md", "bad/a.md", "broken/a.md", "small/a.md"], RAGGED))
    write(
        tmp_path,
        {
            "bad/.marktidy.toml": 'table.style = "wide"',
            "broken/.marktidy.toml": "[table",
            "small/.marktidy.toml": "max-bytes = 10",
        },
    )
    (tmp_path / "locked.md").chmod(0o444)
    assert_one_line_error(marktidy(*arguments, cwd=tmp_path), reason)
    assert formatted_files(tmp_path) == []


def test_a_write_that_fails_leaves_the_file_whole(tmp_path):
    resource = pytest.importorskip("resource", reason="only Unix limits a file's size")
    write(tmp_path, {"a.md": RAGGED})
    result = subprocess.run(
        [PYTHON_BIN / "marktidy", "format", "a.md"],
        cwd=tmp_path,
        capture_output=True,
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10)),
    )
    assert_one_line_error(result, "a.md: ")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [RAGGED.encode()]


@pytest.mark.skipif(len(psutil.Process().cpu_affinity()) < 2, reason="one core gets no workers")
def test_a_kill_leaves_whole_files_and_no_worker(tmp_path):
    ragged, aligned = f"{RAGGED}\n".encode() * 100, f"{ALIGNED}\n".encode() * 100
    write(tmp_path, {f"{number:03}.md": ragged for number in range(400)})
    with psutil.Popen([PYTHON_BIN / "marktidy", "format", tmp_path], stdout=subprocess.PIPE) as run:
        # On Windows, the first child is the command itself, under its launcher.
        while not (workers := run.children(recursive=True)[IS_WINDOWS:]):
            assert run.stdout.readline(), "no worker was started"
        run.stdout.readline()
        run.kill()
    deadline = time.monotonic() + 30
    with contextlib.suppress(psutil.NoSuchProcess):
        for worker in workers:
            while worker.status() != psutil.STATUS_ZOMBIE:
                assert time.monotonic() < deadline
                time.sleep(0.05)
    assert {path.read_bytes() for path in tmp_path.glob("*.md")} <= {ragged, aligned}


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux is asked for the usable cores")
def test_a_process_that_may_use_one_core_starts_no_worker(tmp_path):
    write(tmp_path, {f"{number:03}.md": f"{RAGGED}\n" * 100 for number in range(60)})
    one_core = {min(os.sched_getaffinity(0))}
    with psutil.Popen(
        [PYTHON_BIN / "marktidy", "format", tmp_path],
        stdout=subprocess.PIPE,
        preexec_fn=lambda: os.sched_setaffinity(0, one_core),
    ) as run:
        assert [run.children() for _line in run.stdout] == [[]] * 60


def test_many_files_show_progress_on_a_terminal(tmp_path):
    pty = pytest.importorskip("pty", reason="only Unix has these terminals")
    write(tmp_path, {f"{number:03}.md": RAGGED for number in range(120)})
    ours, theirs = pty.openpty()
    command = [PYTHON_BIN / "marktidy", "format", tmp_path]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=theirs):
        os.close(theirs)
        shown = b""
        with contextlib.suppress(OSError):
            while piece := os.read(ours, 4096):
                shown += piece
    os.close(ours)
    assert b"120/120" in shown
    assert len(formatted_files(tmp_path)) == 120


def test_git_rules_that_cannot_be_read_or_belong_to_an_outer_repository_do_not_count(tmp_path):
    write(tmp_path, dict.fromkeys(["a.md", "draft.md", "inner/draft.md"], RAGGED))
    write(tmp_path, {".gitignore": "build\\\n!\n[z-a]\ndraft.md\n", "inner/.git": "gitdir: x\n"})
    assert marktidy("format", ".", cwd=tmp_path).returncode == 0
    assert formatted_files(tmp_path) == ["a.md", "inner/draft.md"]


def test_a_reader_that_leaves_changes_neither_the_work_nor_the_status(tmp_path):
    write(tmp_path, dict.fromkeys(["a.md", "b.md"], RAGGED))
    reader, writer = os.pipe()
    os.close(reader)
    for options, status in ((["--check"], 1), ([], 0)):
        command = [PYTHON_BIN / "marktidy", "format", *options, "."]
        assert subprocess.run(command, stdout=writer, cwd=tmp_path).returncode == status
    os.close(writer)
    assert formatted_files(tmp_path) == ["a.md", "b.md"]


def test_a_nul_at_the_start_of_a_line_is_not_utf16():
    assert marktidy("format", "-", input=f"a\n\0b\n\n{RAGGED}").stdout.decode().endswith(ALIGNED)


@pytest.mark.parametrize("content", [b"# caf\xe9\n", b"tool = 1 # marktidy\n"])
def test_another_tools_pyproject_is_no_obstacle(tmp_path, content):
    write(tmp_path, {"a.md": RAGGED, "pyproject.toml": content})
    assert marktidy("format", ".", cwd=tmp_path).returncode == 0


def test_wildcards_are_expanded_on_windows(tmp_path, monkeypatch):
    write(tmp_path, dict.fromkeys(["a.md", "b.txt"], RAGGED))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(paths, "sys", SimpleNamespace(platform="win32"))
    assert list(paths.named_files(["*.md", "*.none"], print)) == ["a.md", "*.none"]


def test_git_makes_the_formatted_text_of_a_diff(tmp_path):
    chance = random.Random(4)
    stale = "<!-- toc -->\n" + "- [Old](#old)\n" * 5 + "<!-- tocstop -->\n"
    parts = [RAGGED, ALIGNED, "## Tea\n", "text\n" * 9, stale, "<!-- toc -->\n<!-- tocstop -->\n"]
    pages = {
        f"{number}.md": "\n".join(chance.choices(parts, k=8))
        .removesuffix(chance.choice(["", "\n"]))
        .replace("\n", chance.choice(["\n", "\r\n"]))
        for number in range(60)
    }
    write(tmp_path, pages)
    patch = marktidy("format", "--diff", ".", cwd=tmp_path).stdout
    subprocess.run([program("git"), "apply", "-p0"], input=patch, cwd=tmp_path, check=True)
    for name, text in pages.items():
        assert (tmp_path / name).read_bytes().decode() == format_markdown(text)
