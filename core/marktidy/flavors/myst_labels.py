"""The labels of a Sphinx site, which a page outside its folder may link to if the site includes it.

Such a page, often a changelog, stays GitHub's in all else.
"""

import posixpath
from typing import NamedTuple

from marktidy.flavors.routing.routes import Files, joined
from marktidy.patterns import regex

_USUAL_FOLDERS = ("docs", "doc", "docs/source", "doc/source", "docs/src", "documentation", "source")
# MyST's directive and reStructuredText's.
_INCLUDE = regex(r"(?m)(?:\{include\}|^[ \t]*\.\. +(?:md)?include::)[ \t]+(\S+)")
# `(label)=`, `.. _label:`, a directive's name, and `{#label}`.
_LABEL = regex(r"(?m)^[ \t]*(?:\((.+)\)=|\.\. _(.+):|:(?:name|label): +(.+?))[ \t]*$|\{#([\w-]+)")
# With autodoc, the name of a module or a class is a target too.
_DOTTED_NAME = regex(r"[^\W\d]\w*(?:\.(?!(?:md|rst|txt|py|png|svg|toml)\Z)[^\W\d]\w*)+")


class _Site(NamedTuple):
    # The folders of the pages that include each file.
    including: dict[str, set[str]]
    labels: frozenset[str]


def is_label(page: str, name: str, files: Files) -> bool:
    """Whether a site that includes the page knows the name, as a label or as one of its pages."""
    for folder in files.once(_sphinx_folders, files.repository_of(page)):
        site = files.derived(_read_site, folder)
        if page in site.including:
            paths = (joined(start, name) for start in (folder, *site.including[page]))
            if name.lower() in site.labels or _DOTTED_NAME.fullmatch(name):
                return True
            named = (path + end for path in paths for end in ("", ".md", ".rst"))
            if "file" in map(files.kind, named):
                return True
    return False


def _sphinx_folders(top: str | None, files: Files) -> list[str]:
    folders = [joined(top, name) for name in _USUAL_FOLDERS] if top else []
    return [folder for folder in folders if files.kind(f"{folder}/conf.py") == "file"]


def _read_site(files: Files, folder: str) -> _Site:
    pages = [page for page in files.under(folder) if page.endswith((".md", ".rst"))]
    including: dict[str, set[str]] = {}
    for page in pages:
        beside = posixpath.dirname(page)
        for path in _INCLUDE.findall(files.text(page)):
            included = joined(folder if path.startswith("/") else beside, path)
            including.setdefault(included, set()).add(beside)
    labels = (
        "".join(groups).lower()
        for page in (*pages, *including)
        for groups in _LABEL.findall(files.text(page))
    )
    return _Site(including, frozenset(labels))
