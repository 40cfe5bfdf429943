"""What the client can do, read once from `initialize`.

The parameters stay plain JSON here: structuring them is slow, and fails on any value that is
newer than lsprotocol.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from pygls.uris import to_fs_path

from marktidy.patterns import regex
from marktidy.workspace.names import as_on_disk, system_path

_ENCODINGS = ("utf-8", "utf-16", "utf-32")
_SPLITS_ONLY_AT_LINE_FEED = regex("vim|eglot|emacs|helix", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Client:
    name: str = ""
    position_encoding: str = "utf-16"
    resolves_edits: bool = False
    applies_edits: bool = True
    versions_edits: bool = False
    answers_configuration: bool = False
    shows_choices: bool = False
    shows_documents: bool = False
    creates_files: bool = False
    moves_files: bool = False
    # Whether a carriage return in the middle of a line stays there, against the protocol.
    keeps_carriage_returns: bool = False
    # Whether it sends the latest keystrokes before it asks for a save's edits.
    syncs_before_saving: bool = True
    # Whether its saves ask for `formatting`, just as its command to format does.
    saves_by_formatting: bool = False
    # Whether it runs the commands of code actions itself, and so can put the cursor in its place.
    runs_commands: bool = False
    capabilities: Any = None

    @classmethod
    def of(cls, params: Any) -> "Client":
        can = lookup(params, "capabilities")
        name = str(lookup(params, "clientInfo.name") or "")
        offered = lookup(can, "general.positionEncodings") or ()
        resolved = lookup(can, "textDocument.codeAction.resolveSupport.properties") or ()
        operations = lookup(can, "workspace.workspaceEdit.resourceOperations") or ()
        return cls(
            name=name,
            position_encoding=next((one for one in offered if one in _ENCODINGS), "utf-16"),
            # Many clients that can do these two do not say so. Only a plain no counts.
            resolves_edits="edit" in resolved
            and lookup(can, "textDocument.codeAction.dataSupport") is not False,
            applies_edits=lookup(can, "workspace.applyEdit") is not False,
            versions_edits=bool(lookup(can, "workspace.workspaceEdit.documentChanges")),
            answers_configuration=bool(lookup(can, "workspace.configuration")),
            shows_choices=lookup(can, "window.showMessage") is not None,
            shows_documents=bool(lookup(can, "window.showDocument.support")),
            creates_files="create" in operations,
            moves_files="rename" in operations,
            # Older versions of eglot are known only by giving no name.
            keeps_carriage_returns=not name or bool(_SPLITS_ONLY_AT_LINE_FEED.search(name)),
            syncs_before_saving=bool(name),
            saves_by_formatting=name.lower() == "helix",
            runs_commands=bool(lookup(can, "experimental.marktidyCommands")),
            capabilities=can,
        )


def lookup(value: Any, path: str) -> Any:
    """The JSON value at a dotted path, or None."""
    for key in path.split("."):
        value = value.get(key) if isinstance(value, dict) else None
    return value


def path_of(uri: object, spelled: Callable[[Path], Path] = as_on_disk) -> Path | None:
    """The path of a URI, or None for what is not a file, such as an untitled document."""
    name = to_fs_path(uri) if isinstance(uri, str) and uri.startswith("file:") else None
    return spelled(Path(name)) if name and "\0" not in name else None


@lru_cache(maxsize=4096)
def uri_of(path: str) -> str:
    return Path(system_path(path)).as_uri()
