"""A clone of somebody's project that trials may change, and its links as cmark-gfm reads them."""

import json
import re
import subprocess
from functools import cached_property
from html import unescape
from typing import NamedTuple
from urllib.parse import unquote

from tests.support import git, github_html

# The address of an inline link, a picture or a definition, unless it leads to another host.
_ADDRESS = re.compile(r"(?:\]\(|^ {0,3}\[[^\]^]+\]: +)(?![\w+-]+:|//)([^\s()<>{}$\\]+)(?=[\s)]|$)")
_WIKI_ADDRESS = re.compile(r"\[\[([^\[\]|\\]+)")
_CODE_OR_COMMENT = re.compile(r"<code.*?</code>|<!--.*?-->|\{/\*.*?\*/\}", re.DOTALL)


class Link(NamedTuple):
    page: str
    line: int
    column: int
    address: str


class Check(NamedTuple):
    findings: list[dict]
    unjudged: list[dict]
    # How many links were judged.
    checked: int


class Clone:
    def __init__(self, original, folder, program):
        self.folder, self.program = folder, program
        git("clone", "--shared", "--quiet", original.resolve(), folder, cwd=folder.parent)
        for remote in git("remote", cwd=original).split()[:1]:
            address = git("remote", "get-url", remote, cwd=original).strip()
            self.git("remote", "set-url", "origin", address)
        self.files = self.git("ls-files", "-z").split("\0")[:-1]
        self.pages = [
            name
            for name in self.files
            if name.endswith((".md", ".mdx")) and not (folder / name).is_symlink()
        ]

    def git(self, *arguments):
        return git("-c", "core.quotePath=false", *arguments, cwd=self.folder)

    def reset(self):
        self.git("reset", "--hard", "--quiet")
        self.git("clean", "--force", "-dx", "--quiet")

    def run(self, *arguments, program=None):
        command = [(program or self.program).absolute(), *arguments]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)

    def check(self, program=None):
        result = self.run("check", "--hints", "--output-format", "json", ".", program=program)
        rows = json.loads(result.stdout or "[]")
        count = re.search(r"(\d+) links? checked", result.stderr.replace(",", ""))
        return Check(
            findings=[row for row in rows if row["severity"] != "hint"],
            unjudged=[row for row in rows if row["code"] == "unjudged-link"],
            checked=int(count[1]) if count else 0,
        )

    def findings(self):
        return self.check().findings

    @cached_property
    def first_check(self):
        """The check of the project as it came. Ask before changing it."""
        return self.check()

    @property
    def first_findings(self):
        return self.first_check.findings

    def lines_of(self, page):
        return (self.folder / page).read_bytes().decode(errors="surrogateescape").split("\n")

    def links_of(self, page):
        """The page's links into the project. marktidy's own reading plays no part."""
        lines = self.lines_of(page)
        source = "\n".join(lines).encode(errors="replace").decode()
        shown = unquote(unescape(_CODE_OR_COMMENT.sub("", github_html(source))))
        forms = {_ADDRESS: '="{}"'}
        if any(name.endswith(".obsidian") for name in self._folders):
            forms[_WIKI_ADDRESS] = "[[{}"
        return [
            Link(page, number, found.start(1), found[1])
            for number, line in enumerate(lines)
            for pattern, as_shown in forms.items()
            for found in pattern.finditer(line)
            if as_shown.format(unquote(found[1])) in shown and source.count(found[0]) == 1
        ]

    @cached_property
    def _folders(self):
        return {name.rpartition("/")[0] for name in self.files}

    def random_links(self, chance):
        """Every link that stands once in its page, in a random order."""
        return chance.sample(self._links, len(self._links))

    @cached_property
    def _links(self):
        return [link for page in self.pages for link in self.links_of(page)]
