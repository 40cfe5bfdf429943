"""The pages that Git tracks. It publishes them even where a `.gitignore` names them."""

import os
from collections.abc import Callable
from functools import cached_property

from marktidy.flavors.routing.routes import is_markdown
from marktidy.workspace.git.folders import index_entries, may_be_tracked


class TrackedPages:
    """The tracked pages of the repository at `top`. Git's index is read at the first question."""

    def __init__(self, top: str) -> None:
        self._top = top

    def include(self, path: str) -> bool:
        """Whether the path is such a page or, if it ends in a separator, a folder with one."""
        inside = path[len(self._top) :].replace(os.sep, "/")
        return self._may_be_tracked(inside) and inside in self._paths

    @cached_property
    def _may_be_tracked(self) -> Callable[[str], bool]:
        return may_be_tracked(self._top)

    @cached_property
    def _paths(self) -> set[str]:
        pages = {entry.path for entry in index_entries(self._top) if is_markdown(entry.path)}
        ends = ((page, at) for page in pages for at, mark in enumerate(page) if mark == "/")
        return pages | {page[: at + 1] for page, at in ends}
