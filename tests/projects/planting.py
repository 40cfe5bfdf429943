"""Spoils a project's own links at random, and counts those that `check` reports."""

import re
from itertools import dropwhile, islice, takewhile

# The last name of a path without its extension, or a fragment.
_LAST_NAME = re.compile(r"([^/.#?]+)[^/#]*/?$")
_FRAGMENT = re.compile(r"#([^/!].*)")
_ITEM = re.compile(r"\s*(?:[-*+]|\d+[.)]) ")
_VENDOR_FOLDER = re.compile(r"(?:^|/)(?:_?vendor|third_party|bower_components|node_modules)/")


def plant_faults(clone, chance, count):
    taken, vendored = _places(clone, clone.first_findings), _vendored_pages(clone)
    planted = {}
    for link in clone.random_links(chance):
        place = link.page, link.line
        is_wanted = len(planted) < count and place not in taken and link.page not in vendored
        if is_wanted and (new := _spoiled(link.address, chance)):
            _replace(clone, link, new)
            taken.add(place)
            planted[place] = new
    check = clone.check()
    reported = _places(clone, check.findings)
    doubts = {(row["path"], row["line"] - 1): row["message"] for row in check.unjudged}
    missed = [
        f"missed {page}:{line + 1}: {doubts.get((page, line), address)}"
        for (page, line), address in sorted(planted.items())
        if (page, line) not in reported
    ]
    return {"links": len(planted), "found": len(planted) - len(missed)}, missed


def _vendored_pages(clone):
    """The copies of other projects' pages, which nobody expects to be checked."""
    marked = clone.git("ls-files", ":(attr:linguist-vendored)", ":(attr:linguist-vendored=true)")
    return {*marked.splitlines(), *filter(_VENDOR_FOLDER.search, clone.pages)}


def _places(clone, findings):
    """The pages and lines that the findings are about. A stale TOC stands for all its entries."""
    places = set()
    for row in findings:
        page, line = row["path"], row["line"] - 1
        places.add((page, line))
        if row["code"] == "stale-toc":
            below = islice(enumerate(clone.lines_of(page)), line, None)
            from_list = dropwhile(lambda each: not _ITEM.match(each[1]), below)
            entries = takewhile(lambda each: _ITEM.match(each[1]) or not each[1].strip(), from_list)
            places.update((page, number) for number, _ in entries)
    return places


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
