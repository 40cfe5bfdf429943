/**
 * Hides from the server the pages that have moved away.
 *
 * VS Code may keep such a page open, unseen, under its old name. The server would take it for a
 * page that is not saved yet: report its links, and accept links to it.
 */

import * as vscode from "vscode";
import {
  DidCloseTextDocumentNotification,
  DidOpenTextDocumentNotification,
} from "vscode-languageclient/node";
import { documentsWithin } from "./documents";
import type { Server } from "./server";

export function hideMovedAway(server: Server): vscode.Disposable[] {
  const hidden = new Set<vscode.TextDocument>();

  function hide(document: vscode.TextDocument): void {
    hidden.add(document);
    const closing = server.running?.getFeature(DidCloseTextDocumentNotification.method);
    void closing?.getProvider(document)?.send(document);
  }

  function bringBack(document?: vscode.TextDocument): void {
    if (!document || !hidden.delete(document)) return;
    const opening = server.running?.getFeature(DidOpenTextDocumentNotification.method);
    void opening?.getProvider(document)?.send(document);
  }

  return [
    vscode.workspace.onDidRenameFiles(({ files }) => {
      for (const { oldUri, newUri } of files) {
        // Where letter case does not count, VS Code goes on showing the page by its old name.
        if (`${oldUri}`.toLowerCase() === `${newUri}`.toLowerCase()) continue;
        documentsWithin(oldUri).forEach(hide);
        documentsWithin(newUri).forEach(bringBack);
      }
    }),
    server.onDidStart(() => hidden.forEach(hide)),
    vscode.window.onDidChangeActiveTextEditor((editor) => bringBack(editor?.document)),
    vscode.workspace.onDidCloseTextDocument((document) => hidden.delete(document)),
  ];
}
