"""`marktidy.clearHistory`: archives a chat's history, and only then takes it out of the text."""

from lsprotocol import types

from marktidy.actions.offer import Outcome
from marktidy.errors import MarktidyError
from marktidy_lsp.features.commands import Argument
from marktidy_lsp.positions import Json
from marktidy_lsp.server import Server


def register(server: Server) -> None:
    @server.command("marktidy.clearHistory")
    def clear_history(argument: Argument) -> Json:
        from marktidy.actions.clear_history import clearing_edit
        from marktidy.workspace.archive import append_to_archive

        opened = server.document(argument.uri, argument.version)
        if opened.path is None:
            raise MarktidyError("save the document first: its history is archived beside it")
        document, revision = opened.document, opened.revision
        edit = clearing_edit(document, opened.settings, argument.selection_in(opened))
        archive = append_to_archive(opened.path, document.text_in(edit.span), document.line_end)
        result: Json = {"message": f"the history is kept in {archive.name}"}

        def apply_unless_changed(_answer: object = None) -> None:
            if server.documents.get(opened.uri) is not opened or opened.revision != revision:
                raise MarktidyError("nothing was cleared: the document changed meanwhile")
            server.apply(opened, Outcome([edit]), "Clear history")

        if not argument.apply:
            result["edits"] = opened.positions.text_edits([edit])
        elif server.client.versions_edits or not server.client.answers_configuration:
            apply_unless_changed()
        else:
            # This client would apply the edit to any text. Its answer to a question comes after
            # the changes that it sent while the archive was being written.
            server.ask(types.WORKSPACE_CONFIGURATION, {"items": []}, apply_unless_changed)
        return result
