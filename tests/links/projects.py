"""Lays out a project, and edits it as an editor would whose other files are closed."""

import re
from pathlib import Path
from urllib.parse import unquote, urlparse

from tests.lsp.client import applied, at

BOM = "\ufeff"


def write_project(folder, files):
    (folder / ".git").mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode() if isinstance(text, str) else text)
    return folder


def read_project(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and ".git" not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_bytes().decode() for path in files}


def path_of(uri):
    _, host, path, *_ = urlparse(uri)
    return Path((host and f"//{host}") + re.sub(r"\A/(?=[A-Za-z]:)", "", unquote(path)))


def name_of(uri, folder):
    fragment = unquote(urlparse(uri).fragment)
    return path_of(uri).relative_to(folder).as_posix() + (fragment and f"#{fragment}")


def open_page(client, path):
    return client.open(path.read_bytes().decode("utf-8-sig"), path.as_uri())


def cursor_at(text, marker):
    """The position, in UTF-16, at which `marker` first stands."""
    lines = text[: text.index(marker)].split("\n")
    return at(len(lines) - 1, len(lines[-1].encode("utf-16-le")) // 2)


def apply_and_save(client, edit):
    for step in (edit or {}).get("documentChanges", ()):
        if step.get("kind") == "rename":
            move(path_of(step["oldUri"]), path_of(step["newUri"]))
            continue
        uri = step["textDocument"]["uri"]
        saved = path_of(uri).read_bytes().decode()
        if step["textDocument"]["version"] is None:
            text = applied(saved.removeprefix(BOM), step["edits"], client.encoding)
        else:
            assert step["textDocument"]["version"] == client.versions[uri]
            text = client.edit(step["edits"], uri)
        path_of(uri).write_bytes((BOM * saved.startswith(BOM) + text).encode())


def move(old, new):
    new.parent.mkdir(parents=True, exist_ok=True)
    # In two steps, as Wine ignores a rename that changes only the letter case.
    old.rename(old.with_name("moving")).rename(new)


def move_in_editor(client, folder, moves):
    files = [{"oldUri": (folder / a).as_uri(), "newUri": (folder / b).as_uri()} for a, b in moves]
    apply_and_save(client, client.request("workspace/willRenameFiles", {"files": files}))
    for old, new in moves:
        move(folder / old, folder / new)
    client.notify("workspace/didRenameFiles", {"files": files})
    client.catch_up()


def rename_in_editor(client, path, position, name):
    uri = open_page(client, path)
    try:
        apply_and_save(
            client, client.ask("textDocument/rename", uri, position=position, newName=name)
        )
    finally:
        client.close(uri)
