"""The parts of the manifest that are written by hand agree with the server and the manual."""

import json

from marktidy import __version__
from tests.editors.vscode.session import EXTENSION
from tests.support import ROOT

MANIFEST = json.loads((EXTENSION / "package.json").read_text())
CONTRIBUTES = MANIFEST["contributes"]
PROPERTIES = CONTRIBUTES["configuration"]["properties"]
COMMANDS = {entry["command"] for entry in CONTRIBUTES["commands"]}
OWN_SECTIONS = ("marktidy.editor.", "marktidy.server.", "marktidy.trace.")


def test_version_is_the_servers():
    assert MANIFEST["version"] == __version__


def test_own_settings_are_in_the_manual():
    manual = (ROOT / "docs/editors.md").read_text()
    assert [key for key in PROPERTIES if key.startswith(OWN_SECTIONS) and key not in manual] == []


def test_no_workspace_chooses_the_program_or_loads_remote_images():
    assert PROPERTIES["marktidy.server.path"]["scope"] == "machine"
    assert PROPERTIES["marktidy.preview.remote-images"]["scope"] == "machine"


def test_menus_and_keys_name_commands_that_exist():
    entries = [entry for menu in CONTRIBUTES["menus"].values() for entry in menu]
    named = {
        entry["command"] for entry in entries + CONTRIBUTES["keybindings"] if "command" in entry
    }
    assert {name.removeprefix("^") for name in named} <= COMMANDS | {"marktidy.key"}
