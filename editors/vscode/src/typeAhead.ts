/**
 * Puts the keys that are typed while the server thinks where its answer sends the cursor.
 *
 * An extension cannot hold keys back, so they land in the old place first. Each is also noted as a
 * step. The steps are made in order on a draft, and the editor is then brought to match that.
 */

import * as vscode from "vscode";
import { Composition } from "./composition";
import { Draft } from "./drafts";
import { warn } from "./messages";
import { moving, type Step, surrounding, typing } from "./steps";

/** A step that waits for the server. It returns the draft itself where it has nothing to change. */
export type Question = (draft: Draft) => Promise<Draft>;

const { Keyboard, Mouse } = vscode.TextEditorSelectionChangeKind;
const sessions = new Map<vscode.TextDocument, Session>();

/** Starts to watch typing. `onTyped` gets each change at a cursor, and the editor after it. */
export function followTyping(
  onTyped: (editor: vscode.TextEditor, text: string, shown: () => Draft) => void,
): vscode.Disposable[] {
  return [
    vscode.workspace.onDidChangeTextDocument((event) => {
      const session = sessions.get(event.document);
      if (!event.contentChanges.length || session?.isOwnChange()) return;
      session?.hearChange(event);
      const editor = vscode.window.activeTextEditor;
      const change = typedChange(event);
      if (editor?.document !== event.document || !change) return;
      if (session || change.range.contains(editor.selection)) {
        onTyped(editor, change.text, () => shownAfter(event, change));
      }
    }),
    vscode.window.onDidChangeTextEditorSelection((event) =>
      sessions.get(event.textEditor.document)?.hearMove(event),
    ),
  ];
}

/** Waits until the extension has heard of all that has happened in the window so far. */
export async function roundTrip(): Promise<void> {
  await vscode.commands.executeCommand("noop");
}

export function isWaiting(document: vscode.TextDocument): boolean {
  return sessions.has(document);
}

/** Asks in turn with the keys, when the draft may be behind the editor's text. */
export function askInTurn(editor: vscode.TextEditor, question: Question, shown?: Draft) {
  const session = sessions.get(editor.document) ?? new Session(editor, shown ?? Draft.of(editor));
  session.add({ question });
  return session.done;
}

/** Asks once all earlier keys are in their places, when the draft is the editor's own text. */
export async function askWhenSettled(editor: vscode.TextEditor, question: Question) {
  while (isWaiting(editor.document)) await sessions.get(editor.document)?.done;
  return askInTurn(editor, question);
}

/** The user's one change, without the indent that VS Code takes back as the cursor leaves it. */
function typedChange({ contentChanges, reason }: vscode.TextDocumentChangeEvent) {
  const typed = contentChanges.filter(({ text }) => text || contentChanges.length === 1);
  return typed.length === 1 && !reason ? typed[0] : undefined;
}

/** The editor as a change leaves it. VS Code tells of the cursor a moment later. */
function shownAfter(
  { document, contentChanges }: vscode.TextDocumentChangeEvent,
  change: vscode.TextDocumentContentChangeEvent,
): Draft {
  let cursor = change.rangeOffset + change.text.length;
  for (const other of contentChanges) {
    if (other.rangeOffset < change.rangeOffset) cursor += other.text.length - other.rangeLength;
  }
  return new Draft(document.getText(), []).selecting(cursor);
}

class Session {
  private readonly steps: ({ key: Step } | { question: Question })[] = [];
  /** Resolves when the queue is empty: to false if the answers were given up. */
  readonly done: Promise<boolean>;
  // Set while the editor is being brought to a draft, when a change to just that is not the user's.
  private showing: Draft | undefined;
  private isAbandoned = false;
  private readonly composition = new Composition();

  constructor(
    private readonly editor: vscode.TextEditor,
    private shown: Draft,
  ) {
    sessions.set(editor.document, this);
    this.done = this.run(shown);
  }

  add(step: { key: Step } | { question: Question }, typed?: string, erasesBack?: boolean): void {
    this.steps.push(step);
    this.composition.hear(typed, erasesBack);
  }

  isOwnChange(): boolean {
    if (this.showing?.text !== this.editor.document.getText()) return false;
    this.shown = new Draft(this.showing.text, this.shown.selections);
    return true;
  }

  hearChange(event: vscode.TextDocumentChangeEvent): void {
    const change = typedChange(event);
    const key = change ? typing(this.shown, change) : surrounding(this.shown, event.contentChanges);
    // After an undo, or another extension's edit, the draft is of no use.
    if (!key || this.shown.selections.length > 1) this.isAbandoned = true;
    else this.add({ key }, change?.text, change?.range.start.isBefore(this.shown.selection.start));
    this.shown = change ? shownAfter(event, change) : (key?.(this.shown) ?? this.shown);
  }

  hearMove({ textEditor, selections, kind }: vscode.TextEditorSelectionChangeEvent): void {
    if (textEditor !== this.editor || this.shown.selectsAs(selections)) return;
    const from = this.shown;
    this.shown = new Draft(from.text, selections);
    if (kind === Keyboard || kind === Mouse || (kind && !this.showing)) {
      if (selections.length > 1) this.isAbandoned = true;
      else this.add({ key: moving(from, this.shown, kind === Keyboard) });
    }
  }

  private async run(draft: Draft): Promise<boolean> {
    // The first step is added in the meantime.
    await Promise.resolve();
    let hasNews = false;
    try {
      for (let step = this.steps.shift(); step && !this.isAbandoned; step = this.steps.shift()) {
        if ("key" in step) draft = step.key(draft);
        else {
          const asked = draft;
          draft = await step.question(asked).catch((error) => {
            warn(error);
            return asked;
          });
          hasNews ||= draft !== asked;
        }
        if (hasNews && !this.steps.length) await this.composition.pauseOrKey();
        if (hasNews && !this.steps.length && !this.isAbandoned) await this.show(draft);
      }
      return !this.isAbandoned;
    } finally {
      sessions.delete(this.editor.document);
    }
  }

  /** Brings the editor to the draft. A key that gets in between spoils that, and adds a step. */
  private async show(draft: Draft): Promise<void> {
    const { editor, shown } = this;
    this.showing = draft;
    const isWritten =
      shown.text === draft.text || (await editor.edit((edits) => shown.editInto(draft, edits)));
    if (isWritten && !this.steps.length && !this.shown.selectsAs(draft.selections)) {
      editor.selections = draft.selections;
      editor.revealRange(draft.selection);
      await roundTrip();
    }
    this.showing = undefined;
  }
}
