/** Saves and Format Document, after which every cursor is where typing goes on as before. */

import { setTimeout as after } from "node:timers/promises";
import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient/node";
import { expectEdits, lastSeen } from "./cursors";
import { identify } from "./documents";
import type { Answer, Draft } from "./drafts";
import { warn } from "./messages";
import type { Server } from "./server";
import { askWhenSettled } from "./typeAhead";

// VS Code waits 1,500 ms. After three such waits, or three errors, it stops asking for good.
const SAVE_MS = 1300;

export function formattingMiddleware(server: Server): Middleware {
  async function ask(document: vscode.TextDocument, draft: Draft, params: object) {
    const request = { textDocument: identify(document), cursors: draft.cursors, ...params };
    const answer = server.running?.sendRequest<Answer | null>("marktidy/format", request);
    return (await answer?.catch(warn)) ?? {};
  }

  async function editsFor(document: vscode.TextDocument, params: object) {
    const before = lastSeen(document);
    const answer = await ask(document, before, params);
    if (answer.edits?.length) expectEdits(document, before.answered(answer));
    return (await server.running?.protocol2CodeConverter.asTextEdits(answer.edits)) ?? [];
  }

  return {
    async willSaveWaitUntil({ document, reason }) {
      const editor = vscode.window.activeTextEditor;
      if (reason === vscode.TextDocumentSaveReason.AfterDelay) return [];
      if (editor?.document !== document || reason !== vscode.TextDocumentSaveReason.Manual) {
        return editsFor(document, { reason });
      }
      // VS Code would make the edits even if a key is on its way, which then shifts the text.
      let isLate = false;
      const formatting = askWhenSettled(editor, async (draft) => {
        const answer = await ask(document, draft, { reason });
        return isLate || draft.text !== document.getText() ? draft : draft.answered(answer);
      });
      await Promise.race([formatting.catch(warn), after(SAVE_MS)]);
      isLate = true;
      return [];
    },
    provideDocumentFormattingEdits: (document) => editsFor(document, {}),
    provideDocumentRangeFormattingEdits: (document, range) =>
      editsFor(document, { range: server.running?.code2ProtocolConverter.asRange(range) }),
  };
}
