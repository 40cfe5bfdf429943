import random
from pathlib import Path

import pytest

from marktidy.workspace.git.folders import index_entries
from marktidy.workspace.walking import markdown_files
from tests.support import git, write

FOLDERS = ["", "a/", "B/", "a/a/", "a/B/", "B/a/c/"]
NAMES = [folder + name for folder in FOLDERS for name in ("x.md", "Y.mdx", "茶.markdown")]
SEGMENTS = ["a", "b", "B", "c", "*", "**", "*.md", "?.MD", "y.*", "[a-c]", "[!x].md*", "茶*"]


def tracked_paths(top):
    return [entry.path for entry in index_entries(top)]


def walked(folder):
    return sorted(Path(file).relative_to(folder).as_posix() for file in markdown_files(str(folder)))


@pytest.mark.parametrize("ignores_case", ["true", "false"])
def test_the_files_are_those_that_git_lists(tmp_path, ignores_case):
    chance = random.Random(ignores_case)

    def rule():
        path = "/".join(chance.choices(SEGMENTS, k=chance.choice([1, 1, 2, 3])))
        return chance.choice(["", "", "!", "/", "!/"]) + path + chance.choice(["", "", "/"])

    git("init", cwd=tmp_path)
    git("config", "core.ignorecase", ignores_case, cwd=tmp_path)
    write(tmp_path, dict.fromkeys(NAMES, ""))
    for _ in range(100):
        files = [".git/info/exclude", ".gitignore", "a/.gitignore"]
        rules = {file: "\n".join(rule() for _ in range(chance.randrange(4))) for file in files}
        write(tmp_path, rules)
        listed = git("ls-files", "-z", "--others", "--exclude-standard", cwd=tmp_path).split("\0")
        assert walked(tmp_path) == sorted(set(listed) & set(NAMES)), rules


@pytest.mark.parametrize(("version", "hashes"), [("2", "sha1"), ("3", "sha256"), ("4", "sha1")])
def test_the_tracked_paths_are_those_that_git_lists(tmp_path, version, hashes):
    git("init", f"--object-format={hashes}", cwd=tmp_path)
    write(tmp_path, dict.fromkeys([*NAMES, "a/" + "x" * 130, *("y" * n for n in range(1, 9))], ""))
    git("add", "a", cwd=tmp_path)
    git("add", *["--intent-to-add"] * (version != "2"), ".", cwd=tmp_path)
    git("update-index", "--index-version", version, cwd=tmp_path)
    assert (
        list(tracked_paths(str(tmp_path))) == git("ls-files", "-z", cwd=tmp_path).split("\0")[:-1]
    )
    index = tmp_path / ".git/index"
    index.write_bytes(index.read_bytes()[:300])
    assert 0 < len(list(tracked_paths(str(tmp_path)))) < 5


def test_a_split_index_is_read_with_its_shared_part(tmp_path):
    git("init", cwd=tmp_path)
    write(tmp_path, {"a.md": "", "b.md": ""})
    git("add", "a.md", cwd=tmp_path)
    git("update-index", "--split-index", cwd=tmp_path)
    git("-c", "splitIndex.maxPercentChange=100", "add", "b.md", cwd=tmp_path)
    assert set(tracked_paths(str(tmp_path))) == {"a.md", "b.md"}


def test_a_worktree_has_the_rules_of_its_repository(tmp_path):
    write(
        tmp_path,
        {
            "main/.git/config": "[core]\n\tignoreCase = true\n",
            "main/.git/info/exclude": "draft.md\n",
            "main/.git/worktrees/w/commondir": "../..\n",
            "w/.git": "gitdir: ../main/.git/worktrees/w\n",
            "w/docs/DRAFT.md": "",
            "w/docs/page.md": "",
        },
    )
    assert walked(tmp_path / "w/docs") == ["page.md"]


def test_a_folder_is_read_only_when_the_caller_gets_to_it(tmp_path):
    write(tmp_path, {"a/1.md": "", "b/2.txt": ""})
    files = markdown_files(str(tmp_path))
    assert next(files) == str(tmp_path / "a/1.md")
    write(tmp_path, {"b/3.md": ""})
    assert list(files) == [str(tmp_path / "b/3.md")]
