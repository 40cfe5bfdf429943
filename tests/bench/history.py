"""`check`, `--fix`, `--since` and the editor, on a large project with a long history."""

import random
import resource
import subprocess

from tests.bench.large_project import times_in_editor
from tests.bench.measure import figure, print_table, timed
from tests.bench.servers import workspace
from tests.bench.trees import write_chinese_tree
from tests.support import PYTHON_BIN, git

_PAGES, _COMMITS = 10_000, 20_000
# Each of these commits breaks about ten links, or one. The others only add a line to a page.
_MOVES, _REWORDINGS = 20, 20


def run(pages=_PAGES, commits=_COMMITS):
    project = f"{pages:,} pages and {commits:,} commits"
    with workspace() as folder:
        _make_repository(folder, pages, commits)
        header = ["Command", "Time", "CPU time", "÷ `check`", "Findings"]
        print_table(f"Commands on {project}: ms", header, _times_of_commands(folder))
        git("checkout", "--", ".", cwd=folder)
        header = ["Request", "Time", "CPU time"]
        print_table(f"The editor on {project}: ms", header, times_in_editor(folder))


def _times_of_commands(folder):
    last_move = git("log", "-1", "--format=%H", "--grep=Move", cwd=folder).strip()
    commands = {
        "`check`": ["check"],
        "`check --since`": ["check", "--since", f"{last_move}^"],
        "`check --fix`": ["check", "--fix"],
        "`check` after the fixes": ["check"],
    }
    figures = {label: _measure(folder, arguments) for label, arguments in commands.items()}
    plain = figures["`check`"][1]
    return [
        [label, wall, cpu, f"{figure(cpu / plain)}x", f"{findings:,}"]
        for label, (wall, cpu, findings) in figures.items()
    ]


def _measure(folder, arguments):
    """The command's milliseconds, those of all its processes' CPU time, and its findings."""
    command, before = [PYTHON_BIN / "marktidy", *arguments, "."], _cpu_time()
    wall, result = timed(lambda: subprocess.run(command, cwd=folder, capture_output=True))
    assert result.returncode < 2, result.stderr
    return wall, (_cpu_time() - before) * 1000, result.stdout.count(b"\n")


def _cpu_time():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def _make_repository(folder, pages, commits):
    texts = {}
    for page in write_chinese_tree(folder, pages):
        texts[page.relative_to(folder).as_posix()] = page.read_bytes()
        page.unlink()
    git("init", "--initial-branch=main", cwd=folder)
    stream = b"".join(_history(texts, commits))
    subprocess.run(["git", "fast-import", "--quiet"], input=stream, cwd=folder, check=True)
    git("checkout", "--force", "main", cwd=folder)


def _history(texts, commits):
    """The input for `git fast-import`. The changes that break links are spread over all of it."""
    chance, names = random.Random(2), list(texts)
    yield _commit(0, "Start", [_saved(name, text) for name, text in texts.items()])
    breaking = chance.sample(range(1, commits), _MOVES + _REWORDINGS)
    for number in range(1, commits):
        name = names[index := chance.randrange(len(names))]
        if number in breaking[:_MOVES]:
            new = names[index] = name.replace("/page", "/chapter")
            texts[new] = texts.pop(name)
            yield _commit(number, "Move", [f"D {name}\n".encode(), _saved(new, texts[new])])
            continue
        if number in breaking:
            texts[name] = texts[name].replace(b"## Step 3", b"## Third stage")
        else:
            texts[name] += b"\nNote %d.\n" % number
        yield _commit(number, "Edit", [_saved(name, texts[name])])


def _commit(number, message, changes):
    start = f"commit refs/heads/main\ncommitter Test <t@test> {10**9 + number} +0000\n"
    return f"{start}data {len(message)}\n{message}\n".encode() + b"".join(changes)


def _saved(name, text):
    return f"M 644 inline {name}\ndata {len(text)}\n".encode() + text + b"\n"
