"""The docs' examples run, and their links lead somewhere."""

import doctest
import os
import re
import subprocess

import pytest

from tests.support import PYTHON_BIN, ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def examples(language):
    fence = re.compile(rf"^(`{{3,}}){language}\n(.*?)^\1$", re.DOTALL | re.MULTILINE)
    return [
        pytest.param(blocks, id=page.name)
        for page in PAGES
        if (blocks := [block for _, block in fence.findall(page.read_text(encoding="utf-8"))])
    ]


@pytest.mark.parametrize("blocks", examples("console"))
def test_console_examples(blocks, tmp_path):
    environment = os.environ | {"PATH": f"{PYTHON_BIN}{os.pathsep}{os.environ['PATH']}"}
    for example in re.split(r"(?m)^\$ ", "".join(blocks))[1:]:
        command, _, expected = example.partition("\n")
        result = subprocess.run(
            ["bash", "-c", command],
            cwd=tmp_path,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        assert result.stdout.rstrip("\n") == expected.rstrip("\n"), command


@pytest.mark.parametrize("blocks", examples("pycon"))
def test_python_examples(blocks):
    test = doctest.DocTestParser().get_doctest("\n".join(blocks), {}, "docs", None, 0)
    failed, attempted = doctest.DocTestRunner().run(test)
    assert attempted and not failed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_to_files_lead_somewhere(page):
    prose = re.sub(r"(?s)(`+).+?\1", "", page.read_text(encoding="utf-8"))
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
