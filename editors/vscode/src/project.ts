/** "Check Project", which needs no open page and shows its findings in Problems. */

import * as vscode from "vscode";
import { ExecuteCommandRequest } from "vscode-languageclient/node";
import { showProblems } from "./leftovers";
import type { Server } from "./server";

export async function checkProject(server: Server): Promise<void> {
  const client = await server.ready();
  // With no folder open, the project is the one around the active file.
  const file = vscode.window.activeTextEditor?.document.uri;
  const uri = vscode.workspace.workspaceFolders?.length ? undefined : file?.toString();
  const params = { command: "marktidy.checkProject", arguments: [{ uri }] };
  await client.sendRequest(ExecuteCommandRequest.type, params);
  await showProblems();
}
