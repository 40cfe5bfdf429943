/** What a key did in the editor, as a step that does the same to a draft. */

import * as vscode from "vscode";
import { commonEnds, type Draft } from "./drafts";

export type Step = (draft: Draft) => Draft;

/** The step for typing, deleting, pasting or composing, if the change was at the selection. */
export function typing(
  shown: Draft,
  change: vscode.TextDocumentContentChangeEvent,
): Step | undefined {
  const before = shown.offsetAt(shown.selection.start) - change.rangeOffset;
  const after = change.rangeOffset + change.rangeLength - shown.offsetAt(shown.selection.end);
  if (before < 0 || after < 0) return;
  const indent = `\n${shown.indent}`;
  return (draft) => {
    // After Enter, VS Code repeats the indent of the line that it knew.
    const text = change.text.endsWith(indent)
      ? change.text.replace(indent, `\n${draft.indent}`)
      : change.text;
    return draft.selection.isEmpty ? draft.typing(text, before, after) : draft.typing(text);
  };
}

/** The step for a bracket or a mark of emphasis that VS Code put around the selection. */
export function surrounding(
  shown: Draft,
  [closer, opener, ...others]: readonly vscode.TextDocumentContentChangeEvent[],
): Step | undefined {
  if (!closer || !opener || others.length || closer.rangeLength || opener.rangeLength) return;
  if (!shown.selection.isEqual(closer.range.union(opener.range))) return;
  return (draft) => {
    const start = draft.offsetAt(draft.selection.start);
    const selected = draft.text.slice(start, draft.offsetAt(draft.selection.end));
    if (!selected) return draft.typing(opener.text);
    const inside = start + opener.text.length;
    const surrounded = draft.typing(opener.text + selected + closer.text);
    return surrounded.selecting(inside, inside + selected.length);
  };
}

/** The step for a cursor move: along the draft's line for a key, or else to the text seen. */
export function moving(from: Draft, to: Draft, byKey: boolean): Step {
  const cursor = from.selection.active;
  return (draft) => {
    const [head, tail] = commonEnds(to.text, draft.text);
    const place = (position: vscode.Position) => {
      const offset = to.offsetAt(position);
      const { active } = draft.selection;
      if (byKey && position.line === cursor.line) {
        const lineEnd = (line: number) => new vscode.Position(line, Number.MAX_SAFE_INTEGER);
        if (offset === to.offsetAt(lineEnd(cursor.line)))
          return draft.offsetAt(lineEnd(active.line));
        if (!position.character) return draft.offsetAt(active.with({ character: 0 }));
        return draft.offsetAt(active) + position.character - cursor.character;
      }
      if (offset <= head) return offset;
      const rest = to.text.length - offset;
      return rest <= tail ? draft.text.length - rest : draft.offsetAt(position);
    };
    return draft.selecting(place(to.selection.anchor), place(to.selection.active));
  };
}
