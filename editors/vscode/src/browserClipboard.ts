/**
 * Reads the clipboard's HTML when VS Code runs in a browser.
 *
 * There, VS Code's paste commands read only plain text. A webview may read HTML, so one
 * opens for as long as that takes.
 */

import { randomUUID } from "node:crypto";
import * as vscode from "vscode";

export interface Clipboard {
  html?: string;
  text?: string;
}

const READER = `
  const editor = acquireVsCodeApi();
  async function read() {
    try {
      const items = await navigator.clipboard.read({ unsanitized: ["text/html"] });
      const as = async (type) =>
        (await items.find(({ types }) => types.includes(type))?.getType(type))?.text();
      editor.postMessage({ html: await as("text/html"), text: await as("text/plain") });
    } catch {
      editor.postMessage({ refused: true });
    }
  }
  if (document.hasFocus()) read();
  else addEventListener("focus", read, { once: true });
`;

export function readBrowserClipboard(): Promise<Clipboard> {
  const panel = vscode.window.createWebviewPanel(
    "marktidy.clipboard",
    "Reading the clipboard",
    vscode.ViewColumn.Active,
    { enableScripts: true, localResourceRoots: [] },
  );
  const nonce = randomUUID();
  panel.webview.html = `<!doctype html>
    <meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; script-src 'nonce-${nonce}'">
    <p>Allow the browser to read the clipboard, or close this tab.</p>
    <script nonce="${nonce}">${READER}</script>`;
  return new Promise((resolve, reject) => {
    panel.webview.onDidReceiveMessage(({ html, text, refused }) => {
      if (!refused) resolve({ html, text });
      panel.dispose();
    });
    panel.onDidDispose(() =>
      reject(new Error("the browser did not give up the clipboard; paste with the keyboard")),
    );
  });
}
