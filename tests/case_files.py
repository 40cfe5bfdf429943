"""Lays out the files of a case, and holds them to what the case expects afterwards."""

import shutil

from marktidy.workspace.history.repository import library
from tests.links.projects import read_project, write_project
from tests.support import git

FILE_EXPECTATIONS = {"after", "has", "lacks", "unchanged"}


def lay_out(case, folder):
    """The case's `files`, uncommitted, over a commit for each tree of its `history`."""
    if case.keys() & {"history", "remote", "tracked"}:
        repository = library().init_repository(folder, initial_head="main")
    if "remote" in case:
        repository.remotes.create("origin", case["remote"])
    for tree in case.get("history", ()):
        write_project(folder, tree)
        commit(folder)
        _empty(folder)
    write_project(folder, case.get("files", {}))
    if "tracked" in case:
        git("add", "--force", *case["tracked"], cwd=folder)
    return folder


def commit(folder):
    """Commits the folder's files without the `git` program, which Wine lacks. Gives the id."""
    repository = library().init_repository(folder, initial_head="main")
    repository.index.add_all()
    repository.index.write()
    author = library().Signature("Test", "t@test")
    parents = [] if repository.head_is_unborn else [repository.head.target]
    tree = repository.index.write_tree()
    return str(repository.create_commit("HEAD", author, author, "Change", tree, parents))


def assert_files(case, folder):
    now = read_project(folder)
    if case.get("unchanged"):
        assert now == case["files"]
    for name, text in case.get("after", {}).items():
        assert now[name] == text
    for name, texts in case.get("has", {}).items():
        assert [text for text in texts if text not in now[name]] == [], now[name]
    for name, texts in case.get("lacks", {}).items():
        assert [text for text in texts if text in now[name]] == [], now[name]


def assert_nothing_else_changed(case, folder):
    """The files of which the case says nothing are as before, at the places of its `move`."""
    expected = case["files"]
    for old, new in case.get("move", ()):
        expected = {_moved(name, old, new): text for name, text in expected.items()}
    now = read_project(folder)
    described = [*case.get("after", ()), *case.get("has", ()), *case.get("lacks", ())]
    assert now == expected | {name: now[name] for name in described}


def _moved(name, old, new):
    return new + name.removeprefix(old) if f"{name}/".startswith(f"{old}/") else name


def _empty(folder):
    for path in folder.iterdir():
        if path.is_file():
            path.unlink()
        elif path.name != ".git":
            shutil.rmtree(path)
