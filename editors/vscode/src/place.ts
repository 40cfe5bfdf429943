/** Tells menus whether the cursor is in a table or in code. */

import * as vscode from "vscode";
import { identify, isServed } from "./documents";
import type { Server } from "./server";

interface Place {
  table: boolean;
  code: boolean;
}

const NOWHERE: Place = { table: false, code: false };

export function trackPlace(server: Server): vscode.Disposable[] {
  let shown = NOWHERE;
  let asking = false;
  let outdated = false;

  function show(place: Place): void {
    if (place.table !== shown.table) setContext("marktidy.inTable", place.table);
    if (place.code !== shown.code) setContext("marktidy.inCode", place.code);
    shown = place;
  }

  // One request at a time, so that a held key cannot queue up work ahead of a save.
  async function update(): Promise<void> {
    outdated = true;
    if (asking) return;
    asking = true;
    while (outdated) {
      outdated = false;
      show(await placeOf(server, vscode.window.activeTextEditor));
    }
    asking = false;
  }

  return [
    server.onDidStart(update),
    vscode.window.onDidChangeActiveTextEditor(update),
    vscode.window.onDidChangeTextEditorSelection(update),
    vscode.workspace.onDidChangeTextDocument(({ document }) => isServed(document) && update()),
  ];
}

async function placeOf(server: Server, editor?: vscode.TextEditor): Promise<Place> {
  const client = server.running;
  if (!client || !editor || !isServed(editor.document)) return NOWHERE;
  const position = client.code2ProtocolConverter.asPosition(editor.selection.start);
  const params = { textDocument: identify(editor.document), position };
  // A document that the server refuses has no place; its diagnostic says why.
  const place = await client.sendRequest<Place | null>("marktidy/place", params).catch(() => null);
  return place ?? NOWHERE;
}

export function setContext(key: string, value: boolean): void {
  void vscode.commands.executeCommand("setContext", key, value);
}
