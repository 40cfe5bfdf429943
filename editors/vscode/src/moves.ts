/**
 * Mends links when files move in the Explorer, and again when that is undone or redone.
 *
 * The edits are planned before the move and made after it, in case it fails or is called off.
 * They stay out of VS Code's own undo of the move, which skips a page that was edited since.
 */

import * as vscode from "vscode";
import { TextDocumentEdit, WillRenameFilesRequest } from "vscode-languageclient/node";
import { builtInMends, withoutPagesOfBuiltIn } from "./builtIn";
import { isWithin, openDocument } from "./documents";
import { type Leftover, showLeftovers, takeBackLeftovers } from "./leftovers";
import { reason, warn } from "./messages";
import { Rewrite } from "./rewrites";
import type { Server } from "./server";
import { fitToUnsavedFiles, isStale } from "./unsaved";

type Moves = vscode.FileRenameEvent["files"];

/** What to do once these files have moved. */
interface Plan {
  moves: Moves;
  rewrites: Rewrite[];
  /** What takes back the edits that were made before the move. */
  inverses: Rewrite[];
  left: Leftover[];
}

export function followMoves(server: Server): vscode.Disposable[] {
  // The move that has been announced. An undo or a redo is not.
  let announced: Plan | undefined;
  let isPlanning = false;
  // The plans that take back earlier moves, the latest first.
  let undos: Plan[] = [];
  let mending = Promise.resolve();

  async function planFor({ files: moves, token }: vscode.FileWillRenameEvent) {
    const plan: Plan = { moves, rewrites: [], inverses: [], left: [] };
    announced = plan;
    if (!vscode.workspace.getConfiguration("marktidy").get("editor.mend-links-on-move")) return;
    await mending;
    const client = await server.ready();
    const files = moves.map(({ oldUri, newUri }) => ({ oldUri: `${oldUri}`, newUri: `${newUri}` }));
    isPlanning = true;
    // The server shows its refusal itself.
    const edit = await client.sendRequest(WillRenameFilesRequest.type, { files }).catch(() => null);
    isPlanning = false;
    if (token.isCancellationRequested) throw new Error("no link was mended: the move went ahead");
    const taken = await builtInMends(moves);
    if (edit && taken.length) {
      // VS Code's own mending starts right after the move, so ours must be done by then.
      await fitToUnsavedFiles(edit);
      const own = await client.protocol2CodeConverter.asWorkspaceEdit(edit);
      return withoutPagesOfBuiltIn(own, taken);
    }
    const changes = edit?.documentChanges?.filter(TextDocumentEdit.is) ?? [];
    for (const rewrite of await Promise.all(changes.map(Rewrite.of))) {
      const isFirst = await mustGoFirst(rewrite.uri, moves);
      const inverse = isFirst && (await rewrite.make(plan.left).catch(() => undefined));
      if (inverse) plan.inverses.push(inverse);
      else plan.rewrites.push(rewrite);
    }
  }

  async function mendAfter(moves: Moves, expected?: Plan): Promise<void> {
    const plan = [expected, ...undos].find((each) => each && keyOf(each.moves) === keyOf(moves));
    if (!plan) return;
    if (plan === undos[0]) plan.left.push(...takeBackLeftovers());
    const undo = await carryOut(plan);
    undos = [undo, ...undos.filter((each) => each !== plan)];
  }

  return [
    server.onDidStart((client) =>
      client.onNotification("marktidy/unmended", ({ places }) => {
        if (isPlanning) announced?.left.push(...places);
        else showLeftovers(places);
      }),
    ),
    vscode.workspace.onWillRenameFiles((event) => event.waitUntil(planFor(event).catch(warn))),
    vscode.workspace.onDidRenameFiles(({ files }) => {
      const expected = announced;
      announced = undefined;
      mending = mending.then(() => mendAfter(files, expected)).catch(warn);
    }),
  ];
}

/** Whether it is an open page that moves. An edit at its new name would block the move's undo. */
async function mustGoFirst(uri: vscode.Uri, moves: Moves): Promise<boolean> {
  const document = openDocument(uri);
  const move = moves.find(({ oldUri }) => `${oldUri}` === `${uri}`);
  if (!document || !move || (await isStale(document))) return false;
  // Where the name is taken, the user may yet call the move off.
  return vscode.workspace.fs.stat(move.newUri).then(
    () => false,
    () => true,
  );
}

/** Makes the plan's edits, and gives the plan for the way back. */
async function carryOut({ moves, rewrites, inverses, left }: Plan): Promise<Plan> {
  const all = inverses.map((inverse) => inverse.movedTo(moved(inverse.uri, moves)));
  for (const rewrite of rewrites) {
    const uri = moved(rewrite.uri, moves);
    try {
      all.push(await rewrite.movedTo(uri).make(left));
    } catch (error) {
      if (error instanceof vscode.FileSystemError && error.code === "FileNotFound") continue;
      left.push({ uri: `${uri}`, line: 0, reason: `no link was mended here: ${reason(error)}` });
    }
  }
  if (all.length) {
    const count = all.length === 1 ? "1 file" : `${all.length} files`;
    vscode.window.setStatusBarMessage(`Marktidy: mended links in ${count}`, 8000);
  }
  showLeftovers(left);
  const back = moves.map(({ oldUri, newUri }) => ({ oldUri: newUri, newUri: oldUri }));
  return { moves: back, rewrites: all, inverses: [], left: [] };
}

function moved(uri: vscode.Uri, moves: Moves): vscode.Uri {
  const move = moves.find(({ oldUri }) => isWithin(uri, oldUri));
  return move ? vscode.Uri.parse(`${move.newUri}${`${uri}`.slice(`${move.oldUri}`.length)}`) : uri;
}

function keyOf(moves: Moves): string {
  const pairs = moves.map(({ oldUri, newUri }) => `${oldUri} ${newUri}`);
  return pairs.sort().join("\n");
}
