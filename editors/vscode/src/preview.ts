/** The preview panel. The server writes its page and its updates; this file carries them. */

import * as vscode from "vscode";
import type { Handlers } from "./commands";
import { activeEditor, identify, isServed } from "./documents";
import { warn } from "./messages";
import type { Server } from "./server";

// package.json names it too: to restore the panel, and to lock its group.
const PANEL = "marktidy.preview";
// How long after the page has moved the editor its scrolling is taken for an echo.
const ECHO_MILLISECONDS = 300;

type PageMessage =
  | { type: "scrolled"; line: number }
  | { type: "reveal"; line: number }
  | { type: "open"; href: string }
  | { type: "reload" };

export function registerPreview(context: vscode.ExtensionContext, server: Server): Handlers {
  let preview: Preview | undefined;
  const showActive = () => {
    const document = vscode.window.activeTextEditor?.document;
    if (document && isServed(document)) preview?.show(document).catch(warn);
  };
  const start = (panel: vscode.WebviewPanel, document: vscode.TextDocument) => {
    preview = new Preview(server, panel, document);
    panel.onDidDispose(() => {
      preview = undefined;
    });
    return preview.load();
  };
  context.subscriptions.push(
    vscode.window.registerWebviewPanelSerializer(PANEL, {
      // The page has kept its document's address as its state.
      async deserializeWebviewPanel(panel, state?: { uri?: string }) {
        const document = await Promise.resolve()
          .then(() => vscode.workspace.openTextDocument(vscode.Uri.parse(state?.uri ?? "", true)))
          .catch(() => undefined);
        if (preview || !document || !isServed(document)) panel.dispose();
        else start(panel, document).catch(warn);
      },
    }),
    server.onDidStart((client) => {
      client.onNotification("marktidy/panelMessage", ({ uri, message }) =>
        preview?.toPage(uri, message),
      );
      preview?.load().catch(warn);
    }),
    vscode.window.onDidChangeActiveTextEditor(showActive),
    // A document whose language changes is opened anew. The client must send it first.
    vscode.workspace.onDidOpenTextDocument(() => setImmediate(showActive)),
    vscode.window.onDidChangeTextEditorVisibleRanges(({ textEditor }) =>
      preview?.follow(textEditor),
    ),
  );
  return {
    // Menus name their file; the palette and the code action mean the active one.
    "marktidy.preview": async (file) => {
      if (file instanceof vscode.Uri) {
        await vscode.window.showTextDocument(file, { viewColumn: editorsOf(file)[0]?.viewColumn });
      }
      const active = vscode.window.activeTextEditor?.document;
      if (active?.languageId === "markdown" && !isServed(active)) {
        return vscode.commands.executeCommand("markdown.showPreviewToSide", active.uri);
      }
      const { document } = activeEditor();
      await server.ready();
      if (preview) {
        preview.panel.reveal(undefined, true);
        return preview.show(document);
      }
      const panel = vscode.window.createWebviewPanel(
        PANEL,
        "Preview",
        { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
        { retainContextWhenHidden: true, enableFindWidget: true },
      );
      return start(panel, document);
    },
  };
}

/** One panel, which shows the Markdown document that was active last. */
class Preview {
  private closed = false;
  private echoUntil = 0;
  private destination: { uri: string; hash: string } | undefined;

  constructor(
    private readonly server: Server,
    readonly panel: vscode.WebviewPanel,
    private document: vscode.TextDocument,
  ) {
    this.panel.webview.onDidReceiveMessage((message) => this.fromPage(message).catch(warn));
    this.panel.onDidDispose(() => {
      this.closed = true;
      this.notify("marktidy/closePanel");
    });
  }

  async show(document: vscode.TextDocument): Promise<void> {
    if (document === this.document) return;
    this.notify("marktidy/closePanel");
    this.document = document;
    await this.load();
  }

  async load(): Promise<void> {
    const { document, panel } = this;
    const client = await this.server.ready();
    if (this.closed || document.isClosed) return;
    const { webview } = panel;
    const folder = folderOf(document);
    const workspace = vscode.workspace.getWorkspaceFolder(document.uri)?.uri;
    panel.title = `Preview ${document.uri.path.split("/").pop()}`;
    webview.options = {
      enableScripts: true,
      enableForms: false,
      localResourceRoots: [folder, workspace].filter((root) => root !== undefined),
    };
    const addressOf = (root?: vscode.Uri) => (root ? `${webview.asWebviewUri(root)}/` : "");
    const { html } = await client.sendRequest<{ html: string }>("marktidy/openPanel", {
      textDocument: identify(document),
      cspSource: webview.cspSource,
      imageBase: addressOf(folder),
      rootBase: addressOf(workspace ?? folder),
    });
    if (this.closed || document !== this.document) return;
    webview.html = html;
    for (const editor of editorsOf(document.uri)) this.follow(editor);
  }

  toPage(uri: string, message: { type: string }): void {
    if (uri !== identify(this.document).uri) return;
    void this.panel.webview.postMessage(message);
    if (message.type === "update") this.goToDestination();
  }

  follow(editor: vscode.TextEditor): void {
    const top = editor.visibleRanges[0]?.start;
    if (editor.document !== this.document || !top || Date.now() < this.echoUntil) return;
    this.notify("marktidy/cursor", { position: { line: top.line, character: 0 } });
  }

  private async fromPage(message: PageMessage): Promise<unknown> {
    const { document } = this;
    const [editor] = editorsOf(document.uri);
    switch (message.type) {
      case "scrolled":
        this.echoUntil = Date.now() + ECHO_MILLISECONDS;
        return editor?.revealRange(startOf(message.line), vscode.TextEditorRevealType.AtTop);
      case "reveal":
        this.echoUntil = Date.now() + ECHO_MILLISECONDS;
        return vscode.window.showTextDocument(document.uri, {
          viewColumn: editor?.viewColumn ?? vscode.ViewColumn.One,
          selection: startOf(message.line),
        });
      case "open":
        return this.open(message.href, editor?.viewColumn ?? vscode.ViewColumn.One);
      case "reload":
        return this.load();
      default:
        return this.server.running?.sendNotification("marktidy/panelMessage", {
          ...identify(document),
          message,
        });
    }
  }

  private async open(href: string, column: vscode.ViewColumn): Promise<unknown> {
    // As a string, since a Uri would decode the `%26` and `%2F` of an address.
    if (/^https?:/i.test(href)) return vscode.commands.executeCommand("vscode.open", href);
    if (/^mailto:/i.test(href)) return vscode.env.openExternal(vscode.Uri.parse(href));
    const file = await this.linkedFile(href);
    const hash = /#.+/.exec(href)?.[0];
    this.destination = hash ? { uri: file.toString(), hash } : undefined;
    this.goToDestination();
    // The page follows the editor, which would otherwise open where it was left.
    const selection = hash ? undefined : startOf(0);
    return vscode.commands.executeCommand("vscode.open", file, { viewColumn: column, selection });
  }

  /** The file that a link leads to: by the site's routes, or else by its plain path. */
  private async linkedFile(href: string): Promise<vscode.Uri> {
    const { document } = this;
    const plain = await plainlyNamed(href, document);
    if (plain?.isFile) return plain.uri;
    const client = await this.server.ready();
    const found = await client.sendRequest<{ uri: string } | null>("marktidy/linkTarget", {
      textDocument: identify(document),
      href,
    });
    const file = found ? vscode.Uri.parse(found.uri) : plain?.uri;
    if (!file) throw new Error(`there is no file ${href}`);
    return file;
  }

  /** Has the page scroll to the link's anchor, which only it can find. The editor follows. */
  private goToDestination(): void {
    if (this.destination?.uri !== identify(this.document).uri) return;
    void this.panel.webview.postMessage({ type: "fragment", hash: this.destination.hash });
    this.destination = undefined;
  }

  private notify(method: string, params: object = {}): void {
    const textDocument = identify(this.document);
    void this.server.running?.sendNotification(method, { textDocument, ...params });
  }
}

async function plainlyNamed(href: string, from: vscode.TextDocument) {
  const folder = folderOf(from);
  // A scheme could name a command, and a host a network share.
  if (!folder || /^([a-z][a-z\d+.-]*:|[\\/]{2})/i.test(href))
    throw new Error(`cannot open ${href}`);
  const { path } = vscode.Uri.parse(`file:///${href.replace(/^\//, "")}`);
  const root = href.startsWith("/") && vscode.workspace.getWorkspaceFolder(from.uri)?.uri;
  const uri = vscode.Uri.joinPath(root || folder, path);
  return vscode.workspace.fs.stat(uri).then(
    ({ type }) => ({ uri, isFile: (type & vscode.FileType.File) !== 0 }),
    () => undefined,
  );
}

function folderOf(document: vscode.TextDocument): vscode.Uri | undefined {
  if (document.isUntitled) return vscode.workspace.workspaceFolders?.[0]?.uri;
  return vscode.Uri.joinPath(document.uri, "..");
}

function editorsOf(uri: vscode.Uri): vscode.TextEditor[] {
  const name = uri.toString();
  return vscode.window.visibleTextEditors.filter(({ document }) => identify(document).uri === name);
}

function startOf(line: number): vscode.Range {
  return new vscode.Range(Math.floor(line), 0, Math.floor(line), 0);
}
