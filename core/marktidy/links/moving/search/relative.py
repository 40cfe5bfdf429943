"""Finds the paths in a moved file that count from the folder that it leaves."""

import posixpath
from collections.abc import Iterator
from urllib.parse import unquote

from marktidy.flavors.routing.routes import joined
from marktidy.links.moving.future import MovedFiles
from marktidy.links.moving.search.hits import Hit, starts_a_value
from marktidy.links.moving.search.paths import has_stem
from marktidy.patterns import regex
from marktidy.workspace.snapshot import Snapshot

# A whole run of the characters of a path, less the sign that ends a sentence or a folder's name.
_WORD = regex(r"(?<![\w.@~%+/$}-])[\w.@~%+/-]*\w")


def left_behind(snapshot: Snapshot, future: MovedFiles, file: str, text: str) -> Iterator[Hit]:
    before, after = posixpath.dirname(file), posixpath.dirname(future.moved(file))
    # What a file at the top names without steps counts from the project, wherever the file goes.
    is_at_top = before == snapshot.project.root
    for found in _WORD.finditer(text) if before != after else ():
        path = unquote(found[0])
        if path.startswith(("./", "../")):
            is_path = has_stem(snapshot, joined(before, path))
        elif "." in path and path[0] != "/" and not is_at_top:
            is_file = snapshot.kind(joined(before, path)) == "file"
            is_path = is_file and starts_a_value(text, found.start())
        else:
            continue
        if is_path and joined(before, path) != file and not future.keeps(path, before, after):
            yield Hit(found.start(), f"{path} counts from the file's old folder")
