"""Tries marktidy on Git checkouts of other people's projects, each in a temporary clone."""

import argparse
import difflib
import random
import tempfile
from collections import Counter
from pathlib import Path

from tests.projects.clone import Clone
from tests.projects.moving import try_moves, try_renames
from tests.projects.planting import plant_faults
from tests.support import PYTHON_BIN

TRIALS = ("findings", "planted", "format", "moves", "renames")


def main():
    options = _options()
    totals = Counter()
    for folder in options.folders:
        print(f"\n## {folder.resolve().name}", flush=True)
        with tempfile.TemporaryDirectory() as temporary:
            clone = Clone(folder, Path(temporary, folder.resolve().name), options.program)
            for trial in options.only or TRIALS:
                chance = random.Random(f"{options.seed} {trial}")
                counts, details = _run(trial, clone, chance, options)
                print(f"{trial}: {_listed(counts)}", flush=True)
                for line in details[: options.show]:
                    print(f"    {line}")
                totals.update({f"{trial} {name}": count for name, count in counts.items()})
                clone.reset()
    print(f"\nIn all: {_listed(totals)}")


def _run(trial, clone, chance, options):
    """What the trial counted, and a line for each thing that a person should look at."""
    if trial == "planted":
        return plant_faults(clone, chance, options.faults)
    if trial == "moves":
        return try_moves(clone, chance, options.moves, options.build, options.output)
    if trial == "renames":
        return try_renames(clone, chance, options.moves)
    answer = _findings if trial == "findings" else _formatting
    counts, lines = answer(clone, options.program)
    if not options.against:
        # In a random order, the lines that are shown are a fair sample.
        return counts, chance.sample(lines, len(lines))
    _, other = answer(clone, options.against)
    changes = [line for line in difflib.unified_diff(other, lines, n=0) if line[0] in "+-"][2:]
    added = sum(line[0] == "+" for line in changes)
    return counts | {"new": added, "gone": len(changes) - added}, changes


def _findings(clone, program):
    found, unjudged, checked = (
        clone.first_check if program == clone.program else clone.check(program)
    )
    lines = [f"{row['path']}:{row['line']}: {row['code']} {row['message']}" for row in found]
    counts = {"links checked": checked, "not judged": len(unjudged), "all": len(found)}
    return counts | Counter(row["code"] for row in found), sorted(lines)


def _formatting(clone, program):
    clone.run("format", ".", program=program)
    lines = clone.git("diff", "--numstat").splitlines()
    clone.reset()
    return {"files changed": len(lines)}, lines


def _listed(counts):
    return ", ".join(f"{name} {count}" for name, count in counts.items())


def _options():
    parser = argparse.ArgumentParser(prog="tests/projects/run", description=__doc__)
    add = parser.add_argument
    add("folders", nargs="+", type=Path, metavar="FOLDER")
    add("--only", action="append", choices=TRIALS, help="Run this trial alone. May be repeated.")
    add("--program", type=Path, default=PYTHON_BIN / "marktidy", help="The build to try.")
    add("--against", type=Path, help="Another build: show how findings and formatting differ.")
    add("--faults", type=int, default=40, help="How many links to spoil in each project.")
    add("--moves", type=int, default=3, help="How many moves, and how many renames, in each.")
    add("--build", help="A shell command that builds the site. It must pass after each move too.")
    add("--output", help="The folder that it builds into. No move may add a dead link there.")
    add("--seed", default="0")
    add("--show", type=int, default=10, help="The most lines of detail for each trial.")
    return parser.parse_args()


main()
