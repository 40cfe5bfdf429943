"""Writes what the clients, the docs and the schema repeat of the commands and the settings.

After adding an action, a command, a setting or a check's code, run `python -m editors.generate`.
"""

from collections.abc import Callable
from pathlib import Path

from editors.generate import docs, neovim, schema, vscode

ROOT = Path(__file__).parents[2]

# Each file, and the function that turns its present text into the text that it should have.
GENERATORS: dict[str, Callable[[str], str]] = {
    "docs/marktidy.schema.json": schema.schema_file,
    "docs/protocol.md": docs.protocol_page,
    "docs/settings.md": docs.settings_page,
    "editors/nvim/doc/marktidy.txt": neovim.help_file,
    "editors/nvim/lua/marktidy/server_commands.lua": neovim.server_commands_file,
    "editors/vscode/package.json": vscode.manifest_file,
}


def stale_files() -> dict[str, str]:
    """The new text of each generated file that is out of date, by its path from the root."""
    stale = {}
    for path, generate in GENERATORS.items():
        present = (ROOT / path).read_text(encoding="utf-8")
        wanted = generate(present)
        if wanted != present:
            stale[path] = wanted
    return stale
