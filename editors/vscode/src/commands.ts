/** Registers every command of the manifest. Most are the server's, run at the cursor. */

import * as vscode from "vscode";
import {
  ExecuteCommandRequest,
  type LanguageClient,
  type Middleware,
  type WorkspaceEdit,
} from "vscode-languageclient/node";
import { expectEdits } from "./cursors";
import { activeEditor, identify } from "./documents";
import { type Answer, Draft } from "./drafts";
import { inform, warn } from "./messages";
import { pasteAsMarkdown } from "./paste";
import { checkProject } from "./project";
import type { Server } from "./server";
import { askWhenSettled } from "./typeAhead";

export type Handlers = Record<string, (argument?: unknown) => unknown>;

interface Result extends Answer {
  elsewhere?: WorkspaceEdit;
  text?: string;
  message?: string;
  choices?: { title: string; command: string }[];
}

const WARM_UP = "warm up";
const CHANGED = "the document changed meanwhile, and was left as it is";

export function registerCommands(
  context: vscode.ExtensionContext,
  server: Server,
  own: Handlers,
): vscode.Disposable[] {
  const handlers: Handlers = {
    ...own,
    "marktidy.pasteAsMarkdown": () => pasteAsMarkdown(server),
    "marktidy.checkProject": () => checkProject(server),
  };
  const listed: { command: string }[] = context.extension.packageJSON.contributes.commands;
  const commands = [...new Set([...listed.map(({ command }) => command), ...Object.keys(own)])];
  const registered = commands.map((command) =>
    vscode.commands.registerCommand(command, async (argument?: unknown) => {
      if (argument === WARM_UP) return;
      const handler = handlers[command];
      try {
        if (handler) await handler(argument);
        else if (namesDocument(argument)) await deliver(await send(server, command, argument));
        else await runAtCursor(server, command);
      } catch (error) {
        warn(error);
      }
    }),
  );
  // VS Code holds back a command's first run for a moment, in which later keys would overtake it.
  for (const command of commands) void vscode.commands.executeCommand(command, WARM_UP);
  return registered;
}

export const actionMiddleware: Middleware = {
  // Commands run at the cursor. VS Code loses one with arguments if it renews an open menu.
  async provideCodeActions(document, range, context, token, next) {
    const actions = await next(document, range, context, token);
    for (const { command } of actions ?? []) {
      if (typeof command === "object" && command.arguments?.[0]?.fromMenu) command.arguments = [];
    }
    return actions;
  },
  async resolveCodeAction(action, token, next) {
    // A command has nothing to resolve, and keys typed meanwhile would overtake it.
    if (action.command) return action;
    const resolved = await next(action, token);
    const page = vscode.window.activeTextEditor?.document.uri;
    const [edited] = resolved?.edit?.entries()[0] ?? [];
    if (!(resolved?.edit && page && edited) || resolved.edit.has(page)) return resolved;
    if (action.title.startsWith("Create ")) {
      resolved.command = { title: "Open", command: "vscode.open", arguments: [edited] };
    } else {
      // Undo in this page takes back a fix to other pages only if this one had a part in it.
      resolved.edit.insert(page, new vscode.Position(0, 0), "");
    }
    return resolved;
  },
};

async function runAtCursor(server: Server, command: string, fromMenu = false): Promise<void> {
  const client = await server.ready();
  const editor = activeEditor();
  const { document } = editor;
  let { version } = document;
  let result = {} as Result;
  const isShown = await askWhenSettled(editor, async (draft) => {
    version = document.version;
    const range = client.code2ProtocolConverter.asRange(joinedSelections(draft.selections));
    const { cursors } = draft;
    const argument = { ...identify(document), range, cursors, version, fromMenu, apply: false };
    result = await send(server, command, argument);
    return fitsDraft(result) ? draft.answered(result) : draft;
  });
  if (!fitsDraft(result)) await applyEverywhere(client, editor, version, result);
  else if (result.edits?.length && !isShown) throw new Error(CHANGED);
  await deliver(result);
  if (result.message) inform(result.message);
  if (result.choices) {
    const items = result.choices.map((choice) => ({ label: choice.title, ...choice }));
    const chosen = await vscode.window.showQuickPick(items, { placeHolder: "Edit table" });
    if (chosen) await runAtCursor(server, chosen.command, true);
  }
}

/** Whether a draft can show the result: it edits one document, and says where the cursors go. */
function fitsDraft({ edits, elsewhere, selection, cursors }: Result): boolean {
  return !elsewhere && Boolean(selection ?? cursors ?? !edits?.length);
}

/** Applies the edits to all files as one undo step, unless the text has changed meanwhile. */
async function applyEverywhere(
  { protocol2CodeConverter: convert }: LanguageClient,
  editor: vscode.TextEditor,
  version: number,
  result: Result,
): Promise<void> {
  const { document } = editor;
  const edit = await convert.asWorkspaceEdit(result.elsewhere ?? {});
  edit.set(document.uri, await convert.asTextEdits(result.edits ?? []));
  if (document.version !== version) throw new Error(CHANGED);
  if (result.selection || result.cursors) expectEdits(document, Draft.of(editor).answered(result));
  // As after a rename, VS Code then saves the files if `files.refactoring.autoSave` is on.
  const isRefactoring = Boolean(result.elsewhere);
  if (!(await vscode.workspace.applyEdit(edit, { isRefactoring }))) throw new Error(CHANGED);
}

/** The first selection, joined with the others that adjoin it without leaving a line out. */
function joinedSelections(selections: readonly vscode.Range[]): vscode.Range {
  let [range = new vscode.Range(0, 0, 0, 0)] = selections;
  const sorted = [...selections].sort((one, other) => one.start.compareTo(other.start));
  for (const other of [...sorted, ...[...sorted].reverse()]) {
    if (other.start.line <= range.end.line + 1 && range.start.line <= other.end.line + 1) {
      range = range.union(other);
    }
  }
  return range;
}

function namesDocument(argument: unknown): argument is { uri: string } {
  return typeof (argument as { uri?: unknown } | undefined)?.uri === "string";
}

async function send(server: Server, command: string, argument: object): Promise<Result> {
  const client = await server.ready();
  const params = { command, arguments: [argument] };
  return (await client.sendRequest(ExecuteCommandRequest.type, params)) ?? {};
}

async function deliver({ text }: Result): Promise<void> {
  if (text === undefined) return;
  await vscode.env.clipboard.writeText(text);
  vscode.window.setStatusBarMessage("Marktidy: copied to the clipboard", 4000);
}
