"""The commands, the menus, the keys and the server's settings in VS Code's manifest.

The rest of package.json is written by hand, and is kept as it is.
"""

import json
from typing import Any

from editors.generate.commands import Command, commands
from editors.generate.schema import schema_of
from marktidy.actions.menu import TABLE_MENU
from marktidy.settings import definitions

# The context menu's submenus, as groups of commands. VS Code sorts the groups by name.
# A table edit that no group names comes last in the table's submenu.
_TABLE_SUBMENU = {
    "1_align": ["alignTable", "compactTable"],
    "2_rows": ["insertRowAbove", "insertRowBelow", "moveRowUp", "moveRowDown", "deleteRow"],
    "3_columns": [
        *("insertColumnLeft", "insertColumnRight"),
        *("moveColumnLeft", "moveColumnRight", "deleteColumn"),
    ],
    "4_alignment": [
        *("alignColumnLeft", "alignColumnCenter", "alignColumnRight"),
        "alignColumnDefault",
    ],
    "5_order": ["sortAscending", "sortDescending", "transposeTable"],
    "6_export": ["exportCsv", "exportTsv"],
}
_DOCUMENT_SUBMENU = {
    "1_convert": ["htmlToMarkdown", "makeTable"],
    "2_toc": ["insertToc", "refreshToc", "adoptToc"],
    "3_lists": ["toggleTask", "indentItem", "outdentItem", "renumberList"],
    "4_sections": [
        *("promoteSection", "demoteSection", "moveSectionUp", "moveSectionDown"),
        *("numberHeadings", "unnumberHeadings"),
    ],
}
_HIDDEN_IN_TABLES_AND_CODE = ("makeTable", "insertToc", "adoptToc")

# A key is left alone under these conditions, where another command or extension has a use for it.
_TYPING = (
    "marktidy.hasStarted && editorTextFocus && !editorReadonly && !editorHasMultipleSelections",
    "(!vim.active || vim.mode == 'Insert') && (!neovim.mode || neovim.mode == 'insert')",
)
_ENTER = (
    "marktidy.formatsOnType && !inInlineEditsPreviewEditor && !codeActionMenuVisible",
    "(!suggestWidgetVisible || !suggestWidgetHasFocusedSuggestion || !acceptSuggestionOnEnter"
    " || !suggestionMakesTextEdit)",
)
_INDENT = ("config.marktidy.editor.tab-moves-between-cells",)
_TAB = (
    *_INDENT,
    "!editorTabMovesFocus && !suggestWidgetVisible && !inSnippetMode && !hasSnippetCompletions",
    "!hasOtherSuggestions && !inlineSuggestionVisible && !inlineEditIsVisible",
)

# The extension's own settings, which are written by hand.
_CLIENT_SETTINGS = ("marktidy.editor.", "marktidy.server.", "marktidy.trace.")
# The server's settings that a workspace may not set.
_MACHINE_SETTINGS = ("preview.remote-images",)


def manifest_file(present: str) -> str:
    manifest = json.loads(present)
    contributes = manifest["contributes"]
    listed = [command for command in commands() if command.in_vscode]
    in_markdown = _in_markdown(manifest["activationEvents"])
    contributes["commands"] = [_declaration(command) for command in listed]
    contributes["menus"] |= {
        "commandPalette": [
            {"command": f"marktidy.{command.name}", "when": in_markdown}
            for command in listed
            if command.needs_document
        ],
        "marktidy.table": _submenu(_TABLE_SUBMENU | {"7_others": _ungrouped_table_edits()}),
        "marktidy.document": _submenu(_DOCUMENT_SUBMENU),
    }
    contributes["keybindings"] = _keybindings(in_markdown)
    configuration = contributes["configuration"]
    configuration["properties"] = _server_settings() | {
        key: schema
        for key, schema in configuration["properties"].items()
        if key.startswith(_CLIENT_SETTINGS)
    }
    return json.dumps(manifest, indent=2, ensure_ascii=False) + "\n"


def _in_markdown(activation_events: list[str]) -> str:
    """The `when` clause for a document in a language that activates the extension."""
    prefix = "onLanguage:"
    languages = [each.removeprefix(prefix) for each in activation_events if each.startswith(prefix)]
    return f"editorLangId =~ /^({'|'.join(languages)})$/"


def _declaration(command: Command) -> dict[str, str]:
    entry = {"command": f"marktidy.{command.name}", "title": command.title, "category": "Marktidy"}
    if command.icon:
        entry["icon"] = command.icon
    return entry


def _keybindings(in_markdown: str) -> list[dict[str, str]]:
    def binding(name: str, conditions: tuple[str, ...], **keys: str) -> dict[str, str]:
        when = " && ".join([in_markdown, *_TYPING, *conditions])
        return {"command": "marktidy.key", "args": name, **keys, "when": when}

    return [
        # After a command that starts with `^`, the key goes on to do what it would have done.
        binding("Enter", _ENTER, key="enter") | {"command": "^marktidy.key"},
        binding("Tab", _TAB, key="tab"),
        binding("Shift+Tab", _TAB, key="shift+tab"),
        binding("Indent", _INDENT, key="ctrl+]", mac="cmd+]"),
        binding("Outdent", _INDENT, key="ctrl+[", mac="cmd+["),
        {
            "command": "marktidy.toggleTask",
            "key": "alt+x",
            "mac": "ctrl+shift+x",
            "when": f"{in_markdown} && editorTextFocus && !editorReadonly",
        },
    ]


def _ungrouped_table_edits() -> list[str]:
    grouped = {name for names in _TABLE_SUBMENU.values() for name in names}
    return [action.name for action in TABLE_MENU if action.name not in grouped]


def _submenu(groups: dict[str, list[str]]) -> list[dict[str, str]]:
    entries = []
    for group, names in groups.items():
        for number, name in enumerate(names, start=1):
            entry = {"command": f"marktidy.{name}"}
            if name in _HIDDEN_IN_TABLES_AND_CODE:
                entry["when"] = "!marktidy.inTable && !marktidy.inCode"
            entries.append(entry | {"group": f"{group}@{number}"})
    return entries


def _server_settings() -> dict[str, Any]:
    settings = {}
    for key, default, about in definitions():
        scope = {"scope": "machine"} if key in _MACHINE_SETTINGS else {}
        settings[f"marktidy.{key}"] = schema_of(default, about) | scope
    return settings
