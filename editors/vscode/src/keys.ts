/** Tab and Shift+Tab between cells, and Enter in a list. */

import { setImmediate } from "node:timers/promises";
import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient/node";
import type { Handlers } from "./commands";
import { activeEditor, identify, isServed } from "./documents";
import type { Answer, Draft } from "./drafts";
import type { Server } from "./server";
import { askInTurn, isWaiting } from "./typeAhead";

const LINE_BREAK = /^\r?\n[ \t]*$/;

export function cellKeys(server: Server): Handlers {
  const key = (name: string, ordinary: string) => () => {
    const editor = activeEditor();
    return askInTurn(editor, async (draft) => {
      const answer = draft.selection.isSingleLine && (await ask(server, editor, draft, name));
      if (answer) return draft.answered(answer);
      // The key binding's idea of the cursor's place lags a moment behind the cursor.
      if (draft.isHeldBy(editor)) {
        await vscode.commands.executeCommand(ordinary);
        return draft;
      }
      const { insertSpaces, tabSize } = editor.options;
      const indent = insertSpaces ? " ".repeat(Number(tabSize)) : "\t";
      return name === "Tab" && draft.selection.isEmpty ? draft.typing(indent) : draft;
    });
  };
  return {
    "marktidy.nextCell": key("Tab", "tab"),
    "marktidy.previousCell": key("Shift+Tab", "outdent"),
  };
}

/** Continues a list after Enter. VS Code's own on-type formatting gives up at the next key. */
export function continueList(server: Server) {
  return (editor: vscode.TextEditor, typed: string, shown: () => Draft): void => {
    if (!LINE_BREAK.test(typed) || !isServed(editor.document)) return;
    if (!vscode.workspace.getConfiguration("editor", editor.document).get("formatOnType")) return;
    const question = async (draft: Draft) => {
      // The language client tells the server of the line break first.
      await setImmediate();
      // The user asked for nothing, so a refusal passes in silence.
      return draft.answered((await ask(server, editor, draft, "Enter").catch(() => null)) ?? {});
    };
    void askInTurn(editor, question, shown());
  };
}

/** Lets VS Code format on typing only for a pipe, and only while no other answer is on its way. */
export const onTypeMiddleware: Middleware = {
  async provideOnTypeFormattingEdits(document, position, key, options, token, next) {
    const edits = key === "|" ? await next(document, position, key, options, token) : [];
    return isWaiting(document) ? [] : edits;
  },
};

async function ask(server: Server, editor: vscode.TextEditor, draft: Draft, key: string) {
  const { line, character } = draft.selection.start;
  return server.running?.sendRequest<Answer | null>("marktidy/key", {
    textDocument: identify(editor.document),
    position: { line, character },
    key,
    text: draft.text === editor.document.getText() ? undefined : draft.text,
  });
}
