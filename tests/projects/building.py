"""Moves files at random in the small sites of `sites.toml`, and builds each with its generator.

    python -m tests.projects.building [--modules FOLDER] [--moves N] [--seed S] [NAME ...]

The generators are those of `tests/sites/compare.py`, and Docusaurus also needs raw-loader. A move
that names something to mend is taken back. After all the others the site must build, with no dead
link and with every `IS…` word.
"""

import argparse
import os
import posixpath
import random
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from tests.links.projects import write_project
from tests.projects.output import dead_links
from tests.sites.compare import GENERATORS, OFFLINE
from tests.support import git, marktidy

SITES = tomllib.loads(Path(__file__).with_name("sites.toml").read_text("utf-8"))
_FOLDERS = ["", "", "shed", "shed/deep", "yard"]
_NAMES = ["{}", "{}", "new-{}", "my {}", "茶{}", "it's-{}"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=SITES)
    parser.add_argument("--modules", type=Path, help="The node_modules with the generator.")
    parser.add_argument("--moves", type=int, default=12)
    parser.add_argument("--seed", default="0")
    options, has_failed = parser.parse_args(), False
    for name in options.names:
        # Astro builds only a site that shares a folder with its modules.
        beside = options.modules.parent if SITES[name]["generator"] == "starlight" else None
        with tempfile.TemporaryDirectory(dir=beside) as temporary:
            folder = Path(temporary).resolve()
            git("init", cwd=folder)
            write_project(folder, SITES[name]["files"])
            log = _move_about(SITES[name], folder, random.Random(options.seed), options.moves)
            faults = _faults(SITES[name], folder, options.modules)
            kept = sum(line.startswith("moved") for line in log)
            print(f"{name}: {kept} moves, {len(log) - kept} taken back, {len(faults)} faults")
            print(*(line for line in log + faults if faults or "moved" not in line[:5]), sep="\n")
            has_failed |= bool(faults)
    sys.exit(has_failed)


def _move_about(site, folder, chance, count):
    """A line for each move."""
    log = []
    while len(log) < count:
        git("add", "--all", cwd=folder)
        git("commit", "--allow-empty", "--message=Move", cwd=folder)
        files = git("ls-files", "-z", cwd=folder).split("\0")
        top = chance.choice(site["folders"])
        old = chance.choice([f for f in files if f.startswith(top) and f not in site["fixed"]])
        if chance.random() < 0.2 and len(posixpath.dirname(old)) > len(top):
            old = posixpath.dirname(old)
        underscore, name = re.fullmatch(r"(_?)(.*)", posixpath.basename(old)).groups()
        name = underscore + chance.choice(_NAMES).format(name)
        new = posixpath.join(top, chance.choice(_FOLDERS), name)
        if (folder / new).exists() or new.startswith(f"{old}/"):
            continue
        result = marktidy("move", old, new, cwd=folder)
        if told := result.stderr.decode().partition("\n")[0]:
            git("reset", "--hard", cwd=folder)
            git("clean", "--force", "-d", cwd=folder)
        log.append(f"  {old}: {told}" if told else result.stdout.decode().partition("\n")[0])
    return log


def _faults(site, folder, modules):
    program, arguments, _ = GENERATORS[site["generator"]]
    if program.startswith("node_modules"):
        (folder / "node_modules").symlink_to(modules.resolve())
        shutil.copy(modules.parent / "package.json", folder)
    result = subprocess.run(
        [program, *arguments.split(), *site.get("strict", ())],
        cwd=folder,
        env=os.environ | OFFLINE | {"JEKYLL_NO_BUNDLER_REQUIRE": "1"},
        capture_output=True,
        text=True,
    )
    if result.returncode:
        return [f"the build fails: {(result.stdout + result.stderr)[-1500:]}"]
    built = "".join(path.read_text("utf-8") for path in (folder / "out").rglob("*.html"))
    words = set(re.findall(r"\bIS[a-z]+", "\n".join(site["files"].values())))
    lost = [f"{word} is in no page" for word in sorted(words) if word not in built]
    return lost + [f"{page}: {address} is dead" for page, address in dead_links(folder / "out")]


if __name__ == "__main__":
    main()
