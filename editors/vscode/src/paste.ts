/** Pastes the clipboard's HTML as Markdown. */

import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { type Clipboard, readBrowserClipboard } from "./browserClipboard";
import { activeEditor, identify, SELECTOR } from "./documents";
import { inform, warn } from "./messages";
import type { Server } from "./server";

const Kind = vscode.DocumentDropOrPasteEditKind;
const KIND = Kind.Empty.append("markdown", "marktidy");

/** A paste that is only on offer. Converting saves pictures, so it waits until this is chosen. */
class Offer extends vscode.DocumentPasteEdit {
  convert?: () => Promise<vscode.WorkspaceEdit | undefined>;
}

export function registerPaste(server: Server): vscode.Disposable[] {
  const provider: vscode.DocumentPasteEditProvider<Offer> = {
    async provideDocumentPasteEdits(document, ranges, transfer, { triggerKind }) {
      const automatic = triggerKind === vscode.DocumentPasteTriggerKind.Automatic;
      const client = server.running;
      const text = await transfer.get("text/plain")?.asString();
      const origin = await transfer.get("vscode-editor-data")?.asString();
      // An editor's HTML is only the colours of its code.
      const html = automatic && origin ? undefined : await transfer.get("text/html")?.asString();
      if (!client || !(html || text?.trim().includes("\n"))) return;
      if (automatic && isForEditor(document, ranges.length, text ?? "", origin)) return;

      const offer = new Offer(text ?? "", "Insert as Markdown", KIND);
      const settings = vscode.workspace.getConfiguration("marktidy", document);
      if (automatic && !settings.get("editor.paste-as-markdown")) offer.yieldTo = [Kind.Text];
      // A copied picture comes with an <img> tag; the built-in support saves the picture itself.
      if (!text && hasPicture(transfer)) offer.yieldTo = [Kind.Empty.append("markdown", "link")];
      offer.convert = () =>
        convert(client, document, ranges, { html, text }, automatic).catch((error) => {
          // Whoever pastes plain text expects nothing of the server.
          if (html) warn(error);
          return undefined;
        });
      if (html && (offer.yieldTo || !automatic)) return [offer];
      return (await resolve(offer)).additionalEdit && [offer];
    },
    resolveDocumentPasteEdit: resolve,
  };
  const metadata = { providedPasteEditKinds: [KIND], pasteMimeTypes: ["text/html", "text/plain"] };
  return [vscode.languages.registerDocumentPasteEditProvider(SELECTOR, provider, metadata)];
}

async function resolve(offer: Offer): Promise<Offer> {
  offer.additionalEdit ??= await offer.convert?.();
  if (offer.additionalEdit) offer.insertText = "";
  return offer;
}

function hasPicture(transfer: vscode.DataTransfer): boolean {
  return [...transfer].some(([type]) => type.startsWith("image/"));
}

/** Whether VS Code has a way of its own with this paste, which no conversion should replace. */
function isForEditor(
  document: vscode.TextDocument,
  cursors: number,
  text: string,
  origin?: string,
): boolean {
  const setting = (key: string) => vscode.workspace.getConfiguration(undefined, document).get(key);
  const lines = text.replace(/\r?\n$/, "").split("\n");
  if (cursors > 1 && lines.length === cursors && setting("editor.multiCursorPaste") === "spread") {
    return true;
  }
  if (setting("markdown.editor.pasteUrlAsFormattedLink.enabled") === "never") {
    if (/^\s*\w+:\S+\s*$/.test(text)) return true;
  }
  // Markdown has its prefixes already, and the copies of several cursors go back one to each.
  const { mode, multicursorText } = JSON.parse(origin || "{}");
  return mode === "markdown" || multicursorText?.length === cursors;
}

export async function pasteAsMarkdown(server: Server): Promise<unknown> {
  const { document, selections, viewColumn } = activeEditor();
  const { version } = document;
  const client = await server.ready();
  if (vscode.env.uiKind === vscode.UIKind.Desktop) {
    // Plain text stands in where the clipboard has no HTML or the server declines.
    const preferences = [KIND.value, Kind.Text.append("plain").value];
    return vscode.commands.executeCommand("editor.action.pasteAs", { preferences });
  }
  const clipboard = await readBrowserClipboard();
  await vscode.window.showTextDocument(document, viewColumn);
  const changes = await convert(client, document, selections, clipboard, false);
  if (document.version !== version) throw new Error("the document changed meanwhile; paste again");
  if (changes) return vscode.workspace.applyEdit(changes);
  return vscode.commands.executeCommand("editor.action.clipboardPasteAction");
}

/** The edit that pastes Markdown at each cursor, or nothing if the server declines at all. */
async function convert(
  client: LanguageClient,
  document: vscode.TextDocument,
  ranges: readonly vscode.Range[],
  clipboard: Clipboard,
  automatic: boolean,
): Promise<vscode.WorkspaceEdit | undefined> {
  const edits = [];
  let isConverted = false;
  const notes = new Set<string>();
  for (const range of ranges) {
    const pasted = await client.sendRequest<{ markdown: string; notes: string[] } | null>(
      "marktidy/paste",
      {
        textDocument: identify(document),
        range: client.code2ProtocolConverter.asRange(range),
        ...clipboard,
        automatic,
      },
    );
    isConverted ||= pasted !== null;
    const text = pasted?.markdown ?? clipboard.text ?? document.getText(range);
    const snippet = new vscode.SnippetString().appendText(text).appendTabstop(0);
    const edit = new vscode.SnippetTextEdit(range, snippet);
    // The server has indented the lines for their place, and VS Code would do it again.
    edit.keepWhitespace = true;
    edits.push(edit);
    for (const note of pasted?.notes ?? []) notes.add(note);
  }
  if (!isConverted) return;
  if (notes.size) inform([...notes].join("; "));
  const changes = new vscode.WorkspaceEdit();
  changes.set(document.uri, edits);
  return changes;
}
