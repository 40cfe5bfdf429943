/** Finds the server: the configured one, the one on the PATH, or our own copy of the wheel. */

import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdir, mkdtemp, readdir, readFile, rename, rm } from "node:fs/promises";
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";
import type { Executable } from "vscode-languageclient/node";
import which from "which";
import { reason } from "./messages";

const PYTHONS = ["python3", "python", "py", ...[15, 14, 13, 12, 11].map((n) => `python3.${n}`)];
const SUITABLE = "import sys, ensurepip, venv; sys.exit(sys.version_info < (3, 11))";
// Diagrams are optional, so their library is never compiled.
const PIP_INSTALL = ["pip", "install", "--only-binary", "mmdr"];
// uv names the package that it could not build, and pip the source archive that it went on to.
const UNBUILT = /Failed to build `([\w-]+)==|(\w+)-[\d.]+\.tar\.gz/;
const COMPILERS: Record<string, string> = {
  "comrak-ext": "a Rust compiler",
  turbohtml: "a C compiler",
};

/** A wrong `marktidy.server.path`. Changing the setting mends it, and trying again does not. */
export class BadServerPath extends Error {}

type Command = [program: string, ...args: string[]];
type Installer = (environment: string, wheel: string) => Command[];

export async function findServer(
  context: vscode.ExtensionContext,
  log: vscode.LogOutputChannel,
): Promise<Executable> {
  // Nothing runs in the workspace, where a file could stand in for a module or pick the Python.
  const storage = context.globalStorageUri.fsPath;
  await mkdir(storage, { recursive: true });
  const options = { cwd: storage };

  const configured = configuredPath();
  const command = await locate(configured.replace(/^~(?=[\\/])/, homedir) || "marktidy-lsp");
  if (command) return { command, options };
  if (configured) {
    const program = process.platform === "win32" ? "an .exe file" : "a program";
    throw new BadServerPath(
      `marktidy.server.path is "${configured}", which is not the full path of ${program}`,
    );
  }
  const environment = await ownCopy(context.asAbsolutePath("dist"), storage, log);
  return { command: pythonOf(environment), args: ["-I", "-m", "marktidy_lsp"], options };
}

export function configuredPath(): string {
  return (vscode.workspace.getConfiguration("marktidy").get<string>("server.path") ?? "").trim();
}

async function ownCopy(dist: string, storage: string, log: vscode.LogOutputChannel) {
  const name = (await readdir(dist)).find((file) => file.endsWith(".whl"));
  if (!name) throw new Error("this build of the extension has no server in it");
  const wheel = join(dist, name);
  const hash = createHash("sha256").update(await readFile(wheel));
  const environment = join(storage, `server-${hash.digest("hex").slice(0, 12)}`);
  if (await works(environment, storage)) return environment;

  const title = "Marktidy: installing the server. Tables and pasting work once it is done.";
  await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title, cancellable: true },
    async (_progress, token) => {
      const cancelled = new AbortController();
      token.onCancellationRequested(() => cancelled.abort());
      await install(wheel, environment, storage, log, async (command) => {
        log.info(command.join(" "));
        await run(command, storage, cancelled.signal);
      });
    },
  );
  return environment;
}

/** Builds the environment aside, so that another window or a crash never leaves half of one. */
async function install(
  wheel: string,
  environment: string,
  storage: string,
  log: vscode.LogOutputChannel,
  step: (command: Command) => Promise<void>,
): Promise<void> {
  let problem =
    "install uv, or Python 3.11 or newer (on Debian and Ubuntu also python3-venv), " +
    "then restart VS Code";
  for await (const installer of installers(storage)) {
    const draft = await mkdtemp(join(storage, "draft-"));
    try {
      for (const command of installer(draft, wheel)) await step(command);
      if (await works(environment, storage)) return;
      for (const old of await readdir(storage)) {
        // Windows refuses to remove a copy that another window still runs.
        if (old.startsWith("server-")) await remove(join(storage, old)).catch(log.warn);
      }
      return await rename(draft, environment);
    } catch (error) {
      if ((error as Error).name === "AbortError") throw new Error("the installation was cancelled");
      log.error(reason(error));
      problem = `the server could not be installed; ${whyNotInstalled(error)}`;
    } finally {
      await remove(draft);
    }
  }
  throw new Error(problem);
}

function whyNotInstalled(error: unknown): string {
  const { stdout = "", stderr = "" } = error as { stdout?: string; stderr?: string };
  const [, byUv, byPip] = UNBUILT.exec(stdout + stderr) ?? [];
  const name = (byUv ?? byPip)?.replaceAll("_", "-");
  if (!name) return "it needs to download its dependencies once";
  return `${name} has no wheel for this system, and building it needs ${COMPILERS[name] ?? "a compiler"}`;
}

/**
 * The programs that can install the server, in the order in which to try them.
 *
 * Python comes next even where uv is present: only pip reads a mirror from pip.conf. Each is tried
 * by name, since on Windows `which` misses app aliases and finds batch files that cannot be run.
 */
async function* installers(storage: string): AsyncGenerator<Installer> {
  if (await succeeds(["uv", "--version"], storage)) {
    yield (environment, wheel) => [
      ["uv", "venv", "--no-project", "--python", ">=3.11", environment],
      ["uv", ...PIP_INSTALL, "--compile-bytecode", "--python", pythonOf(environment), wheel],
    ];
  }
  for (const python of PYTHONS) {
    if (await succeeds([python, "-I", "-c", SUITABLE], storage)) {
      yield (environment, wheel) => [
        [python, "-I", "-m", "venv", environment],
        [pythonOf(environment), "-I", "-m", ...PIP_INSTALL, "--no-input", wheel],
      ];
      return;
    }
  }
}

/** Whether the environment still runs. It breaks when its Python is upgraded or removed. */
function works(environment: string, storage: string): Promise<boolean> {
  return succeeds([pythonOf(environment), "-I", "-c", "import marktidy_lsp"], storage);
}

async function locate(program: string): Promise<string | undefined> {
  // Node refuses to start the .cmd and .bat files that Windows would also find.
  const options = { all: true, nothrow: true, pathExt: ".EXE;.COM" } as const;
  return (await which(program, options))?.find(isAbsolute);
}

function pythonOf(environment: string): string {
  return join(environment, process.platform === "win32" ? "Scripts/python.exe" : "bin/python");
}

function remove(folder: string): Promise<void> {
  return rm(folder, { recursive: true, force: true });
}

function succeeds(command: Command, cwd: string): Promise<boolean> {
  return run(command, cwd).then(
    () => true,
    () => false,
  );
}

/** Runs a program. Async, since `execFile` throws some failures to start and reports others. */
async function run([program, ...args]: Command, cwd: string, signal?: AbortSignal) {
  return promisify(execFile)(program, args, { cwd, signal, windowsHide: true });
}
