/** Puts the cursors in their places after edits that VS Code makes, also in a hidden tab. */

import * as vscode from "vscode";
import { Draft } from "./drafts";
import { roundTrip, Session, sessionOf } from "./typeAhead";

// A tab that is out of sight has no editor, and comes back with its old line and column.
const lastSelections = new WeakMap<vscode.TextDocument, readonly vscode.Selection[]>();
// The edits that are left for VS Code to make, until the cursors have followed them.
const awaited = new WeakMap<vscode.TextDocument, Draft>();

/** The document, with the selections that it had when it was last seen. */
export function lastSeen(document: vscode.TextDocument): Draft {
  return new Draft(document.getText(), lastSelections.get(document) ?? []);
}

/** Moves the cursors to those of `wanted`, once VS Code has made the text equal to its text. */
export function expectEdits(document: vscode.TextDocument, wanted: Draft): void {
  awaited.set(document, wanted);
}

export function followEdits(): vscode.Disposable[] {
  const { Keyboard, Mouse } = vscode.TextEditorSelectionChangeKind;

  function placeCursors(editor: vscode.TextEditor): void {
    const wanted = awaited.get(editor.document);
    if (wanted?.text !== editor.document.getText() || sessionOf(editor.document)) return;
    // The editor's own move of the cursor comes first, and the tab may have been left by then.
    const session = new Session(editor, Draft.of(editor), true);
    const placed = session.ask(() => roundTrip().then(() => wanted));
    placed.then(
      () => vscode.window.visibleTextEditors.includes(editor) && awaited.delete(editor.document),
      () => {},
    );
  }

  /** Remembers an editor's selections. One that comes back has its old ones now or soon. */
  function noteSelections(editor?: vscode.TextEditor, isBack = false): void {
    if (!editor) return;
    const { document, selections } = editor;
    const old = lastSelections.get(document)?.[0]?.active;
    const isAsLeft = old && document.validatePosition(old).isEqual(editor.selection.active);
    if (isAsLeft) placeCursors(editor);
    if (!isBack || !awaited.has(document)) lastSelections.set(document, selections);
  }

  noteSelections(vscode.window.activeTextEditor);
  return [
    vscode.window.onDidChangeActiveTextEditor((editor) => noteSelections(editor, true)),
    vscode.window.onDidChangeTextEditorSelection(({ textEditor, kind }) => {
      if (kind === Keyboard || kind === Mouse) awaited.delete(textEditor.document);
      noteSelections(textEditor);
    }),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      const editors = [vscode.window.activeTextEditor, ...vscode.window.visibleTextEditors];
      const editor = editors.find((one) => one?.document === document);
      if (editor && awaited.has(document)) placeCursors(editor);
    }),
  ];
}
