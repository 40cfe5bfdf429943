"""Moves files and renames headings at random, and looks for what was left behind."""

import posixpath
import re
import subprocess
from collections import Counter
from urllib.parse import unquote

from tests.links.projects import rename_in_editor
from tests.lsp.client import Client, Refused, at


def try_moves(clone, chance, count, build):
    counts, details = Counter(tried=0, refused=0, unnamed=0), []
    if build and not _builds(clone, build):
        return counts, ["the site does not build as it is"]
    before = _by_page(clone.first_findings)
    for old in _linked_paths(clone, chance)[:count]:
        clone.reset()
        folder, name = posixpath.split(old)
        new = posixpath.join(folder, chance.choice([f"moved/{name}", f"new-{name}"]))
        result = clone.run("move", old, new)
        counts["tried"] += 1
        if result.returncode:
            counts["refused"] += 1
            details.append(f"{old}: {result.stderr.strip()}")
            continue
        places = _new_findings(clone, before, old, new) + _still_holding(clone, old)
        named = set(re.findall(r"[^\s:]+:\d+", result.stdout + result.stderr))
        left = [f"{place}: {what}" for place, what in places if place.split()[-1] not in named]
        if build and not named and not _builds(clone, build):
            left.append("the build fails")
        counts["unnamed"] += len(left)
        details += [f"{old} to {new}: {line}" for line in left]
    return counts, details


def try_renames(clone, chance, count):
    counts, details = Counter(tried=0, refused=0, unnamed=0), []
    before = _by_page(clone.first_findings)
    for page, line in _linked_headings(clone, chance)[:count]:
        clone.reset()
        counts["tried"] += 1
        with Client([clone.program.absolute().with_name("marktidy-lsp")]) as client:
            try:
                rename_in_editor(client, clone.folder / page, at(line, 4), 'A "new" name')
            except Refused as refusal:
                counts["refused"] += 1
                details.append(f"{page}:{line + 1}: {refusal}")
                continue
        left = _new_findings(clone, before)
        counts["unnamed"] += len(left)
        details += [f"{page}:{line + 1}: {place}: {what}" for place, what in left]
    return counts, details


def _linked_paths(clone, chance):
    """Files whose name stands in a link, and now and then the folder of one."""
    by_stem = {}
    for name in clone.files:
        by_stem.setdefault(_stem(name), []).append(name)
    paths = []
    for link in clone.random_links(chance):
        if files := by_stem.get(_stem(unquote(link.address.partition("#")[0]))):
            file = max(files, key=lambda name: len(posixpath.commonprefix([name, link.page])))
            is_folder_moved = file.count("/") > 2 and chance.random() < 0.25
            paths.append(posixpath.dirname(file) if is_folder_moved else file)
    return list(dict.fromkeys(paths))


def _linked_headings(clone, chance):
    """The page and line of headings whose words are those of some link's fragment."""
    wanted = {_letters(link.address.partition("#")[2]) for link in clone.random_links(chance)} - {
        ""
    }
    headings = [
        (page, number)
        for page in clone.pages
        for number, line in enumerate(clone.lines_of(page))
        if line.startswith("## ") and _letters(line) in wanted
    ]
    chance.shuffle(headings)
    return headings


def _new_findings(clone, before, old="", new=""):
    """All findings of each page that has more than it had."""
    found = []
    for page, rows in _by_page(clone.findings()).items():
        was = old + page.removeprefix(new) if page.startswith(new) else page
        if len(rows) > len(before.get(was, ())):
            known = {row["message"] for row in before.get(was, ())}
            fresh = [row for row in rows if row["message"] not in known] or rows
            found += [(f"{page}:{row['line']}", row["message"]) for row in fresh]
    return found


def _still_holding(clone, old):
    """The lines of text that spell the old path from the project's root."""
    if "/" not in old:
        return []
    command = ["git", "-c", "core.quotePath=false", "grep", "-InF", "--untracked", "-e", old]
    output = subprocess.run(command, cwd=clone.folder, capture_output=True, check=False).stdout
    whole_path = re.compile(rf"(?<![\w./-])(?:\.{{0,2}}/)*{re.escape(old)}(?![\w-]|\.\w)")
    rows = (row.split(":", 2) for row in output.decode(errors="replace").split("\n") if row)
    return [
        (f"{name}:{line}", text.strip()[:120])
        for name, line, text in rows
        if whole_path.search(text)
    ]


def _builds(clone, command):
    result = subprocess.run(command, shell=True, cwd=clone.folder, capture_output=True, check=False)
    return result.returncode == 0


def _by_page(findings):
    found = {}
    for row in findings:
        found.setdefault(row["path"], []).append(row)
    return found


def _stem(path):
    return posixpath.basename(path.rstrip("/")).partition(".")[0] or None


def _letters(text):
    return re.sub(r"[\W_]", "", unquote(text).lower())
