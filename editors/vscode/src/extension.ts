/** Joins the server to VS Code. What Markdown means is the server's business alone. */

import * as vscode from "vscode";
import { besideBuiltIn } from "./builtIn";
import { actionMiddleware, registerCommands } from "./commands";
import { followEdits } from "./cursors";
import { isServed } from "./documents";
import { showFlavor } from "./flavor";
import { formattingMiddleware } from "./formatting";
import { configuredPath } from "./install";
import { followKeys, keyCommands, onTypeMiddleware } from "./keys";
import { followLeftovers } from "./leftovers";
import { hideMovedAway } from "./movedAway";
import { followMoves } from "./moves";
import { registerPaste } from "./paste";
import { trackPlace } from "./place";
import { registerPreview } from "./preview";
import { Server } from "./server";
import { unsavedMiddleware } from "./unsaved";

let server: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("Marktidy", { log: true });
  const builtInMiddleware = besideBuiltIn(context);
  const running = new Server(context, log, (server) => ({
    ...builtInMiddleware,
    ...formattingMiddleware(server),
    ...onTypeMiddleware,
    ...actionMiddleware,
    ...unsavedMiddleware,
  }));
  server = running;
  // A folder with Markdown in it is enough to activate the extension, which must hear of moves.
  const startFor = (document: vscode.TextDocument) => {
    if (isServed(document)) void running.startOnce();
  };
  let path = configuredPath();
  context.subscriptions.push(
    log,
    ...followKeys(running),
    ...followEdits(),
    ...hideMovedAway(running),
    ...followMoves(running),
    ...followLeftovers(),
    ...trackPlace(running),
    ...showFlavor(running),
    ...registerPaste(running),
    ...registerCommands(context, running, {
      ...keyCommands(running),
      ...registerPreview(context, running),
      "marktidy.restartServer": () => running.restart(),
      "marktidy.showOutput": () => log.show(true),
    }),
    vscode.workspace.onDidChangeConfiguration(() => {
      if (path === configuredPath()) return;
      path = configuredPath();
      // The client is about to tell the old server of this very change.
      setImmediate(() => running.restart());
    }),
    vscode.workspace.onDidOpenTextDocument(startFor),
  );
  vscode.workspace.textDocuments.forEach(startFor);
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
