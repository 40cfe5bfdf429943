/**
 * Keeps edits away from text that an input method is still composing, as for Chinese or Japanese.
 *
 * If that text is moved, the input method goes on writing at its old column, over whatever is
 * there. VS Code does not tell extensions of a composition, so it is inferred from the changes.
 * A bracket that VS Code has closed must stay too, or the writer's own would not be typed over it.
 */

import * as vscode from "vscode";

const PAUSE_MS = 700;
// Letters that replace others are still to be converted, and choosing among the words takes time.
const CHOOSING_MS = 5000;
const IS_CONVERTED = /[\p{Script=Han}\P{Letter}]$/u;
const STARTS_COMPOSITION = /^(?!\p{Script=Han})\p{Letter}$/u;
const PAIR = /^(\(\)|\[\]|\{\}|<>|""|''|``)$/;
export const CLOSER = /^[)\]}>"'`]$/;

export class Composition {
  openBrackets = 0;
  // How long to wait for the next key. Zero where no composition can be open.
  private patience = 0;
  private wasLetter = false;
  private wake = () => {};

  /** Notes a change. Each key of a composition but the first replaces what the others wrote. */
  hear(typed?: vscode.TextDocumentContentChangeEvent, erasesBack = false): void {
    const text = typed?.text ?? "";
    if (!typed) this.openBrackets = 0;
    else if (PAIR.test(text)) this.openBrackets++;
    else if (CLOSER.test(text) && this.openBrackets) this.openBrackets--;
    const isReplacement = text !== "" && erasesBack;
    const isLetter = !isReplacement && STARTS_COMPOSITION.test(text);
    if (isReplacement) this.patience = IS_CONVERTED.test(text) ? PAUSE_MS : CHOOSING_MS;
    else this.patience = isLetter && !this.wasLetter ? PAUSE_MS : 0;
    this.wasLetter = isLetter;
    this.wake();
  }

  /** Returns when it is safe to edit, or at the next key. A pause ends the composition. */
  async pauseOrKey(): Promise<void> {
    if (!this.patience && !this.openBrackets) return;
    const isPause = await new Promise((resolve) => {
      this.wake = () => resolve(false);
      setTimeout(resolve, this.patience || PAUSE_MS, true);
    });
    if (!isPause || !this.patience) return;
    this.patience = 0;
    // Losing the focus is the one thing that makes an input method hand its text over.
    const commands = ["workbench.action.focusStatusBar", "workbench.action.focusActiveEditorGroup"];
    await vscode.commands.executeCommand("runCommands", { commands });
  }
}
