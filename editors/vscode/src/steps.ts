/** What happened in the editor, as a step that does the same to a draft that has run ahead. */

import type * as vscode from "vscode";
import { CLOSER } from "./composition";
import { commonEnds, Draft } from "./drafts";

type Change = vscode.TextDocumentContentChangeEvent;
/** Gives nothing where it is not certain what the same would be. */
export type Step = (draft: Draft) => Draft | undefined;

export const LINE_BREAK = /^\r?\n[ \t]*$/;
const ONE_BACKSPACE = /^(\s+|.)$/u;

/** The step for a change to `before`, the editor after it, and what was typed at the cursor. */
export function changing(
  before: Draft,
  changes: readonly Change[],
  text: string,
  isInPair: boolean,
) {
  const typed = typedAt(before.selection, changes);
  const edited = changes.reduce((draft, change) => draft.changed(change), before);
  const tail = typed && before.text.length - typed.rangeOffset - typed.rangeLength;
  const shown = tail === undefined ? edited : new Draft(text, []).selecting(text.length - tail);
  const step: Step = (draft) => {
    if (draft.selections.length === 1 && before.selections.length === 1 && typed) {
      // The editor forgets the bracket that it closed once the cursor has been moved.
      const closes = isInPair && CLOSER.test(typed.text);
      if (closes && draft.text.startsWith(typed.text, draft.end))
        return draft.typing(typed.text, 0, 1);
      return typing(before, typed, draft);
    }
    if (draft.text === before.text && draft.selectsAs(before.selections)) return shown;
    return changes.reduce<Draft | undefined>(
      (changed, change) => changed && elsewhere(before, change, draft, changed),
      draft,
    );
  };
  return { shown, step, typed };
}

/** The one change that covers the selection, less the indent that VS Code trims beside it. */
export function typedAt(selection: vscode.Range, changes: readonly Change[]): Change | undefined {
  const [change, other] = changes.filter(({ text }) => text || changes.length === 1);
  return !other && change?.range.contains(selection) ? change : undefined;
}

export function moving(from: Draft, to: Draft): Step {
  return (draft) => {
    if (draft.text === from.text && draft.selectsAs(from.selections)) return to;
    const anchor = samePlace(from, from.offsetAt(to.selection.anchor), draft);
    const active = samePlace(from, from.offsetAt(to.selection.active), draft);
    if (to.selections.length > 1 || anchor === undefined || active === undefined) return;
    return draft.selecting(anchor, active);
  };
}

function typing(shown: Draft, { text, rangeOffset, rangeLength }: Change, draft: Draft) {
  const erased = shown.text.slice(rangeOffset, shown.start);
  const erasedAfter = shown.text.slice(shown.end, rangeOffset + rangeLength);
  if (LINE_BREAK.test(text) && !erased) return draft.breaking(text, shown.indent);
  if (!text && !draft.selection.isEmpty) return draft.typing("");
  // An input method replaces what it wrote, and a closing bracket is typed over its like.
  if (draft.text.endsWith(erased, draft.start) && draft.text.startsWith(erasedAfter, draft.end)) {
    if (text || erased || erasedAfter) return draft.typing(text, erased.length, erasedAfter.length);
  }
  if (text || erasedAfter || (erased && !ONE_BACKSPACE.test(erased))) return;
  const last = /(\r\n|.)$/su.exec(draft.text.slice(Math.max(draft.start - 2, 0), draft.start));
  return draft.typing("", last?.[0].length);
}

/** Makes a change such as another extension's, if the draft has the same text in its place. */
function elsewhere(shown: Draft, change: Change, draft: Draft, changed: Draft) {
  const rangeOffset = samePlace(shown, change.rangeOffset, draft);
  const old = shown.text.slice(change.rangeOffset, change.rangeOffset + change.rangeLength);
  if (rangeOffset === undefined || !draft.text.startsWith(old, rangeOffset)) return;
  return changed.changed({ ...change, rangeOffset });
}

/** The draft's offset for one of the editor's, if the same text leads to it from a fixed point. */
function samePlace(shown: Draft, offset: number, draft: Draft): number | undefined {
  const [back, ahead] = [
    shown.text.slice(offset, shown.start),
    shown.text.slice(shown.end, offset),
  ];
  if (offset >= shown.end && draft.text.startsWith(ahead, draft.end)) {
    return draft.end + ahead.length;
  }
  if (offset <= shown.start && draft.text.endsWith(back, draft.start)) {
    return draft.start - back.length;
  }
  const [head, tail] = commonEnds(shown.text, draft.text);
  if (offset <= head) return offset;
  const rest = shown.text.length - offset;
  return rest <= tail ? draft.text.length - rest : undefined;
}
