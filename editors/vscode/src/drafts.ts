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

  /** The spaces and tabs that the cursor's line starts with. */
  get indent(): string {
    const { start } = this.selection;
    const before = this.lines.getText({ start: start.with({ character: 0 }), end: start });
    return /^[ \t]*/.exec(before)?.[0] ?? "";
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
    const start = Math.max(this.offsetAt(this.selection.start) - before, 0);
    const end = this.offsetAt(this.selection.end) + after;
    const typed = new Draft(this.text.slice(0, start) + text + this.text.slice(end), []);
    return typed.selecting(start + text.length);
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
  editInto(wanted: Draft, builder: vscode.TextEditorEdit): void {
    if (wanted.origin?.text === this.text) {
      for (const { range, newText } of wanted.origin.edits) {
        builder.replace(new vscode.Range(asPosition(range.start), asPosition(range.end)), newText);
      }
      return;
    }
    const cursor = this.offsetAt(this.selection.end);
    const goal = wanted.offsetAt(wanted.selection.end);
    const before = this.difference(0, cursor, wanted.text.slice(0, goal));
    const after = this.difference(cursor, this.text.length, wanted.text.slice(goal));
    // An insertion pushes the cursor along, and a replacement leaves it.
    if (!before.range.isEmpty) builder.delete(before.range);
    if (before.text) builder.insert(before.range.end, before.text);
    if (after.text || !after.range.isEmpty) builder.replace(after.range, after.text);
  }

  private difference(start: number, end: number, text: string) {
    const [head, tail] = commonEnds(this.text.slice(start, end), text);
    const range = new vscode.Range(this.positionAt(start + head), this.positionAt(end - tail));
    return { range, text: text.slice(head, text.length - tail) };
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
