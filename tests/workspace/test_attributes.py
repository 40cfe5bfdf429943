import random

from marktidy.workspace.git.attributes import is_generated_or_vendored
from tests.support import git, write
from tests.workspace.test_walking import NAMES, SEGMENTS

STATES = ["{}", "{}", "{}=true", "{}=false", "-{}", "!{}", "text {} eol=lf"]


def test_the_attributes_are_those_that_git_gives(tmp_path):
    chance, marked = random.Random(4), 0

    def line():
        path = "/".join(chance.choices(SEGMENTS, k=chance.choice([1, 1, 2, 3])))
        pattern = chance.choice(["{}", "{}", "/{}", "{}/", '"{}"', "{}/**"]).format(path)
        return f"{pattern} {chance.choice(STATES).format('linguist-generated')}"

    git("init", cwd=tmp_path)
    git("config", "core.ignorecase", "false", cwd=tmp_path)
    write(tmp_path, dict.fromkeys(NAMES, ""))
    for _ in range(100):
        names = (".gitattributes", "a/.gitattributes", ".git/info/attributes")
        files = {name: "\n".join(line() for _ in range(chance.randint(0, 3))) for name in names}
        write(tmp_path, files)
        said = git("check-attr", "-z", "linguist-generated", *NAMES, cwd=tmp_path).split("\0")
        expected = [value in ("set", "true") for value in said[2::3]]
        assert [is_generated_or_vendored(tmp_path / name) for name in NAMES] == expected, files
        marked += sum(expected)
    assert marked > 100
