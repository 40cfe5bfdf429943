/** Lists in Problems the lines that the last move or rename left for the writer to mend. */

import * as vscode from "vscode";
import { asText } from "./messages";

export interface Leftover {
  uri: string;
  line: number;
  reason: string;
}

const listed = vscode.languages.createDiagnosticCollection("marktidy.leftovers");
const mendedByHand: Leftover[] = [];

/** Empties the list, and gives the lines of it that the writer has edited. */
export function takeBackLeftovers(): Leftover[] {
  listed.clear();
  return mendedByHand.splice(0);
}

export function showLeftovers(places: Leftover[]): void {
  if (!places.length) return;
  takeBackLeftovers();
  listed.set(
    places.map(({ uri, line, reason }) => [vscode.Uri.parse(uri), [diagnostic(line, reason)]]),
  );
  const count = places.length === 1 ? "1 line is" : `${places.length} lines are`;
  void vscode.window
    .showWarningMessage(asText(`${count} left for you to mend`), "Show")
    .then((choice) => choice && showProblems());
}

export function showProblems(): Thenable<unknown> {
  return vscode.commands.executeCommand("workbench.panel.markers.view.focus");
}

/** Keeps each entry with its line, until the writer edits that line. */
export function followLeftovers(): vscode.Disposable[] {
  function follow({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    let entries = listed.get(document.uri) ?? [];
    if (!entries.length) return;
    const isByHand = document === vscode.window.activeTextEditor?.document;
    for (const { range, text } of contentChanges) {
      const added = text.split("\n").length - 1 - (range.end.line - range.start.line);
      entries = entries.flatMap(({ range: { start }, message }) => {
        if (start.line > range.end.line) return diagnostic(start.line + added, message);
        if (start.line < range.start.line || !isByHand) return diagnostic(start.line, message);
        const reason = "was edited for a move that has been undone";
        mendedByHand.push({ uri: `${document.uri}`, line: start.line, reason });
        return [];
      });
    }
    listed.set(document.uri, entries);
  }
  return [listed, vscode.workspace.onDidChangeTextDocument(follow)];
}

function diagnostic(line: number, reason: string): vscode.Diagnostic {
  const range = new vscode.Range(line, 0, line, 1000);
  const entry = new vscode.Diagnostic(range, reason, vscode.DiagnosticSeverity.Information);
  entry.source = "marktidy";
  return entry;
}
