"""Whether a missing path is one slip of the hand from a file that exists."""

import posixpath
import re

from marktidy.flavors.routing.routes import Files, relative

# In a shorter name, one letter makes another word: `api` and `app`.
_SHORTEST = 4


def is_one_slip_from_a_file(path: str, top: str, files: Files) -> bool:
    """Whether one letter's change in a name below `top` leads to a file, in any extension."""
    folder, names = top, relative(path, top).split("/")
    while len(names) > 1 and files.kind(f"{folder}/{names[0]}") == "folder":
        folder = f"{folder}/{names.pop(0)}"
    wanted, rest = names[0] if names[1:] else _stem(names[0]), names[1:]
    for name, kind in files.names_in(folder).items():
        is_slip = _is_slip(wanted, name if kind == "folder" else _stem(name))
        if is_slip and (not rest or _has_namesake("/".join([folder, name, *rest]), files)):
            return True
    return False


def is_within_slips(slips: int, one: str, other: str) -> bool:
    """Whether at most so many letters were added, dropped, changed or swapped.

    `v2` is no slip for `v1`.
    """
    return _is_near(slips, one, other) and re.findall(r"\d+", one) == re.findall(r"\d+", other)


def _is_slip(written: str, real: str) -> bool:
    return written != real and len(real) >= _SHORTEST and is_within_slips(1, written, real)


def _is_near(slips: int, one: str, other: str) -> bool:
    if one == other or not slips or abs(len(one) - len(other)) > slips:
        return one == other
    same = len(posixpath.commonprefix([one, other]))
    one, other = one[same:], other[same:]
    rests = [(one[1:], other[1:]), (one[1:], other), (one, other[1:])]
    if one[:2] == other[1::-1]:
        rests.append((one[2:], other[2:]))
    return any(_is_near(slips - 1, *rest) for rest in rests)


def _has_namesake(path: str, files: Files) -> bool:
    folder, name = posixpath.split(path)
    return _stem(name) in map(_stem, files.names_in(folder))


def _stem(name: str) -> str:
    return posixpath.splitext(name)[0]
