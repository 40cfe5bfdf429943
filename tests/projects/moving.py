"""Moves files and renames headings at random, and looks for what was left behind."""

import posixpath
import re
import subprocess
from collections import Counter
from urllib.parse import unquote

from tests.links.projects import rename_in_editor
from tests.lsp.client import Client, Refused, at
from tests.projects.output import dead_links


def try_moves(clone, chance, count, build, output):
    counts, details = Counter(tried=0, refused=0, unnamed=0), []
    dead = _dead_after_build(clone, build, output) if build else 0
    if dead is None:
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
        named = named_places(result.stderr)
        left = [f"{place}: {what}" for place, what in places if place not in named]
        if build and not named:
            now = _dead_after_build(clone, build, output)
            if now is None or now > dead:
                left.append("the build fails" if now is None else f"{now - dead} more dead links")
        counts["unnamed"] += len(left)
        counts["named"] += len(named)
        details += [f"{old} to {new}: UNNAMED {line}" for line in left]
        # To be read for noise.
        details += [f"{old}: named {place}: {_line_at(clone, place)}" for place in named[:3]]
    return counts, sorted(details, key=lambda line: "UNNAMED" not in line)


def named_places(told):
    """Each `path:line` that a move has left to the writer."""
    return re.findall(r"(?m)^(.+?:\d+): ", told)


def _line_at(clone, place):
    page, _, line = place.rpartition(":")
    is_text = (clone.folder / page).is_file()
    return clone.lines_of(page)[int(line) - 1].strip()[:120] if is_text else ""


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
            told = " ".join(client.messages)
        left = [(place, what) for place, what in _new_findings(clone, before) if place not in told]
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


def _dead_after_build(clone, command, output):
    """How many links are dead in the `output` folder, or None if the build fails."""
    result = subprocess.run(command, shell=True, cwd=clone.folder, capture_output=True, check=False)
    if result.returncode:
        return None
    return len(dead_links(clone.folder / output)) if output else 0


def _by_page(findings):
    found = {}
    for row in findings:
        found.setdefault(row["path"], []).append(row)
    return found


def _stem(path):
    return posixpath.basename(path.rstrip("/")).partition(".")[0] or None


def _letters(text):
    return re.sub(r"[\W_]", "", unquote(text).lower())
