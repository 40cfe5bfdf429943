"""In a random project, every link leads to the same content after any rename or move.

The judge shares no code with marktidy: cmark-gfm finds the links, and the disk follows them.
"""

import os
import posixpath
import random
import re
from html import unescape
from urllib.parse import quote, unquote

from tests.links.projects import move_in_editor, read_project, rename_in_editor, write_project
from tests.lsp.client import at
from tests.support import github_html

FOLDERS = ["", "docs/", "docs/deep/", "my notes/", "茶/"]
NAMES = ["a", "b c", "水", "d_e", "f(1)", "README"]
TITLES = ["Use", "Use", "Beds", "茶 pots", "Use 1"]
FORMS = [
    "[x]({})",
    "![x]({} 'title')",
    "> - 😀 [x\n>   y](<{}>)",
    "| `a\\|b` | [x]({}) |\n| - | - |",
    '<p><a href="{}">x</a></p>',
    "[x][{n}]\n\n[{n}]: {}",
    "[![i](https://far.example/i.png)]({})",
]


def anchors_of(text):
    """The number in the line under each heading, by the heading's anchor."""
    found = {}
    for title, number in re.findall(r"(?m)^## (.*?)\r?\n\r?\n(\d+)", text):
        anchor = slug = title.lower().replace(" ", "-")
        count = 0
        while anchor in found:
            anchor = f"{slug}-{(count := count + 1)}"
        found[anchor] = number
    return found


def random_project(chance):
    pages = list({chance.choice(FOLDERS) + chance.choice(NAMES) + ".md": 0 for _ in range(7)})
    numbers = iter(range(10_000))
    files = {
        page: f"{next(numbers)}\n\n"
        + "".join(f"## {chance.choice(TITLES)}\n\n{next(numbers)}\n\n" for _ in range(3))
        for page in pages
    }
    for page in pages:
        for n in range(5):
            target = chance.choice(pages)
            path = posixpath.relpath("/" + target, "/" + posixpath.dirname(page))
            path = chance.choice([path, path, "./" + path, "/" + target])
            path = chance.choice([quote(path), path.replace(" ", "%20")])
            fragment = chance.choice(["", "#" + chance.choice(list(anchors_of(files[target])))])
            address = fragment if fragment and target == page and n % 2 else path + fragment
            files[page] += chance.choice(FORMS).format(address, n=f"r{n}") + "\n\n"
        if chance.random() < 0.3:
            files[page] = "\ufeff" + files[page].replace("\n", "\r\n")
    return files


def reached(folder):
    """By each page's number, the number of the page or section that each of its links reaches."""
    files, found = read_project(folder), {}
    for page, text in files.items():
        own = found[re.search(r"\d+", text)[0]] = []
        for address in re.findall(r'(?:href|src)="(?!https)([^"]*)"', github_html(text)):
            path, _, fragment = map(unquote, unescape(address).partition("#"))
            start = "" if path.startswith("/") else posixpath.dirname(page)
            target = files[
                posixpath.normpath(posixpath.join(start, path.lstrip("/"))) if path else page
            ]
            own.append(anchors_of(target)[fragment] if fragment else re.search(r"\d+", target)[0])
    return found


def test_every_link_leads_to_the_same_content(editor, tmp_path, rounds=25):
    for seed in range(rounds):
        chance = random.Random(seed)
        (folder := tmp_path / str(seed)).mkdir()
        before = reached(write_project(folder, random_project(chance)))
        assert all(len(links) == 5 for links in before.values())
        for _ in range(6):
            files = read_project(folder)
            page = chance.choice(sorted(files))
            if chance.random() < 0.4:
                line = chance.choice([2, 6, 10])
                rename_in_editor(editor, folder / page, at(line, 3), chance.choice(TITLES))
            else:
                old = chance.choice([page, posixpath.dirname(page) or page])
                new = chance.choice(FOLDERS) + chance.choice(NAMES) + ".md" * (old == page)
                if not (os.path.lexists(folder / new) or new.startswith(old + "/")):
                    move_in_editor(editor, folder, [(old, new)])
            assert reached(folder) == before, seed
