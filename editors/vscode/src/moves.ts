/**
 * Keeps a move from losing what another program wrote.
 *
 * VS Code carries a changed document's text to the new name, and saves it there without the check
 * that it makes for a newer file.
 */

import * as vscode from "vscode";
import {
  LSPErrorCodes,
  type Middleware,
  RenameFile,
  type RenameFilesParams,
  RenameRequest,
  ResponseError,
  TextDocumentEdit,
  WillRenameFilesRequest,
  type WorkspaceEdit,
} from "vscode-languageclient/node";
import { warn } from "./messages";

export const moveMiddleware: Middleware = {
  async sendRequest(type, params, token, next) {
    const method = typeof type === "string" ? type : type.method;
    const answer = await next(type, params, token);
    const edit = answer as WorkspaceEdit | null;
    if (method === WillRenameFilesRequest.method && edit) {
      await leaveOutStale(edit, documentsIn((params as RenameFilesParams).files));
    } else if (method === RenameRequest.method) {
      const moved = documentsIn(edit?.documentChanges?.filter(RenameFile.is) ?? []);
      const wasUnsaved = moved.some((document) => document.isDirty);
      for (const document of moved) await levelWithDisk(document);
      // Saving may have formatted the text that the edits were made for.
      if (wasUnsaved) return next(type, params, token);
    }
    return answer;
  },
};

function documentsIn(moves: { oldUri: string }[]): vscode.TextDocument[] {
  const starts = moves.map(({ oldUri }) => `${vscode.Uri.parse(oldUri)}/`);
  return vscode.workspace.textDocuments.filter(({ uri }) =>
    starts.some((start) => `${uri}/`.startsWith(start)),
  );
}

async function levelWithDisk(document: vscode.TextDocument): Promise<void> {
  const name = vscode.workspace.asRelativePath(document.uri);
  const refusal = (why: string) =>
    new ResponseError(LSPErrorCodes.RequestFailed, `nothing was moved, as ${name} ${why}`);
  if (document.isDirty && !(await document.save())) throw refusal("could not be saved");
  if (await isStale(document)) throw refusal("has changed on disk; open it, and rename again");
}

/** Drops the edits to stale documents, which VS Code then reads afresh after it moves them. */
async function leaveOutStale(edit: WorkspaceEdit, moved: vscode.TextDocument[]): Promise<void> {
  for (const document of moved) {
    const others = edit.documentChanges?.filter(
      (change) => !TextDocumentEdit.is(change) || change.textDocument.uri !== `${document.uri}`,
    );
    if (others?.length !== edit.documentChanges?.length && (await isStale(document))) {
      edit.documentChanges = others;
      const name = vscode.workspace.asRelativePath(document.uri);
      warn(`the links in ${name} were not mended, as it has changed on disk`);
    }
  }
}

/** Whether VS Code has missed a change, as it does in a folder that it does not watch. */
async function isStale(document: vscode.TextDocument): Promise<boolean> {
  if (document.isDirty) return false;
  const saved = new TextDecoder().decode(await vscode.workspace.fs.readFile(document.uri));
  const lines = (text: string) => text.replace(/\r\n?/g, "\n");
  // Only UTF-8 can be compared.
  return !saved.includes("\ufffd") && lines(saved) !== lines(document.getText());
}
