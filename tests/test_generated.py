"""What `python -m editors.generate` writes is current, and follows the tables that it reads."""

import json

from editors.generate import commands, neovim, schema, stale_files, vscode
from marktidy.actions.menu import ACTIONS, TABLE_MENU
from tests.lsp.client import Client

MANIFEST = "editors/vscode/package.json"
HELP = "editors/nvim/doc/marktidy.txt"
SUBCOMMANDS = "editors/nvim/lua/marktidy/server_commands.lua"


def test_generated_files_are_current():
    assert list(stale_files()) == [], "run `python -m editors.generate`"


def test_the_listed_commands_are_the_servers():
    with Client() as client:
        served = set(client.server["executeCommandProvider"]["commands"])
    listed = {f"marktidy.{command.name}" for command in commands.commands() if command.in_server}
    # Only a client that cannot resolve code actions is ever handed this one.
    assert listed == served - {"marktidy.showMessage"}


def test_no_two_commands_share_a_subcommand():
    subcommands = [command.subcommand for command in commands.commands()]
    assert len(set(subcommands)) == len(subcommands)


def test_a_new_table_edit_reaches_both_clients_and_the_docs(monkeypatch):
    action = TABLE_MENU[0]._replace(name="shuffleRows")
    monkeypatch.setitem(ACTIONS, action.name, action)
    for module in (neovim, vscode):
        monkeypatch.setattr(module, "TABLE_MENU", (*TABLE_MENU, action))
    stale = stale_files()
    assert '["shuffle-rows"] = "shuffleRows"' in stale[SUBCOMMANDS]
    assert "shuffle-rows" in stale[HELP]
    assert "`shuffleRows`" in stale["docs/protocol.md"]
    contributes = json.loads(stale[MANIFEST])["contributes"]
    assert contributes["commands"][-1]["title"] == "Shuffle Rows"
    for menu in ("commandPalette", "marktidy.table"):
        assert contributes["menus"][menu][-1]["command"] == "marktidy.shuffleRows"


def test_a_new_check_code_reaches_the_schema_and_the_manifest(monkeypatch):
    monkeypatch.setattr(schema, "CHECK_CODES", (*schema.CHECK_CODES, "empty-section"))
    stale = stale_files()
    assert set(stale) == {"docs/marktidy.schema.json", MANIFEST}
    assert all('"empty-section"' in text for text in stale.values())
