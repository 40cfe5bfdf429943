/** What the extension says to the user. */

import * as vscode from "vscode";

export function reason(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function inform(text: string): void {
  void vscode.window.showInformationMessage(asText(text));
}

export function warn(error: unknown): void {
  void vscode.window.showWarningMessage(asText(reason(error)));
}

/** The text with its links defused, since a notification makes `[a](command:b)` a button. */
export function asText(text: string): string {
  return `Marktidy: ${text.replace(/^marktidy: /i, "").replaceAll("](", "] (")}`;
}
