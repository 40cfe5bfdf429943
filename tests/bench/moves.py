"""How the cost of a folder's move grows with the project, its proof and its search included."""

import random
import resource
import subprocess

from tests.bench.measure import figure, print_table
from tests.bench.servers import workspace
from tests.links.projects import write_project
from tests.support import PYTHON_BIN

_SIZES = (1_000, 10_000)
# Each folder has pages of the same names, and a tenth of all folders are in the one that moves.
_PAGES_IN_FOLDER, _TOP_FOLDERS, _LINKS = 20, 10, 5
# The configuration, the folder of pages, and the forms of a link.
_PROJECTS = {
    "Obsidian": ({".obsidian/app.json": "{}"}, "notes", ["[[{near}]]", "[[notes/{path}#Step]]"]),
    "Hugo": (
        {"hugo.toml": 'baseURL = "https://example.com/"\n'},
        "content",
        ["[a](/{path}/#step)", '[a]({{{{< ref "/{path}.md" >}}}})'],
    ),
}


def run(sizes=_SIZES):
    rows = []
    for name, project in _PROJECTS.items():
        small, large = (_cpu_time_of_move(pages, *project) for pages in sizes)
        rows.append([name, small, large, f"{figure(large / small)}x"])
    header = ["Project", *(f"{pages:,} pages" for pages in sizes), "Growth"]
    print_table("`move` of a tenth of the pages: CPU time, ms", header, rows)


def _cpu_time_of_move(pages, configuration, top, forms):
    with workspace() as folder:
        write_project(folder, configuration | _pages(pages, top, forms))
        command = [PYTHON_BIN / "marktidy", "move", f"{top}/top0", f"{top}/moved"]
        before = _cpu_time()
        result = subprocess.run(command, cwd=folder, capture_output=True, check=True)
        assert result.stdout.count(b"mended") > pages // 10 and not result.stderr, result.stderr
        return (_cpu_time() - before) * 1000


def _pages(count, top, forms):
    chance = random.Random(1)
    places = (divmod(number, _PAGES_IN_FOLDER) for number in range(count))
    paths = [f"top{part % _TOP_FOLDERS}/part{part}/page{page}" for part, page in places]
    return {
        f"{top}/{path}.md": "---\ntitle: A page\n---\n\n## Step\n\n"
        + "".join(
            f"Some words on {chance.choice(forms).format(path=to, near=to.partition('/')[2])}.\n\n"
            for to in chance.choices(paths, k=_LINKS)
        )
        for path in paths
    }


def _cpu_time():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
