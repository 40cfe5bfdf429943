/** Shows in the status bar whose rules the active page is read by. */

import * as vscode from "vscode";
import { identify, isServed } from "./documents";
import type { Server } from "./server";

interface Flavor {
  title: string;
  folder: string | null;
}

export function showFlavor(server: Server): vscode.Disposable[] {
  const item = vscode.window.createStatusBarItem("flavor", vscode.StatusBarAlignment.Right, 100);
  item.name = "Marktidy Flavor";
  item.command = {
    title: "Choose the flavor",
    command: "workbench.action.openSettings",
    arguments: ["@id:marktidy.flavor"],
  };

  async function update(): Promise<void> {
    const document = vscode.window.activeTextEditor?.document;
    const flavor =
      document && isServed(document)
        ? await server.running
            ?.sendRequest<Flavor>("marktidy/flavor", { textDocument: identify(document) })
            .catch(() => undefined)
        : undefined;
    if (document !== vscode.window.activeTextEditor?.document) return;
    if (!flavor) return item.hide();
    item.text = `$(markdown) ${flavor.title}`;
    const where = flavor.folder ? `, whose pages are in ${flavor.folder}` : "";
    item.tooltip = `Marktidy follows the rules of ${flavor.title}${where}`;
    item.show();
  }

  return [
    item,
    server.onDidStart(update),
    vscode.window.onDidChangeActiveTextEditor(update),
    // The server publishes anew when a page's settings or its site change.
    vscode.languages.onDidChangeDiagnostics(update),
  ];
}
