"""Whether a missing path is one slip of the hand from a file that exists."""

import posixpath
import re

from marktidy.flavors.routes import Files, relative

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


def _is_slip(written: str, real: str) -> bool:
    """Whether one letter was added, dropped, changed or swapped. `v2` is no slip for `v1`."""
    if written == real or len(real) < _SHORTEST or abs(len(written) - len(real)) > 1:
        return False
    if re.findall(r"\d+", written) != re.findall(r"\d+", real):
        return False
    same = len(posixpath.commonprefix([written, real]))
    one, other = written[same:], real[same:]
    is_swap = one[:2] == other[1::-1] and one[2:] == other[2:]
    return is_swap or one[1:] in (other, other[1:]) or one == other[1:]


def _has_namesake(path: str, files: Files) -> bool:
    folder, name = posixpath.split(path)
    return _stem(name) in map(_stem, files.names_in(folder))


def _stem(name: str) -> str:
    return posixpath.splitext(name)[0]
