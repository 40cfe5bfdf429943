/** Which documents the server is given, and how requests name them. */

import * as vscode from "vscode";

// VS Code gives SKILL.md and its other files for assistants languages of their own.
const LANGUAGES = ["markdown", "mdx", "prompt", "instructions", "chatagent", "skill"];

export const SELECTOR = LANGUAGES.flatMap((language) =>
  ["file", "untitled"].map((scheme) => ({ language, scheme })),
);

export function isServed(document: vscode.TextDocument): boolean {
  return vscode.languages.match(SELECTOR, document) > 0;
}

export function activeEditor(): vscode.TextEditor {
  const editor = vscode.window.activeTextEditor;
  if (!editor || !isServed(editor.document)) throw new Error("open a Markdown file first");
  return editor;
}

export function identify(document: vscode.TextDocument): { uri: string } {
  return { uri: document.uri.toString() };
}

export function openDocument(uri: vscode.Uri): vscode.TextDocument | undefined {
  return vscode.workspace.textDocuments.find((document) => `${document.uri}` === `${uri}`);
}

export function documentsWithin(path: vscode.Uri): vscode.TextDocument[] {
  return vscode.workspace.textDocuments.filter(({ uri }) => isWithin(uri, path));
}

/** Whether `uri` is the file or folder at `path`, or lies in that folder. */
export function isWithin(uri: vscode.Uri, path: vscode.Uri): boolean {
  return `${uri}/`.startsWith(`${path}/`);
}
