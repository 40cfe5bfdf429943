"""Lays out the sites of the `.toml` files, and asks marktidy what their generators are asked."""

import re
import tomllib
from pathlib import Path

from marktidy.checks import findings
from marktidy.headings.headings import headings
from marktidy.workspace.snapshot import Workspace
from tests.links.projects import write_project

PROJECTS = tomllib.loads(Path(__file__).with_name("projects.toml").read_text("utf-8"))
PROJECTS |= tomllib.loads(Path(__file__).with_name("jekyll.toml").read_text("utf-8"))
PROJECTS |= tomllib.loads(Path(__file__).with_name("options.toml").read_text("utf-8"))
HEADINGS = PROJECTS.pop("headings").splitlines()
BUILT = Path(__file__).with_name("built.json")


def headings_of(project):
    return [
        each for each in HEADINGS if not any(map(each.__contains__, project.get("without", ())))
    ] + project.get("more_headings", "").splitlines()


def lay_out(project, folder):
    """The text of each link is `L` and its index."""
    files = dict(project["files"])
    files[project["headings"]] = "".join(f"## {each}\n\n" for each in headings_of(project))
    for page, addresses in project.get("links", {}).items():
        files[page] = "".join(f"{_link(f'L{n}', each)}\n\n" for n, each in enumerate(addresses))
    for name, text in files.items():
        # Starlight builds no page without a title, and Jekyll none without front matter.
        needs_title = "content/docs/" in name or name in project.get("front_matter", ())
        if needs_title and not text.startswith("---"):
            files[name] = "---\ntitle: x\n---\n\n" + text
    return write_project(folder, files)


def _link(text, address):
    if address[0] == "<":
        return f'<a href="{address[1:]}">{text}</a>'
    return f"![{text}]({address[1:]})" if address[0] == "!" else f"[{text}]({address})"


def opened(page):
    snapshot = Workspace().snapshot(page)
    return snapshot.document(page.as_posix()), snapshot


def our_anchors(project, folder):
    return [each.anchor for each in headings(opened(folder / project["headings"])[0])]


def our_dead_links(project, folder):
    dead = []
    for page, addresses in project.get("links", {}).items():
        document, snapshot = opened(folder / page)
        for found in findings(
            document, snapshot.project.settings_of((folder / page).as_posix()), snapshot
        ):
            dead.append(
                addresses[int(re.search(r"L(\d+)", document.lines[found.span.start.line])[1])]
            )
    return dead
