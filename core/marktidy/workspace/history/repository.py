"""Reads the commits, trees and blobs of a repository, through libgit2.

The `git` program is not asked, since a repository's configuration can make it run other programs.
libgit2 is asked only for stored objects, so it applies no filter and fetches nothing.
"""

import os
import stat
from functools import cache
from types import ModuleType
from typing import TYPE_CHECKING, Literal, NamedTuple

from marktidy.errors import MarktidyError

if TYPE_CHECKING:
    import pygit2

_BYTES_KEPT_PARSED = 32_000_000
_SUBMODULE_MODE = 0o160000


class HistoryError(MarktidyError):
    """The repository cannot be read, or lacks an object, as a partial clone does."""


class Commit(NamedTuple):
    id: str
    tree: str
    # None in the first commit, and in the oldest one of a shallow clone.
    first_parent: str | None


class Entry(NamedTuple):
    """What a tree holds under one name."""

    id: str
    kind: Literal["file", "folder", "symbolic link", "submodule"]


class Repository:
    """The objects of the repository whose working tree starts at `top`. It is opened on need."""

    def __init__(self, top: str) -> None:
        self.top = top
        self._opened: pygit2.Repository | None = None

    def close(self) -> None:
        """Lets go of the repository's files, which Git on Windows cannot replace while open."""
        self._opened = None

    @property
    def is_shallow(self) -> bool:
        return bool(self._git.is_shallow)

    @property
    def has_no_commit(self) -> bool:
        return bool(self._git.head_is_unborn)

    def commit_named(self, revision: str) -> Commit | None:
        """The commit of a branch, a tag, an id or an expression such as `HEAD~2`."""
        git, opened = library(), self._git
        try:
            return _as_commit(opened.revparse_single(revision).peel(git.Commit))
        except (KeyError, ValueError, git.GitError):
            return None

    def commit(self, id: str) -> Commit:
        return _as_commit(self._object(id).peel(library().Commit))

    def common_ancestor(self, commit: Commit) -> Commit | None:
        """The last commit that HEAD shares with that one, if the clone has it."""
        try:
            found = self._git.merge_base(self._git.head.target, commit.id)
        except (KeyError, ValueError, library().GitError):
            return None
        return self.commit(str(found)) if found else None

    def entry(self, tree: str, path: str) -> Entry | None:
        """What a tree holds under a name, or at a path below it."""
        try:
            return _as_entry(self._tree(tree)[path])
        except (KeyError, ValueError):
            return None
        except (OSError, library().GitError) as error:
            raise HistoryError(f"the repository lacks a folder on the way to {path}") from error

    def entries(self, tree: str) -> dict[str, Entry]:
        return {os.fsdecode(each.raw_name or b""): _as_entry(each) for each in self._tree(tree)}

    def content(self, blob: str, most_bytes: int) -> bytes | None:
        """A file's bytes, or None if there are more than `most_bytes`."""
        try:
            _, size = self._git.odb.read_header(blob)
            return self._git.odb.read(blob)[1] if size <= most_bytes else None
        except (KeyError, OSError, library().GitError) as error:
            raise HistoryError(f"the repository lacks the object {blob}") from error

    def _tree(self, id: str) -> "pygit2.Tree":
        tree: pygit2.Tree = self._object(id).peel(library().Tree)
        return tree

    def _object(self, id: str) -> "pygit2.Object":
        try:
            return self._git[id]
        except (KeyError, OSError, library().GitError) as error:
            raise HistoryError(f"the repository lacks the object {id}") from error

    @property
    def _git(self) -> "pygit2.Repository":
        if self._opened is None:
            git = library()
            try:
                self._opened = git.Repository(self.top, git.enums.RepositoryOpenFlag.NO_SEARCH)
            except (OSError, ValueError, git.GitError) as error:
                raise HistoryError(f"Git's history cannot be read: {error}") from error
        return self._opened


def blob_id(content: bytes) -> str:
    """The id that a file with this content has in a tree."""
    return str(library().hash(content))


@cache
def library() -> ModuleType:
    """pygit2, whose import takes as long as a small check. Any thread may ask for it."""
    # The import loads the system's certificates, and fails where there are none, as in a slim
    # container. Nothing is ever fetched, so it is shown a folder without any.
    no_certificates = {"SSL_CERT_FILE": os.devnull, "SSL_CERT_DIR": os.path.dirname(__file__)}
    before = {name: os.environ[name] for name in no_certificates if name in os.environ}
    os.environ.update(no_certificates)
    try:
        import pygit2
    except ImportError as error:
        raise HistoryError(f"Git's history cannot be read: {error}") from error
    finally:
        for name in no_certificates:
            os.environ.pop(name, None)
        os.environ.update(before)
    # Git distrusts another user's repository, as a container in CI has, for what its
    # configuration could run. Here it can run nothing.
    pygit2.option(pygit2.enums.Option.SET_OWNER_VALIDATION, False)
    # Hashing each object again takes as long as reading it, and zlib has a checksum of its own.
    pygit2.option(pygit2.enums.Option.ENABLE_STRICT_HASH_VERIFICATION, False)
    # By default libgit2 parses a folder of over 100 files anew each time that it is asked about.
    pygit2.settings.cache_object_limit(pygit2.enums.ObjectType.TREE, _BYTES_KEPT_PARSED)
    pygit2.settings.cache_max_size(_BYTES_KEPT_PARSED)
    return pygit2


def _as_commit(commit: "pygit2.Commit") -> Commit:
    parents = commit.parent_ids
    return Commit(str(commit.id), str(commit.tree_id), str(parents[0]) if parents else None)


def _as_entry(found: "pygit2.Object") -> Entry:
    mode = found.filemode
    if mode == _SUBMODULE_MODE:
        return Entry(str(found.id), "submodule")
    if stat.S_ISDIR(mode):
        return Entry(str(found.id), "folder")
    return Entry(str(found.id), "symbolic link" if stat.S_ISLNK(mode) else "file")
