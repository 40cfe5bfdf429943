"""Holds marktidy's fixes against those that maintainers made, mined from projects' histories.

    python -m tests.projects.mending FOLDER…

A sample is a link whose address a commit changed, and nothing else in its line. It counts if
marktidy reports it in the commit before, and the maintainer's new address is live there.
"""

import argparse
import multiprocessing
import re
import tempfile
from collections import Counter
from itertools import islice
from pathlib import Path
from subprocess import CalledProcessError
from typing import NamedTuple

from marktidy.checks import findings
from marktidy.checks.links.link_inquiry import LinkInquiry
from marktidy.checks.links.link_verdicts import verdict_on
from marktidy.document import Edit
from marktidy.links.mentions import links
from marktidy.links.resolving import LIVE, LinkResolver
from marktidy.workspace.history.repository import library
from marktidy.workspace.snapshot import Workspace
from tests.support import git, write

_ABOUT_LINKS = r"link|anchor|404"
_ADDRESS = re.compile(r"""(?:(?<=\]\()|(?<=\]: )|(?<=href=")|(?<=src=")|(?<=ref "))([^\s()"]+)""")
_HUNK = re.compile(r"(?m)^@@ -(\d+)\S* \S+ @@.*\n((?:-.*\n)+)((?:\+.*\n)+)")
_FILE = re.compile(r"(?m)^diff --git .*\n(?:.*\n)*?--- a/(.*?)\t?\n")


class Sample(NamedTuple):
    page: str
    line: int
    column: int
    old: str
    new: str


def main():
    options, totals = _options(), Counter()
    library()
    for folder in options.folders:
        counts = Counter()
        for commit, sample, outcome, message in _trials(folder, options):
            counts.update(["reported", outcome])
            if options.show and not outcome.startswith("same"):
                print(f"  {outcome}: {commit[:9]} {sample.page} {sample.new}\n      {message}")
        print(f"{folder.name}: {dict(sorted(counts.items()))}", flush=True)
        totals += counts
    for name, count in sorted(totals.items()):
        print(f"{name}: {count} ({count / totals['reported']:.1%})")


def _trials(folder, options):
    with tempfile.TemporaryDirectory() as temporary:
        clone = Path(temporary).resolve() / "clone"
        git("clone", "--shared", "--no-checkout", "--quiet", folder.resolve(), clone, cwd=temporary)
        remote = git("config", "--default=", "remote.origin.url", cwd=folder).strip()
        git("remote", "set-url", "origin", remote or str(folder), cwd=clone)
        mined = list(islice(_mending_commits(clone), options.skip, options.skip + options.commits))
        for commit, samples in mined:
            _check_out(clone, f"{commit}^")
            # A process of its own for each commit, so that nothing is remembered of another.
            with multiprocessing.get_context("fork").Pool(1) as pool:
                judged = pool.apply(_judge_all, (clone, samples, options.links))
            yield from ((commit, *each) for each in judged)


def _check_out(clone, commit):
    try:
        git("checkout", "--quiet", "--force", "--detach", commit, cwd=clone)
    except CalledProcessError:
        # A clone may lack the largest files, of which only the names matter here.
        assert len(set(git("rev-parse", "HEAD", commit, cwd=clone).split())) == 1
        for name in git("ls-files", "--deleted", "-z", cwd=clone).split("\0")[:-1]:
            write(clone, {name: b""})


def _mending_commits(clone):
    """The newest first: each commit that speaks of links and changes only what is in files."""
    search = ["--no-merges", "-i", "-E", f"--grep={_ABOUT_LINKS}", "--max-count=500", "--format=%H"]
    for commit in git("log", *search, "--", "*.md", "*.mdx", cwd=clone).split():
        show = ["-c", "core.quotePath=false", "show", "--format=", "--no-renames", commit]
        changes = git(*show, "--name-status", cwd=clone).splitlines()
        is_edit = all(line.startswith("M") for line in changes)
        if is_edit and len(changes) <= 30:
            try:
                patch = git(*show, "--unified=0", "--", "*.md", "*.mdx", cwd=clone)
            except (UnicodeDecodeError, CalledProcessError):
                continue
            if samples := list(_samples_in(patch)):
                yield commit, samples


def _samples_in(patch):
    parts = _FILE.split(patch)[1:]
    for page, hunks in zip(parts[::2], parts[1::2], strict=True):
        for start, removed, added in _HUNK.findall(hunks):
            pairs = zip(removed.split("\n"), added.split("\n"), strict=False)
            for line, (old_line, new_line) in enumerate(pairs, int(start) - 1):
                old_parts, new_parts = (_ADDRESS.split(each[1:]) for each in (old_line, new_line))
                if old_parts[::2] != new_parts[::2]:
                    continue
                for found, new in zip(
                    _ADDRESS.finditer(old_line[1:]), new_parts[1::2], strict=True
                ):
                    if found[0] != new and not re.match(r"\w+:", found[0]):
                        yield Sample(page, line, found.start(), found[0], new)


def _judge_all(clone, samples, most):
    """The outcomes of the first few samples that count. One address is judged once."""
    workspace, judged = Workspace(), []
    for sample in list({each.old: each for each in samples}.values())[: 3 * most]:
        if len(judged) < most and (outcome := _judge(workspace, clone / sample.page, sample)):
            judged.append((sample, *outcome))
    return judged


def _judge(workspace, page, sample):
    snapshot = workspace.snapshot(page)
    document = snapshot.document(page.as_posix())
    place = (sample.line, sample.column)
    starts = [each.address_span.start for each in links(document)]
    if place not in starts:
        return None
    # A fix may respell the link's text too, which shifts the address.
    index = starts.index(place)
    edit = (list(links(document))[index].address_span, sample.new)
    theirs = _destination(document, snapshot, index, [edit])
    if theirs is None:
        return None
    settings = snapshot.project.settings_of(page.as_posix())
    found = findings(document, settings, snapshot, inquiry=LinkInquiry(reads_history=True))
    finding = next((each for each in found if each.span.start == place and each.target), None)
    if finding is None or not finding.fixes:
        return finding and ("none", finding.message)
    fix = finding.fixes[0]
    ours = _destination(document, snapshot, index, fix.edits())
    outcome = "same" if ours == theirs else "different"
    return outcome + (" fix" if fix.is_certain else " suggestion"), finding.message


def _destination(document, snapshot, index, edits):
    """The file and the heading that the link leads to after the edits, if it is live."""
    draft = document.draft([Edit(*edit) for edit in edits])
    link = next(islice(links(draft), index, None), None)
    resolver = LinkResolver(draft, snapshot)
    if link is None or verdict_on(resolver, link.address, link.inline.kind) != LIVE:
        return None
    route, fragment = resolver.route(link.address, link.inline.kind), link.address.fragment
    known = resolver.targets_of(route) if fragment else None
    target = known and known.find(fragment)
    # A page's title is the page.
    is_title = target and (target.heading, target.level) == (0, 1)
    return route.page or route.path, None if is_title else (target and target.anchor) or fragment


def _options():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    add = parser.add_argument
    add("folders", nargs="+", type=Path, metavar="FOLDER")
    add("--commits", type=int, default=30, help="How many mending commits to try in each project.")
    add("--skip", type=int, default=0, help="How many of the newest to pass over.")
    add("--links", type=int, default=3, help="The most links to take from one commit.")
    add("--show", action="store_true", help="Print each link that is not mended as it was.")
    return parser.parse_args()


if __name__ == "__main__":
    main()
