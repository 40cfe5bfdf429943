"""Moves files and renames headings at random, and looks for what was left behind."""

import posixpath
import re
import subprocess
from collections import Counter
from urllib.parse import unquote

from tests.links.projects import name_of, rename_in_editor
from tests.lsp.client import Client, Refused, at, capabilities
from tests.projects.output import dead_links

_LISTS_PLACES = capabilities() | {"experimental": {"marktidyUnmended": True}}


def try_moves(clone, chance, count, build, output):
    counts, details = Counter(tried=0, refused=0, unnamed=0), []
    dead = _dead_after_build(clone, build, output) if build else Counter()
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
        if new.endswith(f"new-{name}") and _is_only(clone, name):
            details += _to_read(clone, old, rf"/{re.escape(_stem(name) or name)}", named)
        if build and (harm := _harm(dead, _dead_after_build(clone, build, output))):
            # Whether what was named accounts for it takes a reader.
            left += [harm] * (not named)
            details += [f"{old} to {new}: {harm}"] * bool(named)
        counts["unnamed"] += len(left)
        counts["named"] += len(named)
        details += [f"{old} to {new}: UNNAMED {line}" for line in left]
        details += _as_named(clone, old, named)
    return counts, sorted(details, key=lambda line: "UNNAMED" not in line)


def named_places(told):
    """Each `path:line` that a move has left to the writer."""
    return re.findall(r"(?m)^(.+?:\d+): ", told)


def _as_named(clone, what, named):
    """To be read for noise."""
    return [f"{what}: named {place}: {_line_at(clone, place)}" for place in named[:3]]


def _to_read(clone, what, name, named):
    """The first lines that still hold a name and were not named. Some mean something else."""
    rows = _lines_with(clone, rf"{name}(?![\w-])")
    return [f"{what}: not named {place}: {text}" for place, text in rows if place not in named][:3]


def _is_only(clone, name):
    """Whether no other file or folder has that name."""
    paths = {
        f"/{file}/".partition(f"/{name}/")[0] for file in clone.files if name in file.split("/")
    }
    return len(paths) == 1


def _harm(before, after):
    if after is None:
        return "the build fails"
    more = after.total() - before.total()
    return f"{more} more dead links, as {next(iter(after - before))}" if more > 0 else ""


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
        title = clone.lines_of(page)[line][3:].strip()
        server = clone.program.absolute().with_name("marktidy-lsp")
        with Client([server], capabilities=_LISTS_PLACES) as client:
            try:
                rename_in_editor(client, clone.folder / page, at(line, 4), 'A "new" name')
            except Refused as refusal:
                counts["refused"] += 1
                details.append(f"{page}:{line + 1}: {refusal}")
                continue
            named = [
                f"{name_of(place['uri'], clone.folder)}:{place['line'] + 1}"
                for told in client.sent("marktidy/unmended")
                for place in told["places"]
            ]
        heading = f"{page}:{line + 1}"
        left = [(place, what) for place, what in _new_findings(clone, before) if place not in named]
        counts["unnamed"] += len(left)
        counts["named"] += len(named)
        details += [f"{heading}: UNNAMED {place}: {what}" for place, what in left]
        details += _as_named(clone, heading, named)
        words = "-".join(re.findall(r"\w+", title.lower()))
        details += _to_read(clone, heading, rf"{re.escape(_stem(page))}[\w./]*#{words}", named)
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
    return _lines_with(clone, rf"(?<![\w./-])(?:\.{{0,2}}/)*{re.escape(old)}(?![\w-]|\.\w)")


def _lines_with(clone, pattern):
    """The place and the text of each line in the project that matches."""
    command = ["git", "-c", "core.quotePath=false", "grep", "-InP", "--untracked", "-e", pattern]
    result = subprocess.run(command, cwd=clone.folder, capture_output=True, check=False)
    assert not result.stderr, result.stderr
    rows = (row.split(":", 2) for row in result.stdout.decode(errors="replace").split("\n") if row)
    return [(f"{name}:{line}", _around(pattern, text)) for name, line, text in rows]


def _around(pattern, text):
    found = re.search(pattern, text)
    return text[max(0, found.start() - 70) if found else 0 :].strip()[:140]


def _dead_after_build(clone, command, output):
    """How often each address is dead in the `output` folder, or None if the build fails."""
    result = subprocess.run(command, shell=True, cwd=clone.folder, capture_output=True, check=False)
    if result.returncode:
        return None
    return Counter(address for _, address in (dead_links(clone.folder / output) if output else ()))


def _by_page(findings):
    found = {}
    for row in findings:
        found.setdefault(row["path"], []).append(row)
    return found


def _stem(path):
    return posixpath.basename(path.rstrip("/")).partition(".")[0] or None


def _letters(text):
    return re.sub(r"[\W_]", "", unquote(text).lower())
