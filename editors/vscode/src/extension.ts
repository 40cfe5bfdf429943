/** Joins the server to VS Code. What Markdown means is the server's business alone. */

import * as vscode from "vscode";
import { besideBuiltIn } from "./builtIn";
import { actionMiddleware, registerCommands } from "./commands";
import { followEdits } from "./cursors";
import { showFlavor } from "./flavor";
import { formattingMiddleware } from "./formatting";
import { configuredPath } from "./install";
import { followKeys, keyCommands, onTypeMiddleware } from "./keys";
import { moveMiddleware } from "./moves";
import { registerPaste } from "./paste";
import { trackPlace } from "./place";
import { registerPreview } from "./preview";
import { Server } from "./server";

let server: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("Marktidy", { log: true });
  const builtInMiddleware = besideBuiltIn(context);
  const running = new Server(context, log, (server) => ({
    ...builtInMiddleware,
    ...formattingMiddleware(server),
    ...onTypeMiddleware,
    ...actionMiddleware,
    ...moveMiddleware,
  }));
  server = running;
  let path = configuredPath();
  context.subscriptions.push(
    log,
    ...followKeys(running),
    ...followEdits(),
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
  );
  void running.restart();
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
