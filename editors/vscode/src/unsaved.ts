/** Guards the server's edits to other files, where VS Code's text is not the one on disk. */

import * as vscode from "vscode";
import {
  CodeActionResolveRequest,
  ExecuteCommandRequest,
  LSPErrorCodes,
  type Middleware,
  RenameFile,
  RenameRequest,
  ResponseError,
  TextDocumentEdit,
  type WorkspaceEdit,
} from "vscode-languageclient/node";
import { documentsWithin, isServed, openDocument } from "./documents";
import { type Leftover, showLeftovers } from "./leftovers";
import { Rewrite, read } from "./rewrites";

type Answer = (WorkspaceEdit & { edit?: WorkspaceEdit; elsewhere?: WorkspaceEdit }) | null;

const EDITING_REQUESTS: string[] = [
  RenameRequest.method,
  CodeActionResolveRequest.method,
  ExecuteCommandRequest.method,
];

export const unsavedMiddleware: Middleware = {
  async sendRequest(type, params, token, next) {
    let answer = await next(type, params, token);
    if (!EDITING_REQUESTS.includes(typeof type === "string" ? type : type.method)) return answer;
    const moved = movedDocuments(editIn(answer as Answer));
    const wasUnsaved = moved.some((document) => document.isDirty);
    for (const document of moved) await levelWithDisk(document);
    // Saving may have formatted the text that the edits were made for.
    if (wasUnsaved) answer = await next(type, params, token);
    await fitToUnsavedFiles(editIn(answer as Answer));
    return answer;
  },
};

/** Shifts the edits to a file such as `mkdocs.yml`, whose unsaved changes the server never sees. */
export async function fitToUnsavedFiles(edit: WorkspaceEdit): Promise<void> {
  const left: Leftover[] = [];
  for (const change of edit.documentChanges?.filter(TextDocumentEdit.is) ?? []) {
    const document = openDocument(vscode.Uri.parse(change.textDocument.uri));
    if (!document?.isDirty || isServed(document)) continue;
    change.edits = (await Rewrite.of(change)).carriedTo(document.getText(), left).edits;
  }
  showLeftovers(left);
}

function editIn(answer: Answer): WorkspaceEdit {
  return answer?.edit ?? answer?.elsewhere ?? answer ?? {};
}

function movedDocuments(edit: WorkspaceEdit): vscode.TextDocument[] {
  const moves = edit.documentChanges?.filter(RenameFile.is) ?? [];
  return moves.flatMap(({ oldUri }) => documentsWithin(vscode.Uri.parse(oldUri)));
}

/** VS Code carries an edited text to its new name, and saves it without looking for a newer file. */
async function levelWithDisk(document: vscode.TextDocument): Promise<void> {
  const name = vscode.workspace.asRelativePath(document.uri);
  const refusal = (why: string) =>
    new ResponseError(LSPErrorCodes.RequestFailed, `nothing was moved, as ${name} ${why}`);
  if (document.isDirty && !(await document.save())) throw refusal("could not be saved");
  if (await isStale(document)) throw refusal("has changed on disk; open it, and rename again");
}

/** Whether VS Code has missed a change, as it does in a folder that it does not watch. */
export async function isStale(document: vscode.TextDocument): Promise<boolean> {
  // Only UTF-8 can be compared.
  const saved = await read(document.uri).catch(() => undefined);
  const lines = (text: string) => text.replace(/\r\n?/g, "\n");
  return !document.isDirty && !!saved && lines(saved.text) !== lines(document.getText());
}
