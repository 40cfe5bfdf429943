const vscode = require("vscode");

exports.activate = () => {
  vscode.workspace.registerTextDocumentContentProvider("revision", {
    provideTextDocumentContent: () => "# Revision\n",
  });
  vscode.commands.registerCommand("neighbour.openRevision", () =>
    vscode.window.showTextDocument(vscode.Uri.parse("revision:/old.md")),
  );
  vscode.commands.registerCommand("neighbour.breakLine", () => {
    const editor = vscode.window.activeTextEditor;
    return editor.edit((edits) => edits.insert(editor.selection.active, "\n"));
  });
  vscode.commands.registerCommand("neighbour.stamp", () =>
    vscode.window.activeTextEditor.edit((edits) => edits.insert(new vscode.Position(0, 0), "# ")),
  );
  vscode.languages.registerDocumentFormattingEditProvider("markdown", {
    async provideDocumentFormattingEdits(document) {
      const prettier = require(process.env.PRETTIER_MODULE);
      const text = await prettier.format(document.getText(), { parser: "markdown" });
      return [vscode.TextEdit.replace(new vscode.Range(0, 0, document.lineCount, 0), text)];
    },
  });
  vscode.languages.registerInlineCompletionItemProvider("markdown", {
    provideInlineCompletionItems: (document, position) =>
      document.lineAt(position).text.slice(0, position.character).endsWith("ghost")
        ? [new vscode.InlineCompletionItem("written", new vscode.Range(position, position))]
        : [],
  });
};
