"""Where the tests find their inputs and tools, and the independent judge of Markdown."""

import shutil
import subprocess
import sys
import sysconfig
import tomllib
from pathlib import Path

import cmarkgfm
import pytest
from cmarkgfm.cmark import Options

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"
TOOLS = ROOT / ".tools"
NODE_BIN = ROOT / "tests/node_modules/.bin"
PYTHON_BIN = Path(sysconfig.get_path("scripts"))
IS_WINDOWS = sys.platform == "win32"


def cases(name):
    """The cases of `tests/cases/NAME.toml`, as pytest parameters."""
    found = tomllib.loads((ROOT / f"tests/cases/{name}.toml").read_text(encoding="utf-8"))
    return [pytest.param(case | {"id": key}, id=f"{name}/{key}") for key, case in found.items()]


def cases_with(key):
    """The cases of all files that have the key."""
    names = sorted(path.stem for path in (ROOT / "tests/cases").glob("*.toml"))
    return [case for name in names for case in cases(name) if key in case.values[0]]


def required(path):
    """The path, or a skipped test where other people's files or programs are absent."""
    if not Path(path).exists():
        pytest.skip(f"{path} is not on this machine")
    return Path(path)


def program(name):
    """The program's path, or a skipped test where it is absent, as Git is under Wine."""
    return shutil.which(name) or pytest.skip(f"{name} is not on the PATH")


def symlink(link, target):
    """Makes a symbolic link, or skips the test."""
    if IS_WINDOWS:
        pytest.skip("symbolic links need a privilege on Windows, and Wine makes none")
    link.symlink_to(target)


def corpus():
    return sorted(required(SHARED / "corpus").glob("*.md"))


def spec_examples(*names):
    """(Markdown, HTML) for each example of the named specs, or of all of them."""
    folder = required(SHARED / "spec")
    for path in [folder / name for name in names] or sorted(folder.glob("*.txt")):
        for example in path.read_text(encoding="utf-8").split("`" * 32 + " example")[1:]:
            body = example.split("`" * 32)[0].partition("\n")[2].replace("→", "\t")
            markdown, _, html = ("\n" + body).partition("\n.\n")
            yield markdown[1:] + "\n", html


def github_html(markdown):
    """What cmark-gfm, GitHub's parser, makes of the text."""
    return cmarkgfm.markdown_to_html_with_extensions(
        markdown,
        options=Options.CMARK_OPT_UNSAFE | Options.CMARK_OPT_FOOTNOTES,
        extensions=["table", "strikethrough", "autolink", "tasklist"],
    )


def marktidy(*arguments, input=b"", cwd=None):
    """Runs the command. Its output comes back as bytes."""
    command = [PYTHON_BIN / "marktidy", *arguments]
    content = input.encode() if isinstance(input, str) else input
    return subprocess.run(command, input=content, capture_output=True, cwd=cwd, check=False)


def git(*arguments, cwd):
    """Runs Git with none of the user's settings that could change its answer."""
    settings = ["core.excludesFile=", "commit.gpgSign=false", "user.name=Test", "user.email=t@test"]
    options = [part for setting in settings for part in ("-c", setting)]
    command = [program("git"), *options, *arguments]
    return subprocess.run(command, cwd=cwd, capture_output=True, check=True).stdout.decode()


def write(folder, files):
    """Saves each text, or bytes, under its name."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)


def node_docs():
    """The Node.js API reference: real Markdown that nobody here tuned for."""
    return sorted(required(TOOLS / "nodejs-doc").glob("*.md"))
