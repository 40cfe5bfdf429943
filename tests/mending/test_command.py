"""`check --fix` and `check --since` in real repositories: what cases in TOML cannot set up."""

import os
import random
import subprocess
import sys

import pytest

from tests import case_files
from tests.support import PYTHON_BIN, git, marktidy, program, symlink, write


def prose(topic):
    chance = random.Random(topic)
    return " ".join(f"{topic}{chance.randrange(1000)}" for _ in range(40)) + "\n"


def commit(folder, files=None):
    write(folder, files or {})
    return case_files.commit(folder)


def check(folder, *arguments):
    result = marktidy("check", *arguments, ".", cwd=folder)
    return result.returncode, result.stdout.decode(), result.stderr.decode()


@pytest.fixture
def renamed(tmp_path):
    """A repository whose last commit but one broke the link in a.md."""
    folder = tmp_path / "project"
    commit(folder, {"a.md": "[x](beds.md)\n", "beds.md": prose("bed")})
    (folder / "beds.md").rename(folder / "plots.md")
    commit(folder)
    commit(folder, {"c.md": "# C\n"})
    return folder


def clone(original, *options):
    git("config", "uploadpack.allowFilter", "true", cwd=original)
    git("clone", *options, original.as_uri(), "clone", cwd=original.parent)
    return original.parent / "clone"


def test_the_message_names_the_commit(renamed):
    moved = git("rev-parse", "HEAD^", cwd=renamed)[:7]
    assert f"It was renamed in {moved}. Did you mean plots.md?" in check(renamed)[1]


def test_a_diff_changes_nothing_and_applies(renamed):
    write(renamed, {"a.md": "\ufeff[x](beds.md) [y](none.md)\r\nend"})
    status, diff, told = check(renamed, "--fix", "--diff")
    assert (status, "none.md" in told, "beds.md" in told) == (1, True, False)
    assert b"beds.md" in (renamed / "a.md").read_bytes()
    subprocess.run([program("git"), "apply", "-p0"], input=diff.encode(), cwd=renamed, check=True)
    assert (renamed / "a.md").read_bytes().decode() == "\ufeff[x](plots.md) [y](none.md)\r\nend"


@pytest.mark.parametrize("encoding", ["utf-8", "gbk", "utf-16"])
def test_a_fix_changes_no_other_byte_and_what_is_left_has_its_new_place(renamed, encoding):
    text = "茶\t[x](beds.md) [y](none.md)\r\nend"
    write(renamed, {"a.md": text.encode(encoding)})
    result = marktidy("check", "--fix", "--encoding", encoding, "a.md", cwd=renamed)
    assert (renamed / "a.md").read_bytes() == text.replace("beds", "plots").encode(encoding)
    assert (result.returncode, result.stdout.split(b" ")[0]) == (1, b"a.md:1:21:")


def test_a_read_only_page_is_refused_and_others_are_mended(renamed):
    write(renamed, {"d.md": "[x](beds.md)\n"})
    (renamed / "a.md").chmod(0o444)
    status, printed, told = check(renamed, "--fix")
    assert (status, "a.md: the file is read-only" in told, "a.md:1" in printed) == (2, True, True)
    assert (renamed / "d.md").read_text() == "[x](plots.md)\n"


def test_nothing_is_fixed_through_a_symbolic_link(tmp_path):
    commit(tmp_path, {"docs/index.md": "[x](beds.md)\n", "docs/beds.md": "# B\n"})
    symlink(tmp_path / "README.md", "docs/index.md")
    assert marktidy("check", "--fix", "README.md", cwd=tmp_path).returncode == 1
    assert (tmp_path / "docs/index.md").read_text() == "[x](beds.md)\n"


def test_a_page_is_checked_under_its_own_name_and_not_a_symbolic_links(tmp_path):
    commit(tmp_path, {"docs/index.md": "[x](beds.md) [y](none.md)\n", "docs/beds.md": "# B\n"})
    symlink(tmp_path / "README.md", "docs/index.md")
    assert check(tmp_path)[1] == "docs/index.md:1:18: broken-link There is no file at none.md.\n"


def test_tracked_passes_over_a_draft(tmp_path):
    commit(tmp_path, {"docs/a.md": "[x](none.md)\n"})
    write(tmp_path, {"docs/a.md": "[x](none.md) [y](gone.md)\n", "draft.md": "[x](later.md)\n"})
    printed = check(tmp_path, "--tracked", "--since", "HEAD")[1]
    assert printed == f"docs{os.sep}a.md:1:18: broken-link There is no file at gone.md.\n"


def test_fix_refuses_stdin():
    result = marktidy("check", "--fix", "-", input="[x](#a)\n")
    assert (result.returncode, b"--diff" in result.stderr) == (2, True)


def test_a_shallow_clone_has_less_evidence_and_says_how_to_get_a_commit(renamed):
    shallow = clone(renamed, "--depth=1")
    assert check(shallow)[:2] == (1, "a.md:1:5: broken-link There is no file at beds.md.\n")
    status, _, told = check(shallow, "--since", "HEAD^")
    assert (status, "--unshallow" in told, "fetch-depth" in told) == (2, True, True)
    assert check(shallow, "--since", "HEAD")[0] == 0


@pytest.mark.parametrize(("kind", "is_found"), [("blob:none", True), ("tree:0", False)])
def test_a_partial_clone_fetches_nothing(renamed, kind, is_found):
    partial = clone(renamed, f"--filter={kind}")
    objects = sorted((partial / ".git/objects").rglob("*"))
    status, printed, _ = check(partial)
    assert (status, "plots.md" in printed) == (1, is_found)
    assert sorted((partial / ".git/objects").rglob("*")) == objects


def test_a_clone_that_lacks_an_old_subfolder_still_has_its_findings(tmp_path):
    folder = tmp_path / "project"
    commit(folder, {"a.md": "[x](docs/sub/beds.md)\n", "docs/sub/beds.md": prose("bed")})
    (folder / "docs/sub/beds.md").rename(folder / "docs/sub/plots.md")
    commit(folder)
    status, printed, _ = check(clone(folder, "--filter=tree:1"))
    assert (status, "no file at docs/sub/beds.md" in printed) == (1, True)


def test_since_refuses_a_partial_clone_that_lacks_a_page(renamed):
    commit(renamed, {"a.md": "More.\n\n[x](beds.md)\n"})
    status, _, told = check(clone(renamed, "--filter=blob:none"), "--since", "HEAD^")
    assert (status, "partial clone lacks" in told) == (2, True)


def test_nothing_in_the_configuration_runs(renamed, tmp_path):
    command = f"touch {tmp_path.as_posix()}/ran"
    for key in ("core.fsmonitor", "filter.x.smudge", "filter.x.clean", "diff.x.textconv"):
        git("config", key, command, cwd=renamed)
    write(renamed, {".gitattributes": "* filter=x diff=x\n"})
    assert check(renamed, "--fix", "--since", "HEAD~2")[0] == 0
    assert (renamed / "a.md").read_text() == "[x](plots.md)\n"
    assert not (tmp_path / "ran").exists()


def test_history_is_read_on_a_system_without_certificates(renamed):
    environment = os.environ | {"SSL_CERT_FILE": "/absent", "SSL_CERT_DIR": "/absent"}
    command = [PYTHON_BIN / "marktidy", "check", "."]
    assert b"plots.md" in subprocess.run(command, cwd=renamed, env=environment, stdout=-1).stdout


def test_a_project_without_dead_links_does_not_import_the_library(renamed):
    script = "import sys, marktidy.cli as cli; cli._run(['check', '.']); print(*sys.modules)"

    def imported():
        return subprocess.check_output([sys.executable, "-c", script], cwd=renamed).split()

    assert b"pygit2" in imported()
    check(renamed, "--fix")
    assert b"pygit2" not in imported()


def test_a_second_working_tree_has_the_history(renamed):
    git("worktree", "add", "../second", cwd=renamed)
    assert "plots.md" in check(renamed.parent / "second", "--since", "HEAD~2")[1]
    assert check(renamed.parent / "second", "--since", "HEAD")[0] == 0


def test_since_names_what_it_cannot_compare_with(renamed, tmp_path):
    assert "no commit nothing" in check(renamed, "--since", "nothing")[2]
    write(tmp_path, {"loose/a.md": "# A\n"})
    assert "needs a Git repository" in check(tmp_path / "loose", "--since", "HEAD")[2]


def test_before_the_first_commit_everything_is_new(tmp_path):
    git("init", cwd=tmp_path)
    write(tmp_path, {"a.md": "[x](none.md)\n"})
    assert check(tmp_path, "--since", "HEAD")[0] == 1


def test_since_passes_over_an_old_page_in_another_encoding(tmp_path):
    commit(tmp_path, {"docs/old.md": "café\n".encode("latin-1")})
    assert (check(tmp_path)[0], check(tmp_path, "--since", "HEAD")[0]) == (2, 0)
    write(tmp_path, {"docs/old.md": "thé\n".encode("latin-1")})
    assert check(tmp_path, "--since", "HEAD")[0] == 2


def test_since_works_from_a_subfolder(tmp_path):
    commit(tmp_path, {"docs/a.md": "[x](none.md) [y](../b.md)\n", "b.md": ""})
    (tmp_path / "b.md").unlink()
    printed = check(tmp_path / "docs", "--since", "HEAD")[1]
    assert ("b.md" in printed, "none.md" in printed) == (True, False)


@pytest.mark.parametrize("seed", range(4))
def test_after_any_moves_and_rewordings_each_link_finds_its_section(tmp_path, seed):
    chance, topics = random.Random(seed), ["bed", "frost", "seed", "tool", "weed", "茶"]
    # Each topic's page and heading. A page's own text tells it from the others.
    pages = {number: f"docs/p{number}.md" for number in range(3)}
    places = {topic: (index % 3, topic) for index, topic in enumerate(topics)}

    def links():
        return "".join(f"- [x]({pages[page]}#{title})\n" for page, title in places.values())

    def save():
        for old in tmp_path.glob("*/*.md"):
            old.unlink()
        for number, name in pages.items():
            own = [
                f"## {title}\n\n{prose(key)}" for key, (at, title) in places.items() if at == number
            ]
            write(tmp_path, {name: "\n".join([prose(f"page{number}x"), *own])})

    write(tmp_path, {"index.md": links()})
    for step in range(10):
        save()
        commit(tmp_path)
        topic, page = chance.choice(topics), chance.randrange(3)
        change = chance.choice(["move", "reword", "carry"])
        if change == "move":
            pages[page] = f"{chance.choice(['docs', 'guide'])}/n{step}.md"
        elif change == "reword":
            places[topic] = (places[topic][0], f"title{step}")
        else:
            places[topic] = (page, places[topic][1])
    save()
    assert check(tmp_path, "--fix")[0] == 0
    assert (tmp_path / "index.md").read_text(encoding="utf-8") == links()
