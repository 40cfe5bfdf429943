/** Starts, restarts and talks to the language server. */

import * as vscode from "vscode";
import {
  type DynamicFeature,
  type Executable,
  ExecuteCommandRequest,
  type InitializeParams,
  LanguageClient,
  LSPErrorCodes,
  type MessageSignature,
  MessageType,
  type Middleware,
  ResponseError,
  RevealOutputChannelOn,
  ShowMessageNotification,
  ShowMessageRequest,
  State,
  type StaticFeature,
  WillRenameFilesRequest,
} from "vscode-languageclient/node";
import { SELECTOR } from "./documents";
import { BadServerPath, findServer } from "./install";
import { asText, inform, reason, warn } from "./messages";

// The extension sends these itself: commands to add the cursor, and moves to start the server.
const OWN_FEATURES: unknown[] = [ExecuteCommandRequest.method, WillRenameFilesRequest.method];
const ASKED_FOR = /^(codeAction\/resolve|textDocument\/rename)$/;

export class Server {
  private readonly started = new vscode.EventEmitter<LanguageClient>();
  /** Fires when the server has started, and again when it comes back after a crash. */
  readonly onDidStart = this.started.event;
  private client: LanguageClient | undefined;
  private starting: Promise<void> | undefined;
  private takeBackError = () => {};

  constructor(
    private readonly context: vscode.ExtensionContext,
    readonly log: vscode.LogOutputChannel,
    private readonly middlewareFor: (server: Server) => Middleware,
  ) {}

  /** The client if the server is running, for what must not wait, such as a key or a paste. */
  get running(): LanguageClient | undefined {
    return this.client?.isRunning() ? this.client : undefined;
  }

  /** The client once the server has started, for a command, which may wait for an installation. */
  async ready(): Promise<LanguageClient> {
    await this.startOnce();
    if (!this.running) throw new Error('the server is not running; try "Marktidy: Restart Server"');
    return this.running;
  }

  startOnce(): Promise<void> {
    return this.starting ?? this.restart();
  }

  restart(): Promise<void> {
    this.starting = Promise.resolve(this.starting)
      .then(() => this.takeBackError())
      .then(() => this.stop())
      .then(() => this.start())
      .catch((error) => void this.offerRetry(error));
    return this.starting;
  }

  async stop(): Promise<void> {
    await this.running?.dispose().catch((error) => this.log.warn(reason(error)));
    this.client = undefined;
  }

  private async start(): Promise<void> {
    const program = await findServer(this.context, this.log);
    const client = this.connect(program);
    this.client = client;
    client.onDidChangeState(({ newState }) => {
      // The state changes before the client has sent the open documents.
      if (newState !== State.Running) return;
      client.start().then(() => this.started.fire(client), this.log.error);
    });
    await client.start();
    this.log.info(`Started ${program.command}`);
  }

  private connect(program: Executable): LanguageClient {
    const client = new Client("marktidy", "Marktidy", program, {
      documentSelector: SELECTOR,
      outputChannel: this.log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      synchronize: { configurationSection: "marktidy" },
      middleware: this.middlewareFor(this),
    });
    client.onNotification(ShowMessageNotification.type, ({ type, message }) =>
      type <= MessageType.Warning ? warn(message) : inform(message),
    );
    // The server's menus are too long for a notification's buttons.
    client.onRequest(ShowMessageRequest.type, async ({ message, actions = [] }) => {
      const items = actions.map((action) => ({ label: action.title, action }));
      return (await vscode.window.showQuickPick(items, { placeHolder: message }))?.action ?? null;
    });
    return client;
  }

  private async offerRetry(error: unknown): Promise<void> {
    this.log.error(reason(error));
    const message = asText(reason(error));
    if (error instanceof BadServerPath) {
      // Only a notification of progress can be taken back once the setting is mended.
      const options = { location: vscode.ProgressLocation.Notification, cancellable: true };
      const mended = new Promise<void>((resolve) => {
        this.takeBackError = resolve;
      });
      return vscode.window.withProgress({ ...options, title: message }, (progress) => {
        progress.report({ increment: 100 });
        return mended;
      });
    }
    const choice = await vscode.window.showErrorMessage(message, "Try Again", "Show Output");
    if (choice === "Try Again") await this.restart();
    if (choice === "Show Output") this.log.show(true);
  }
}

class Client extends LanguageClient {
  protected override fillInitializeParams(params: InitializeParams): void {
    super.fillInitializeParams(params);
    params.capabilities.experimental = { marktidyCommands: true, marktidyUnmended: true };
  }

  override registerFeature(feature: StaticFeature | DynamicFeature<unknown>): void {
    const method = "registrationType" in feature && feature.registrationType.method;
    if (!OWN_FEATURES.includes(method)) super.registerFeature(feature);
  }

  /** Shows the refusal of something that the user asked for, which VS Code would only log. */
  override handleFailedRequest<T>(
    type: MessageSignature,
    token: vscode.CancellationToken | undefined,
    error: unknown,
    defaultValue: T,
  ): T {
    const refused = error instanceof ResponseError && error.code === LSPErrorCodes.RequestFailed;
    if (refused && ASKED_FOR.test(type.method)) warn(error);
    return super.handleFailedRequest(type, token, error, defaultValue, false);
  }
}
