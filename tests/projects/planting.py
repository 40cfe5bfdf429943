"""Spoils a project's own links at random, and counts those that `check` reports."""

import re

# The last name of a path without its extension, or a fragment.
_LAST_NAME = re.compile(r"([^/.#?]+)[^/#]*/?$")
_FRAGMENT = re.compile(r"#([^/!].*)")


def plant_faults(clone, chance, count):
    taken = {(row["path"], row["line"] - 1) for row in clone.first_findings}
    planted = {}
    for link in clone.random_links(chance):
        place = link.page, link.line
        if len(planted) < count and place not in taken and (new := _spoiled(link.address, chance)):
            _replace(clone, link, new)
            taken.add(place)
            planted[place] = new
    reported = {(row["path"], row["line"] - 1) for row in clone.findings()}
    missed = [
        f"missed {page}:{line + 1}: {address}"
        for (page, line), address in sorted(planted.items())
        if (page, line) not in reported
    ]
    return {"links": len(planted), "found": len(planted) - len(missed)}, missed


def _spoiled(address, chance):
    """The address with a stray letter or another ending, in its path or its fragment."""
    parts = [_LAST_NAME.search(re.split("[#?]", address)[0]), _FRAGMENT.search(address)]
    if not any(parts):
        return None
    end = chance.choice([part for part in parts if part]).end(1)
    return address[:end] + chance.choice(["q", "-former"]) + address[end:]


def _replace(clone, link, address):
    lines = clone.lines_of(link.page)
    line = lines[link.line]
    lines[link.line] = line[: link.column] + address + line[link.column + len(link.address) :]
    (clone.folder / link.page).write_bytes("\n".join(lines).encode(errors="surrogateescape"))
