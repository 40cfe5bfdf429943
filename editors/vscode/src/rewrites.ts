/** Edits to one file that can be made later, or taken back, when its text is no longer the same. */

import * as vscode from "vscode";
import type { TextDocumentEdit, TextEdit } from "vscode-languageclient/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { isServed, openDocument } from "./documents";
import type { Leftover } from "./leftovers";

interface Replacement {
  start: number;
  end: number;
  text: string;
}

// What an edit is found again by: its whole line or, once that has changed, its word.
const BOUNDARIES = [/[\r\n]/, /[\s"'()<>[\]|]/];
const BOM = "\ufeff";

export class Rewrite {
  private constructor(
    readonly uri: vscode.Uri,
    /** The text that the replacements were made for. They are in its order. */
    private readonly basis: string,
    private readonly replacements: Replacement[],
  ) {}

  /** The server's edit. Of any file but an open page, the server knows only the saved text. */
  static async of({ textDocument, edits }: TextDocumentEdit): Promise<Rewrite> {
    const uri = vscode.Uri.parse(textDocument.uri);
    const document = openDocument(uri);
    const basis = document && isServed(document) ? document.getText() : (await read(uri)).text;
    const lines = linesOf(basis);
    const replacements = (edits as TextEdit[]).map(({ range, newText }) => ({
      start: lines.offsetAt(range.start),
      end: lines.offsetAt(range.end),
      text: newText,
    }));
    replacements.sort((one, other) => one.start - other.start);
    return new Rewrite(uri, basis, replacements);
  }

  get edits(): TextEdit[] {
    const lines = linesOf(this.basis);
    return this.replacements.map(({ start, end, text }) => ({
      range: { start: lines.positionAt(start), end: lines.positionAt(end) },
      newText: text,
    }));
  }

  movedTo(uri: vscode.Uri): Rewrite {
    return new Rewrite(uri, this.basis, this.replacements);
  }

  /** The same for another text. Where an edit's place is not certain, `left` gets the lines. */
  carriedTo(text: string, left: Leftover[]): Rewrite {
    if (text === this.basis) return this;
    const lines = linesOf(text);
    const carried = this.replacements.flatMap((replacement) => {
      let found: number[] = [];
      for (const boundary of BOUNDARIES) {
        const [start, context] = widened(this.basis, replacement, boundary);
        const before = occurrences(this.basis, context, boundary);
        found = occurrences(text, context, boundary);
        const same = found.length === before.length ? found[before.indexOf(start)] : undefined;
        if (same === undefined) continue;
        const shift = same - start;
        return { ...replacement, start: replacement.start + shift, end: replacement.end + shift };
      }
      const [uri, reason] = [`${this.uri}`, "not mended, as the text here has changed meanwhile"];
      left.push(...found.map((offset) => ({ uri, line: lines.positionAt(offset).line, reason })));
      return [];
    });
    carried.sort((one, other) => one.start - other.start);
    return new Rewrite(this.uri, text, carried);
  }

  /** Changes the file, which is saved unless it was unsaved before. Gives what takes that back. */
  async make(left: Leftover[]): Promise<Rewrite> {
    // This fails for a file that has been deleted, which a save would bring back.
    await vscode.workspace.fs.stat(this.uri);
    const document = openDocument(this.uri);
    const { bom, text } = document ? { bom: "", text: document.getText() } : await read(this.uri);
    const carried = this.carriedTo(text, left);
    const inverse = carried.inverse();
    if (!carried.replacements.length) return inverse;
    if (document) await carried.makeIn(document);
    else await vscode.workspace.fs.writeFile(this.uri, Buffer.from(bom + inverse.basis));
    return inverse;
  }

  private async makeIn(document: vscode.TextDocument): Promise<void> {
    const wasSaved = !document.isDirty;
    const edit = new vscode.WorkspaceEdit();
    for (const { start, end, text } of this.replacements) {
      const range = new vscode.Range(document.positionAt(start), document.positionAt(end));
      edit.replace(this.uri, range, text);
    }
    if (!(await vscode.workspace.applyEdit(edit))) throw new Error("it was being edited");
    if (wasSaved) await document.save();
  }

  private inverse(): Rewrite {
    let shift = 0;
    const replacements = this.replacements.map(({ start, end, text }) => {
      const newStart = start + shift;
      shift += text.length - (end - start);
      return { start: newStart, end: end + shift, text: this.basis.slice(start, end) };
    });
    const result = TextDocument.applyEdits(linesOf(this.basis), this.edits);
    return new Rewrite(this.uri, result, replacements);
  }
}

/** A file's saved text. Fails unless it is UTF-8. */
export async function read(uri: vscode.Uri): Promise<{ bom: string; text: string }> {
  const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
  const content = decoder.decode(await vscode.workspace.fs.readFile(uri));
  const bom = content.startsWith(BOM) ? BOM : "";
  return { bom, text: content.slice(bom.length) };
}

function linesOf(text: string): TextDocument {
  return TextDocument.create("", "", 0, text);
}

/** The replaced text as far as the nearest boundary on each side, and where that starts. */
function widened(text: string, { start, end }: Replacement, boundary: RegExp): [number, string] {
  while (!isBoundary(text, start - 1, boundary)) start--;
  while (!isBoundary(text, end, boundary)) end++;
  return [start, text.slice(start, end)];
}

/** The offsets at which `part` stands between two boundaries. */
function occurrences(text: string, part: string, boundary: RegExp): number[] {
  const offsets = [];
  for (let at = text.indexOf(part); part && at >= 0; at = text.indexOf(part, at + 1)) {
    if (isBoundary(text, at - 1, boundary) && isBoundary(text, at + part.length, boundary)) {
      offsets.push(at);
    }
  }
  return offsets;
}

function isBoundary(text: string, offset: number, boundary: RegExp): boolean {
  return boundary.test(text[offset] ?? "\n");
}
