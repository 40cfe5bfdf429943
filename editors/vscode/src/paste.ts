/** Pastes the clipboard's HTML as Markdown. */

import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { type Clipboard, readBrowserClipboard } from "./browserClipboard";
import { activeEditor, identify, SELECTOR } from "./documents";
import { inform, warn } from "./messages";
import type { Server } from "./server";

const Kind = vscode.DocumentDropOrPasteEditKind;
const KIND = Kind.Empty.append("markdown", "marktidy");
const ADDRESS = /^\s*\w+:\S+\s*$/;
const PICTURE_TYPES = ["png", "jpeg", "gif", "webp", "avif", "bmp"].map((name) => `image/${name}`);

/** What VS Code notes on the clipboard about a copy from one of its editors. */
interface Origin {
  mode?: string;
  isFromEmptySelection?: boolean;
  multicursorText?: string[];
}

/** The clipboard as `marktidy/paste` takes it. */
interface Copy extends Clipboard {
  wholeLine?: boolean;
  fromMarkdown?: boolean;
  editorSavesPicture?: boolean;
}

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
      const origin: Origin | undefined = JSON.parse(
        (await transfer.get("vscode-editor-data")?.asString()) || "null",
      );
      const picture = text ? undefined : await pictureAsHtml(transfer);
      // An editor's HTML is only the colours of its code.
      const isSource = automatic && !!origin;
      const html = isSource
        ? undefined
        : (picture ?? (await transfer.get("text/html")?.asString()));
      const mayLink = ADDRESS.test(text ?? "") && ranges.some((range) => !range.isEmpty);
      if (!client || !(html || mayLink || text?.includes("\n"))) return;
      if (automatic && isForEditor(document, ranges.length, text ?? "", origin)) return;

      const offer = new Offer(text ?? "", "Insert as Markdown", KIND);
      const settings = vscode.workspace.getConfiguration(undefined, document);
      const converts = settings.get("marktidy.editor.paste-as-markdown");
      if (automatic && !converts) offer.yieldTo = [Kind.Text];
      const editorSavesPicture = automatic && !!picture && builtInSavesPictures(document);
      const folders = settings.get<object>("markdown.copyFiles.destination") ?? {};
      if (editorSavesPicture && (!converts || Object.keys(folders).length)) return;
      const wholeLine =
        isSource &&
        !!origin.isFromEmptySelection &&
        !!settings.get("editor.emptySelectionClipboard") &&
        ranges.every((range) => range.isEmpty);
      const fromMarkdown = isSource && ["markdown", "mdx"].includes(origin.mode ?? "");
      const copy = { html, text, editorSavesPicture, wholeLine, fromMarkdown };
      offer.convert = () =>
        convert(client, document, ranges, copy, automatic).catch((error) => {
          // Whoever pastes plain text expects nothing of the server.
          if (html) warn(error);
          return undefined;
        });
      if (html && (offer.yieldTo || !automatic)) return [offer];
      return (await resolve(offer)).additionalEdit && [offer];
    },
    resolveDocumentPasteEdit: resolve,
  };
  const pasteMimeTypes = ["text/html", "text/plain", ...PICTURE_TYPES];
  const metadata = { providedPasteEditKinds: [KIND], pasteMimeTypes };
  return [vscode.languages.registerDocumentPasteEditProvider(SELECTOR, provider, metadata)];
}

async function resolve(offer: Offer): Promise<Offer> {
  offer.additionalEdit ??= await offer.convert?.();
  if (offer.additionalEdit) offer.insertText = "";
  return offer;
}

/** A screenshot or a copied picture, as the HTML that embeds it. */
async function pictureAsHtml(transfer: vscode.DataTransfer): Promise<string | undefined> {
  for (const type of PICTURE_TYPES) {
    const content = await transfer.get(type)?.asFile()?.data();
    if (content)
      return `<img src="data:${type};base64,${Buffer.from(content).toString("base64")}">`;
  }
}

function builtInSavesPictures(document: vscode.TextDocument): boolean {
  const builtIn = vscode.extensions.getExtension("vscode.markdown-language-features");
  return builtIn !== undefined && document.languageId !== "mdx";
}

/** Whether VS Code has a way of its own with this paste, which no conversion should replace. */
function isForEditor(
  document: vscode.TextDocument,
  cursors: number,
  text: string,
  origin?: Origin,
): boolean {
  const setting = (key: string) => vscode.workspace.getConfiguration(undefined, document).get(key);
  const lines = text.replace(/\r?\n$/, "").split("\n");
  if (cursors > 1 && lines.length === cursors && setting("editor.multiCursorPaste") === "spread") {
    return true;
  }
  if (setting("markdown.editor.pasteUrlAsFormattedLink.enabled") === "never") {
    if (ADDRESS.test(text)) return true;
  }
  // The copies of several cursors go back one to each.
  return origin?.multicursorText?.length === cursors;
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
  clipboard: Copy,
  automatic: boolean,
): Promise<vscode.WorkspaceEdit | undefined> {
  const edits = [];
  let isConverted = false;
  const notes = new Set<string>();
  for (const selected of ranges) {
    const { line } = selected.start;
    const range = clipboard.wholeLine ? new vscode.Range(line, 0, line, 0) : selected;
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
    // A whole line goes in above the cursor, which stays where it is.
    edits.push(clipboard.wholeLine ? new vscode.TextEdit(range, text) : edit);
    for (const note of pasted?.notes ?? []) notes.add(note);
  }
  if (!isConverted) return;
  if (notes.size) inform([...notes].join("; "));
  const changes = new vscode.WorkspaceEdit();
  changes.set(document.uri, edits);
  return changes;
}
