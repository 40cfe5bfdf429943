/**
 * Makes keys that overtake the server's answer count as if they had waited for it.
 *
 * An extension cannot hold text back: one that gives up the `type` command loses the keys on their
 * way to it, and one that keeps it breaks Vim's. So text lands where the cursor still is, and is
 * noted as a step. The steps are made in order on a draft, which the editor then gets in one edit.
 */

import * as vscode from "vscode";
import { Composition } from "./composition";
import { Draft } from "./drafts";
import { warn } from "./messages";
import { changing, moving, type Step } from "./steps";

/** A step that waits for the server. It returns the draft itself where it has nothing to change. */
export type Question = (draft: Draft) => Promise<Draft>;

const { Command } = vscode.TextEditorSelectionChangeKind;
const sessions = new Map<vscode.TextDocument, Session>();

/** Waits until the extension has heard of all that has happened in the window so far. */
export async function roundTrip(): Promise<void> {
  await vscode.commands.executeCommand("noop");
}

export function sessionOf(document: vscode.TextDocument): Session | undefined {
  return sessions.get(document);
}

/** Asks once all earlier keys are in their places, when the draft is the editor's own text. */
export async function askWhenSettled(editor: vscode.TextEditor, question: Question) {
  while (sessions.has(editor.document)) await sessions.get(editor.document)?.done;
  return new Session(editor, Draft.of(editor)).ask(question);
}

/** The time from a key that needs the server until the editor has caught up with all later ones. */
export class Session {
  /** Resolves when no step is left: to false if the answers were given up. */
  readonly done: Promise<boolean>;
  /** What the last change typed at the cursor, if it did. */
  typed: vscode.TextDocumentContentChangeEvent | undefined;
  private readonly steps: (Step | Question)[] = [];
  private readonly composition = new Composition();
  // The editor's selections. Those of `shown` are the place that the draft's stand for.
  private selections: readonly vscode.Selection[];
  // The texts that the editor has held since it was last brought to a draft.
  private unplaced: string[] = [];
  // The first of them in which keys that were meant for another cell have landed in a row.
  private garbledFrom = Infinity;
  // The selected text that a key has replaced since then, which may not be the one that it meant.
  private overwritten: vscode.TextEdit | undefined;
  private hasNews = false;
  private isRewound = false;
  // The draft that the editor is being brought to, and the version that our edit would make.
  private showing: Draft | undefined;
  private ownVersion = 0;

  constructor(
    private readonly editor: vscode.TextEditor,
    private shown: Draft,
    // Whether the last change was ours, so that the move which follows it is not the writer's.
    private wasOwnChange = false,
  ) {
    sessions.set(editor.document, this);
    this.selections = shown.selections;
    this.done = this.run(shown).finally(() => this.close());
  }

  /** Asks in turn. A question about a key that has just been typed is for the place after it. */
  ask(question: Question, typedKey?: string): Promise<boolean> {
    if (!typedKey) {
      this.noteMove();
      this.composition.hear();
    }
    const count = this.unplaced.length - (typedKey ? 1 : 0);
    this.steps.push(async (draft: Draft) => {
      const answered = await question(draft).catch((error) => void warn(error));
      if (!answered || answered === draft) return draft;
      this.hasNews = true;
      const leavesCell = typedKey !== "|" && draft.line.includes("|");
      if (leavesCell) this.garbledFrom = Math.min(this.garbledFrom, count);
      return answered.withLineEnds(this.editor.document.eol);
    });
    return this.done;
  }

  /** Notes a change, and says whether it is somebody else's. */
  hearChange({ document, contentChanges, reason }: vscode.TextDocumentChangeEvent): boolean {
    const text = document.getText();
    this.noteMove();
    const before = this.shown;
    const isOwnEdit = document.version === this.ownVersion && text === this.showing?.text;
    this.wasOwnChange = isOwnEdit || Boolean(reason && this.showing);
    if (this.wasOwnChange) {
      this.shown = new Draft(text, before.selections);
      return false;
    }
    const isInPair = this.composition.openBrackets > 0;
    const { shown, step, typed } = changing(before, contentChanges, text, isInPair);
    [this.shown, this.typed] = [shown, typed];
    this.unplaced.push(text);
    this.steps.push(reason ? () => undefined : step);
    this.composition.hear(typed, typed?.range.start.isBefore(before.selection.start));
    if (typed && !before.selection.isEmpty) {
      this.overwritten ??= vscode.TextEdit.insert(before.selection.start, before.selected);
    }
    return true;
  }

  hearMove({ textEditor, selections, kind }: vscode.TextEditorSelectionChangeEvent): void {
    if (textEditor !== this.editor) return;
    if (kind ? kind === Command && this.showing?.selectsAs(selections) : this.wasOwnChange) {
      this.noteMove();
      this.shown = new Draft(this.shown.text, selections);
    }
    this.selections = selections;
  }

  /** A move becomes a step only now, since VS Code tells of a key's change before its cursor. */
  private noteMove(): void {
    if (this.shown.selectsAs(this.selections)) return;
    const from = this.shown;
    this.shown = new Draft(from.text, this.selections);
    this.steps.push(moving(from, this.shown));
  }

  private async run(first: Draft): Promise<boolean> {
    // The first step is added in the meantime.
    await Promise.resolve();
    let draft = first;
    for (let step = this.steps.shift(); step; step = this.steps.shift()) {
      const next = await step(draft);
      // Once keys have been taken back, the draft alone has them.
      if (!next && !this.isRewound) return this.giveUp();
      draft = next ?? draft;
      if (this.hasNews && !this.steps.length) await this.show(draft);
      if (!this.steps.length) this.close();
    }
    return true;
  }

  /** Brings the editor to the draft. A key that gets in between spoils that, and adds a step. */
  private async show(draft: Draft): Promise<void> {
    const { editor, steps } = this;
    await this.composition.pauseOrKey();
    if (!steps.length) this.noteMove();
    if (steps.length) return;
    this.showing = draft;
    const garbled = this.shown.text === draft.text ? [] : this.unplaced.slice(this.garbledFrom);
    if (garbled.length > 1 && !this.composition.openBrackets) await this.rewind(garbled);
    if (!steps.length && this.shown.text !== draft.text) {
      // Joined with the key that it corrects, the edit leaves no step between for undo to stop at.
      const stops = {
        undoStopBefore: !this.unplaced.includes(this.shown.text),
        undoStopAfter: true,
      };
      this.ownVersion = editor.document.version + 1;
      const edits = this.shown.editsInto(draft);
      const write = (builder: vscode.TextEditorEdit) => {
        for (const { range, newText } of edits) builder.replace(range, newText);
      };
      // The editor is gone once its tab has been left.
      await editor.edit(write, stops).then(undefined, () => this.editUnseen(edits));
    }
    if (this.shown.text === draft.text) {
      [this.unplaced, this.garbledFrom] = [[], Infinity];
      [this.isRewound, this.overwritten] = [false, undefined];
    }
    const isInView = vscode.window.visibleTextEditors.includes(editor);
    if (!steps.length && isInView && !this.shown.selectsAs(draft.selections)) {
      editor.selections = draft.selections;
      editor.revealRange(draft.selection);
      await roundTrip();
    }
    this.showing = undefined;
  }

  /** Undoes the keys that landed in the wrong place, so that the writer's undo never shows them. */
  private async rewind(garbled: string[]): Promise<void> {
    let text: string | undefined;
    while (text !== this.shown.text && garbled.includes(this.shown.text) && !this.steps.length) {
      if (vscode.window.activeTextEditor !== this.editor) return;
      text = this.shown.text;
      this.isRewound = true;
      await vscode.commands.executeCommand("undo");
    }
  }

  /** Leaves the keys as they were typed, and puts back the cell that they were not meant for. */
  private async giveUp(): Promise<boolean> {
    this.close();
    if (this.hasNews && this.overwritten) await this.editUnseen([this.overwritten]);
    return false;
  }

  private async editUnseen(edits: vscode.TextEdit[]): Promise<void> {
    const edit = new vscode.WorkspaceEdit();
    edit.set(this.editor.document.uri, edits);
    if (!this.editor.document.isClosed) await vscode.workspace.applyEdit(edit);
  }

  private close(): void {
    if (sessions.get(this.editor.document) === this) sessions.delete(this.editor.document);
  }
}
