"""What `check` makes of real clones: their remotes, their branches and the files that they lack."""

import json

import pytest

from tests.support import git, marktidy, write

BLOB = "https://github.com/example/tea/blob"


def committed(folder, files, branch="main"):
    folder.mkdir(exist_ok=True)
    git("init", f"--initial-branch={branch}", cwd=folder)
    write(folder, files)
    git("add", "--all", cwd=folder)
    git("commit", "--message=Change", cwd=folder)
    return folder


def cloned(original):
    clone = original.with_name("clone")
    git("clone", "--quiet", original, clone, cwd=original.parent)
    git("remote", "set-url", "origin", "git@github.com:example/tea.git", cwd=clone)
    return clone


def dead_lines(folder, page="a.md"):
    result = marktidy("check", "--output-format", "json", page, cwd=folder)
    return [row["line"] for row in json.loads(result.stdout)]


def links_to(*addresses):
    return "".join(f"- [x]({address})\n" for address in addresses)


def test_the_default_branch_is_the_one_that_the_remote_names(tmp_path):
    page = links_to(*(f"{BLOB}/{branch}/gone.md" for branch in ("main", "dev/next", "mine")))
    clone = cloned(committed(tmp_path / "original", {"a.md": page}, "dev/next"))
    git("switch", "--create", "mine", cwd=clone)
    assert dead_lines(clone) == [2]
    git("worktree", "add", "--quiet", tmp_path / "second", cwd=clone)
    assert dead_lines(tmp_path / "second") == [2]


def test_a_fork_answers_for_its_upstream_and_for_no_other_remote(tmp_path):
    owners = ("example", "first", "stranger")
    page = links_to(*(f"https://github.com/{owner}/tea/blob/main/gone.md" for owner in owners))
    clone = cloned(committed(tmp_path / "original", {"a.md": page}))
    git("remote", "add", "upstream", "https://github.com/first/tea", cwd=clone)
    git("remote", "add", "vendor", "https://github.com/stranger/tea", cwd=clone)
    assert dead_lines(clone) == [1, 2]


def test_an_old_branch_does_not_answer_for_what_the_default_branch_added(tmp_path):
    names = ("new.md", "b.md#new", "gone.md", "c.md", "d.md#gone")
    files = {"a.md": links_to(*(f"{BLOB}/main/{name}" for name in names))}
    original = committed(tmp_path / "original", files | {"b.md": "", "c.md": "c", "d.md": "d"})
    git("branch", "release", cwd=original)
    clone = cloned(committed(original, {"new.md": "new", "b.md": "## New\n"}))
    git("switch", "release", cwd=clone)
    git("rm", "--quiet", "c.md", cwd=clone)
    assert dead_lines(clone) == [3, 4, 5]


@pytest.mark.parametrize(
    ("options", "dead"),
    [
        (["--cone", "kept"], [3, 4]),
        (["--no-cone", "/a.md", "/kept/"], [3, 4]),
        # Such an index does not say what is in a folder that is left out.
        (["--cone", "--sparse-index", "kept"], [4]),
    ],
)
def test_a_file_outside_a_sparse_checkout_is_not_missing(tmp_path, options, dead):
    page = links_to("far/b.md#lid", "far/", "far/gone.md", "kept/gone.md", f"{BLOB}/main/far/b.md")
    files = {"a.md": page, "far/b.md": "## Lid\n", "kept/c.md": ""}
    clone = cloned(committed(tmp_path / "original", files))
    git("sparse-checkout", "set", *options, cwd=clone)
    assert not (clone / "far").exists()
    assert dead_lines(clone) == dead


def test_a_page_outside_a_sparse_checkout_may_have_any_url(tmp_path):
    files = {
        "_config.yml": "title: x\n",
        "a.md": "---\n---\n" + links_to("/plots/", "far/b.md", "gone.md"),
        "far/b.md": "---\npermalink: /plots/\n---\n",
    }
    clone = cloned(committed(tmp_path / "original", files))
    git("sparse-checkout", "set", "--cone", "kept", cwd=clone)
    assert dead_lines(clone) == [5]
