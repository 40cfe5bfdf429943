/** Divides the work with VS Code's own Markdown support, so that nothing shows twice. */

import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient/node";
import { isWithin } from "./documents";
import { setContext } from "./place";

type Place = vscode.Location | vscode.LocationLink;

export function besideBuiltIn(context: vscode.ExtensionContext): Middleware {
  const chooseButton = () =>
    setContext(
      "hasCustomMarkdownPreview",
      vscode.workspace.getConfiguration("marktidy").get("editor.preview-button", true),
    );
  chooseButton();
  context.subscriptions.push(
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("marktidy.editor")) chooseButton();
    }),
  );

  return {
    provideDocumentSymbols: (document, token, next) =>
      builtInServes(document) ? [] : next(document, token),
    provideFoldingRanges: (document, options, token, next) =>
      builtInServes(document) ? undefined : next(document, options, token),
    provideWorkspaceSymbols: async (query, token, next) =>
      (await next(query, token))?.filter(
        // VS Code knows headings, but no title in front matter.
        ({ kind, location }) => kind === vscode.SymbolKind.File || !builtInReads(location.uri),
      ),
    provideDefinition: (document, position, token, next) =>
      beyondBuiltIn("Definition", document, position, lineOf, async () => {
        const found = await next(document, position, token);
        return [found ?? []].flat() as vscode.Location[];
      }),
    provideReferences: (document, position, options, token, next) =>
      beyondBuiltIn("Reference", document, position, lineOf, async () =>
        next(document, position, options, token),
      ),
    async provideCompletionItem(document, position, options, token, next) {
      // It knows no site's anchors or URLs, so our manifest turns it off unless the user wants it.
      if (!vscode.workspace.getConfiguration("markdown.suggest.paths", document).get("enabled")) {
        return next(document, position, options, token);
      }
      const items = await beyondBuiltIn("CompletionItem", document, position, labelOf, async () => {
        const found = await next(document, position, options, token);
        return Array.isArray(found) ? found : found?.items;
      });
      return new vscode.CompletionList(items, true);
    },
    handleDiagnostics: reportOnce(context),
    // After an error VS Code would let the built-in support rename, and mend only some links.
    provideRenameEdits: async (document, position, name, token, next) => {
      try {
        return await next(document, position, name, token);
      } catch {
        return new vscode.WorkspaceEdit();
      }
    },
  };
}

// The requests for which the other providers are being asked, and ours must keep out.
const asking = new Set<string>();

/** Our answers to a request, without those that another provider gives too. */
async function beyondBuiltIn<Item>(
  feature: "Definition" | "Reference" | "CompletionItem",
  document: vscode.TextDocument,
  position: vscode.Position,
  keyOf: (item: Item) => string,
  ask: () => Promise<Item[] | null | undefined>,
): Promise<Item[]> {
  const request = `${feature} ${document.uri} ${position.line}:${position.character}`;
  if (asking.has(request)) return [];
  const ours = (await ask()) ?? [];
  if (!ours.length || !builtInServes(document)) return ours;
  asking.add(request);
  const theirs = await vscode.commands
    .executeCommand<Item[] | { items: Item[] }>(
      `vscode.execute${feature}Provider`,
      document.uri,
      position,
    )
    .then(undefined, () => []);
  asking.delete(request);
  const known = new Set(("items" in theirs ? theirs.items : theirs).map(keyOf));
  return ours.filter((item) => !known.has(keyOf(item)));
}

function lineOf(place: Place): string {
  return "uri" in place
    ? `${place.uri} ${place.range.start.line}`
    : `${place.targetUri} ${place.targetRange.start.line}`;
}

function labelOf({ label, kind }: vscode.CompletionItem): string {
  // VS Code falls back on the document's words only where no provider offers anything.
  if (kind === vscode.CompletionItemKind.Text) return "";
  return (typeof label === "string" ? label : label.label).replace(/^#/, "");
}

/** Shows our findings, without those that `markdown.validate.enabled` makes VS Code show too. */
function reportOnce(context: vscode.ExtensionContext): Middleware["handleDiagnostics"] {
  const showAgain = new Map<string, () => void>();
  context.subscriptions.push(
    vscode.languages.onDidChangeDiagnostics(({ uris }) => {
      for (const uri of uris) showAgain.get(uri.toString())?.();
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => showAgain.delete(uri.toString())),
  );
  return (uri, diagnostics, next) => {
    let shown: vscode.Diagnostic[] | undefined;
    const show = () => {
      const theirs = vscode.languages
        .getDiagnostics(uri)
        .filter(({ code }) => String(code).startsWith("link.no-such"));
      const own = diagnostics.filter(
        ({ code, range }) =>
          !/^(broken|undefined)-/.test(String(code)) ||
          !theirs.some((other) => other.range.intersection(range)),
      );
      if (shown?.length === own.length && shown.every((each, at) => each === own[at])) return;
      shown = own;
      next(uri, own);
    };
    showAgain.set(uri.toString(), show);
    show();
  };
}

/** The old paths of the moves that `markdown.updateLinksOnFileMove` makes VS Code follow too. */
export async function builtInMends(moves: vscode.FileRenameEvent["files"]): Promise<vscode.Uri[]> {
  const taken = [];
  for (const { oldUri, newUri } of moves) {
    const settings = vscode.workspace.getConfiguration("markdown.updateLinksOnFileMove", newUri);
    if (settings.get("enabled", "never") === "never") continue;
    const isFolder = (await vscode.workspace.fs.stat(oldUri)).type & vscode.FileType.Directory;
    const moved = { uri: newUri, languageId: "markdown" } as vscode.TextDocument;
    const patterns = settings.get<string[]>("include", []).map((pattern) => ({ pattern }));
    const isIncluded = vscode.languages.match(patterns, moved) > 0;
    if (isIncluded || (isFolder && settings.get("enableForDirectories"))) taken.push(oldUri);
  }
  return taken;
}

/** A move's edit without the moved pages, whose own links VS Code rewrites as if nobody had. */
export function withoutPagesOfBuiltIn(
  edit: vscode.WorkspaceEdit,
  taken: vscode.Uri[],
): vscode.WorkspaceEdit {
  const own = new vscode.WorkspaceEdit();
  for (const [uri, edits] of edit.entries()) {
    const isTaken = builtInReads(uri) && taken.some((moved) => isWithin(uri, moved));
    if (!isTaken) own.set(uri, edits);
  }
  return own;
}

function builtInServes(document: vscode.TextDocument): boolean {
  return document.languageId !== "mdx" && builtInReads(document.uri);
}

function builtInReads(uri: vscode.Uri): boolean {
  const builtIn = vscode.extensions.getExtension("vscode.markdown-language-features");
  return builtIn !== undefined && !uri.path.toLowerCase().endsWith(".mdx");
}
