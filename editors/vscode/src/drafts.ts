/** A text with its selections, as the editor holds it or as it is about to. */

import * as vscode from "vscode";
import type { Position, Range, TextEdit } from "vscode-languageclient/node";
import { TextDocument } from "vscode-languageserver-textdocument";

/** What the server says of an edit. `cursors` has the anchor and the head of each selection. */
export interface Answer {
  edits?: TextEdit[];
  selection?: Range;
  cursors?: Position[];
}

export class Draft {
  /** Set where the last thing typed is a line break, with the selected text that it replaced. */
  lineBreak?: { replaced: string };
  private readonly lines: TextDocument;

  constructor(
    readonly text: string,
    readonly selections: readonly vscode.Selection[],
    /** The server's own edits to this text, from an earlier one. */
    readonly origin?: { text: string; edits: TextEdit[] },
  ) {
    this.lines = TextDocument.create("", "", 0, text);
  }

  static of(editor: vscode.TextEditor): Draft {
    return new Draft(editor.document.getText(), editor.selections);
  }

  get selection(): vscode.Selection {
    return this.selections[0] ?? new vscode.Selection(0, 0, 0, 0);
  }

  get start(): number {
    return this.offsetAt(this.selection.start);
  }

  get end(): number {
    return this.offsetAt(this.selection.end);
  }

  get selected(): string {
    return this.text.slice(this.start, this.end);
  }

  /** The cursor's line, up to the cursor. */
  get beforeCursor(): string {
    return this.text.slice(this.start - this.selection.start.character, this.start);
  }

  get line(): string {
    const { line } = this.selection.start;
    return this.lines.getText(new vscode.Range(line, 0, line + 1, 0));
  }

  get indent(): string {
    return /^[ \t]*/.exec(this.beforeCursor)?.[0] ?? "";
  }

  get cursors(): Position[] {
    return this.selections
      .flatMap(({ anchor, active }) => [anchor, active])
      .map(({ line, character }) => ({ line, character }));
  }

  offsetAt(position: Position): number {
    return this.lines.offsetAt(position);
  }

  positionAt(offset: number): vscode.Position {
    return asPosition(this.lines.positionAt(offset));
  }

  selecting(anchor: number, active = anchor): Draft {
    const selection = new vscode.Selection(this.positionAt(anchor), this.positionAt(active));
    return new Draft(this.text, [selection], this.origin);
  }

  /** The draft with `text` in place of the selection and of so many characters around it. */
  typing(text: string, before = 0, after = 0): Draft {
    const start = this.start - before;
    const typed = new Draft(
      this.text.slice(0, start) + text + this.text.slice(this.end + after),
      [],
    );
    return typed.selecting(start + text.length);
  }

  /** The draft after Enter, which in the editor gave `text` under a line with `indent`. */
  breaking(text: string, indent: string): Draft {
    const own = indent === this.indent ? text : text.replace(/[ \t]*$/, this.indent);
    // VS Code takes back an indent of its own after which nothing was typed.
    const broken = this.typing(own, this.lineBreak ? this.indent.length : 0);
    broken.lineBreak = { replaced: this.selected };
    return broken;
  }

  /** The draft after a change that the selection only moves along with. */
  changed({
    rangeOffset,
    rangeLength,
    text,
  }: Omit<vscode.TextDocumentContentChangeEvent, "range">) {
    const end = rangeOffset + rangeLength;
    const moved = (offset: number) =>
      offset < rangeOffset ? offset : Math.max(offset, end) + text.length - rangeLength;
    const changed = new Draft(this.text.slice(0, rangeOffset) + text + this.text.slice(end), []);
    return changed.selecting(moved(this.start), moved(this.end));
  }

  answered({ edits = [], selection, cursors = this.cursors }: Answer): Draft {
    if (!edits.length && !selection) return this;
    const ends = (selection ? [selection.start, selection.end] : cursors).map(asPosition);
    const selections = ends.flatMap((anchor, index) =>
      index % 2 ? [] : [new vscode.Selection(anchor, ends[index + 1] ?? anchor)],
    );
    if (!edits.length) return new Draft(this.text, selections, this.origin);
    const text = TextDocument.applyEdits(this.lines, edits);
    return new Draft(text, selections, { text: this.text, edits });
  }

  /** In a text of one line, the server cannot see which line end the editor will write. */
  withLineEnds(eol: vscode.EndOfLine): Draft {
    const text = eol === vscode.EndOfLine.CRLF ? this.text.replace(/\r?\n/g, "\r\n") : this.text;
    return text === this.text ? this : new Draft(text, this.selections);
  }

  isHeldBy(editor: vscode.TextEditor): boolean {
    return this.selectsAs(editor.selections) && this.text === editor.document.getText();
  }

  selectsAs(selections: readonly vscode.Selection[]): boolean {
    return (
      selections.length === this.selections.length &&
      selections.every((selection, index) => this.selections[index]?.isEqual(selection))
    );
  }

  /**
   * Turns this text into the `wanted` one. Without the server's edits it changes what lies before
   * and after the cursor, which so stays with what was just typed, or is still being composed.
   */
  editsInto(wanted: Draft): vscode.TextEdit[] {
    if (wanted.origin?.text === this.text) {
      return wanted.origin.edits.map(({ range: { start, end }, newText }) =>
        vscode.TextEdit.replace(new vscode.Range(asPosition(start), asPosition(end)), newText),
      );
    }
    const before = this.difference(0, this.end, wanted.text.slice(0, wanted.end));
    const after = this.difference(this.end, this.text.length, wanted.text.slice(wanted.end));
    return [before, after].filter(({ range, newText }) => newText || !range.isEmpty);
  }

  private difference(start: number, end: number, text: string) {
    const [head, tail] = commonEnds(this.text.slice(start, end), text);
    const range = new vscode.Range(this.positionAt(start + head), this.positionAt(end - tail));
    return vscode.TextEdit.replace(range, text.slice(head, text.length - tail));
  }
}

/** The lengths of the start and the end that two texts share. What was typed last is at the end. */
export function commonEnds(one: string, other: string): [number, number] {
  const most = Math.min(one.length, other.length);
  let [head, tail] = [0, 0];
  while (tail < most && one.at(-1 - tail) === other.at(-1 - tail)) tail++;
  if (isWithinPair(one, one.length - tail)) tail--;
  while (head < most - tail && one[head] === other[head]) head++;
  if (isWithinPair(one, head)) head--;
  return [head, tail];
}

function isWithinPair(text: string, offset: number): boolean {
  return /^(\r\n|[\uD800-\uDBFF][\uDC00-\uDFFF])$/.test(text.slice(offset - 1, offset + 1));
}

function asPosition({ line, character }: Position): vscode.Position {
  return new vscode.Position(line, character);
}
