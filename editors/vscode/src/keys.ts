/** Enter, Tab and the other keys that mean more in a list, a quote or a table. */

import { setTimeout as after, setImmediate } from "node:timers/promises";
import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient/node";
import type { Handlers } from "./commands";
import { activeEditor, identify, isServed } from "./documents";
import { type Answer, Draft } from "./drafts";
import { setContext } from "./place";
import type { Server } from "./server";
import { LINE_BREAK, typedAt } from "./steps";
import { Session, sessionOf } from "./typeAhead";

// The keys that wait for the server, and VS Code's own command for each.
const ORDINARY = {
  Tab: "tab",
  "Shift+Tab": "outdent",
  Indent: "editor.action.indentLines",
  Outdent: "editor.action.outdentLines",
};
type HeldKey = keyof typeof ORDINARY;

// The server need not hear of a space that follows a word.
const AFTER_A_WORD = /\p{L}.*\p{L}|[\p{L}\p{N}\s] $/u;
const WIDE = /[\u2e80-\ud7af\uf900-\ufaff\uff01-\uff5e]/g;
// After so long a key gets its ordinary meaning.
const PATIENCE_MS = 10_000;

// The editor as it was when the user pressed Enter. No other line break counts as that key.
let beforeEnter: { document: vscode.TextDocument; version: number; draft: Draft } | undefined;

export function keyCommands(server: Server): Handlers {
  return {
    "marktidy.nextCell": () => hold(server, "Tab"),
    "marktidy.previousCell": () => hold(server, "Shift+Tab"),
    "marktidy.key": (key) => {
      if (key !== "Enter") return hold(server, key as HeldKey);
      // Its binding lets the key through, so VS Code breaks the line as it always does.
      const editor = activeEditor();
      const { document } = editor;
      beforeEnter = { document, version: document.version, draft: Draft.of(editor) };
    },
  };
}

export function followKeys(server: Server): vscode.Disposable[] {
  function showWhetherEnterIsOn(): void {
    const document = vscode.window.activeTextEditor?.document;
    if (document) setContext("marktidy.formatsOnType", formatsOnType(document));
  }
  showWhetherEnterIsOn();
  return [
    server.onDidStart(() => setContext("marktidy.hasStarted", true)),
    vscode.window.onDidChangeActiveTextEditor(showWhetherEnterIsOn),
    vscode.workspace.onDidChangeConfiguration(showWhetherEnterIsOn),
    vscode.workspace.onDidOpenTextDocument(showWhetherEnterIsOn),
    vscode.workspace.onDidChangeTextDocument((event) => hearChange(server, event)),
    vscode.window.onDidChangeTextEditorSelection((event) =>
      sessionOf(event.textEditor.document)?.hearMove(event),
    ),
  ];
}

/** VS Code's own on-type formatting is dropped at the next key, so its result depends on speed. */
export const onTypeMiddleware: Middleware = { provideOnTypeFormattingEdits: () => [] };

function hearChange(server: Server, event: vscode.TextDocumentChangeEvent): void {
  const { document, contentChanges, reason } = event;
  const editor = vscode.window.activeTextEditor;
  let session = sessionOf(document);
  if (!contentChanges.length || session?.hearChange(event) === false) return;
  if (editor?.document !== document || editor.selections.length > 1 || reason) return;
  const typed = session ? session.typed : typedAt(editor.selection, contentChanges);
  if (!typed || !isServed(document)) return;

  let key = typed.text;
  if (LINE_BREAK.test(key)) {
    if (beforeEnter?.document !== document || beforeEnter.version + 1 !== document.version) return;
    key = "Enter";
    if (!session) {
      session = new Session(editor, beforeEnter.draft);
      session.hearChange(event);
    }
  } else if (!(key === "|" || key === " ") || !formatsOnType(document)) return;
  else if (!session) {
    const end = typed.range.start.translate(0, 1);
    if (!mayMatter(key, document.lineAt(end).text.slice(0, end.character))) return;
    session = new Session(editor, new Draft(document.getText(), [new vscode.Selection(end, end)]));
  }
  void session.ask(async (draft) => {
    if (!mayMatter(key, draft.beforeCursor)) return draft;
    // The user asked for nothing, so a refusal passes in silence.
    return draft.answered((await ask(server, document, draft, key).catch(() => null)) ?? {});
  }, key);
}

function mayMatter(key: string, beforeCursor: string): boolean {
  return key !== " " || !AFTER_A_WORD.test(beforeCursor);
}

function hold(server: Server, key: HeldKey): Promise<boolean> {
  const editor = activeEditor();
  const session = sessionOf(editor.document) ?? new Session(editor, Draft.of(editor));
  return session.ask(async (draft) => {
    const answer = await ask(server, editor.document, draft, key).catch(() => null);
    if (answer) return draft.answered(answer);
    if (draft.selection.isEmpty) return indented(draft, key, editor.options);
    if (draft.isHeldBy(editor)) await vscode.commands.executeCommand(ORDINARY[key]);
    return draft;
  });
}

/** The key's ordinary meaning. The next key could overtake VS Code's command, but not this. */
function indented(draft: Draft, key: HeldKey, options: vscode.TextEditorOptions): Draft {
  const size = Number(options.indentSize);
  const width = (text: string) =>
    [...text.replace(WIDE, "  ")].reduce(
      (sum, one) => sum + (one === "\t" ? size - (sum % size) : 1),
      0,
    );
  if (key === "Tab") {
    const spaces = " ".repeat(size - (width(draft.beforeCursor) % size));
    return draft.typing(options.insertSpaces ? spaces : "\t");
  }
  const rangeOffset = draft.start - draft.beforeCursor.length;
  const old = /^[ \t]*/.exec(draft.text.slice(rangeOffset))?.[0] ?? "";
  const stops = width(old) / size;
  const levels = key === "Indent" ? Math.floor(stops) + 1 : Math.max(Math.ceil(stops) - 1, 0);
  const text = (options.insertSpaces ? " ".repeat(size) : "\t").repeat(levels);
  return text === old ? draft : draft.changed({ rangeOffset, rangeLength: old.length, text });
}

async function ask(server: Server, document: vscode.TextDocument, draft: Draft, key: string) {
  // The language client tells the server of the last change first.
  await setImmediate();
  const [position, end] = [draft.selection.start, draft.selection.end].map(
    ({ line, character }) => ({ line, character }),
  );
  const answer = server.running?.sendRequest<Answer | null>("marktidy/key", {
    textDocument: identify(document),
    position,
    end,
    key,
    replaced: draft.lineBreak?.replaced,
    text: draft.text === document.getText() ? undefined : draft.text,
  });
  return Promise.race([answer, after(PATIENCE_MS, null)]);
}

function formatsOnType(document: vscode.TextDocument): boolean {
  return Boolean(vscode.workspace.getConfiguration("editor", document).get("formatOnType"));
}
