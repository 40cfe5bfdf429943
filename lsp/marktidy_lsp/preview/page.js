// The page's connection, its bar and what the reader does. Nothing of the page's own is looked up
// by id or kept in a global, since a document's ids could shadow those.

const root = document.documentElement;
const content = document.querySelector("main");
const [status, loadRemote, report, themeButton] = document.querySelector("header").children;
const setup = JSON.parse(content.dataset.setup);

let state = { blocked: [] };
let problem = "";

// The connection

const editor = setup.panel && acquireVsCodeApi();
const post = editor ? connectToPanel() : connectToSocket();

function connectToPanel() {
  addEventListener("message", (event) => receive(event.data));
  editor.postMessage({ type: "ready" });
  return (message) => editor.postMessage(message);
}

function connectToSocket() {
  const socket = new WebSocket(`ws://${location.host}${location.pathname}socket`);
  const send = (message) => socket.send(JSON.stringify(message));
  // The writer may have moved on again while this page loaded.
  const isFollowing = Boolean(sessionStorage.isFollowing);
  delete sessionStorage.isFollowing;
  socket.onopen = () => send({ type: "ready", isFollowing });
  socket.onmessage = (event) => receive(JSON.parse(event.data));
  socket.onclose = () => showProblem("The editor has closed this preview");
  // A page that comes back from the browser's history has lost its socket.
  addEventListener("pageshow", (event) => event.persisted && location.reload());
  addEventListener("pagehide", () => socket.close());
  return send;
}

/** Storage for this document that outlasts a reload. An editor restores its panel by the `uri`. */
const memory = editor
  ? {
      read: () => editor.getState?.()?.kept?.[setup.uri],
      write: (value) =>
        editor.setState?.({ uri: setup.uri, kept: { ...editor.getState()?.kept, [setup.uri]: value } }),
    }
  : {
      read: () => JSON.parse(sessionStorage.getItem(location.pathname)),
      write: (value) => sessionStorage.setItem(location.pathname, JSON.stringify(value)),
    };
choices = memory.read() ?? [];
rememberChoices();

function receive(message) {
  if (message.type === "update") update(message);
  else if (message.type === "cursor") follow(message.line);
  else if (message.type === "drawing") receiveDrawing(message);
  else if (message.type === "fragment") showFragment(message.hash);
  else if (message.type === "problem") showProblem(message.text);
  else if (message.type === "go") {
    sessionStorage.isFollowing = "yes";
    location.replace(`../${message.number}/`);
  } else if (message.type === "notice") {
    status.textContent = message.text;
    setTimeout(() => showProblem(problem), 5000);
  }
}

function update(message) {
  // The server starts afresh with the update that names the cursor.
  const isFirst = "cursor" in message;
  // Anything before that was meant for the page that this one has replaced.
  if (!isFirst && !sections.length) return;
  state = message.state ?? state;
  // Remote images need another content security policy, which only a new page can have.
  if (message.state && state.remoteImages !== setup.remoteImages) {
    rememberPlace();
    if (!setup.panel) return location.reload();
    post({ type: "reload" });
  }
  for (const [written, address] of message.pictures ?? []) pictures.set(written, address);
  if (isFirst) applyPatch({ at: 0, remove: sections.length, insert: [] });
  if (message.patch) applyPatch(message.patch);
  if (message.pictures) showPictures(content);
  applyChoices();
  if ("typedLine" in message) uncover(message.typedLine);
  showDiagrams();
  showProblem(state.isInEditor ? "" : "Not open in the editor: this is the saved file");
  showRemoteImages();
  if (message.state) showBlocked();
  if (isFirst) {
    const isPlaced = !setup.panel && (showRememberedPlace() || showFragment(location.hash));
    // A page that a link has opened starts at its top.
    if (!isPlaced && (setup.panel || location.search !== "?linked")) follow(message.cursor);
  } else if (holdsCursor) returnToPlace();
  else if (message.patch) hold = null;
}

new ResizeObserver(returnToPlace).observe(content);

// What the reader does

content.addEventListener("click", (event) => {
  hold = null;
  noticeToggle(event);
  const link = event.target.closest("a[href]");
  const isPlaceholder = event.target.closest(".remote-image");
  const href = link?.getAttribute("href");
  if (!link && !isPlaceholder) return;
  rememberPlace();
  if (!isPlaceholder && !setup.panel && !href.startsWith("#")) return;
  event.preventDefault();
  // An editor has a handler of its own for links.
  event.stopPropagation();
  if (isPlaceholder) return loadRemote.click();
  if (!href.startsWith("#")) return post({ type: "open", href });
  if (!setup.panel) history.pushState(null, "", href);
  if (!showFragment(href) && /^#(top)?$/i.test(href)) scrollTo(0, 0);
});

addEventListener("popstate", () => {
  clearTimeout(remembering);
  if (!showRememberedPlace() && !showFragment(location.hash)) scrollTo(0, 0);
});

content.addEventListener("dblclick", (event) => {
  const line = clickedLine(event);
  if (line !== undefined) post({ type: "reveal", line });
});

// The bar

function showProblem(text) {
  problem = text;
  if (status.textContent !== text) status.textContent = text;
}

function showRemoteImages() {
  const remoteImages = content.querySelectorAll(".remote-image").length;
  loadRemote.hidden = !remoteImages;
  loadRemote.textContent = `Load ${remoteImages} remote image${remoteImages === 1 ? "" : "s"}`;
}
loadRemote.onclick = () => post({ type: "loadRemoteImages" });

function showBlocked() {
  const [summary, list] = report.children;
  report.hidden = !state.blocked.length;
  summary.textContent = `${state.blocked.length}${state.moreBlocked ? "+" : ""} blocked`;
  list.replaceChildren();
  for (const [line, text] of state.blocked) {
    const button = document.createElement("button");
    button.textContent = `Line ${line + 1}: ${text}`;
    button.onclick = () => {
      holdPlace(() => scrollTo(scrollX, offsetOf(line) - innerHeight / 3));
      post({ type: "reveal", line });
    };
    list.appendChild(document.createElement("li")).append(button);
  }
}

// Themes

function setTheme(isDark) {
  root.dataset.theme = isDark ? "dark" : "light";
  content.querySelectorAll("source").forEach(matchTheme);
  showDiagrams();
}

/** Makes a picture's `source` follow the page's theme, which need not be the system's. */
function matchTheme(source) {
  const wanted = /prefers-color-scheme:\s*(dark|light)/.exec(source.dataset.media)?.[1];
  if (wanted) source.media = wanted === root.dataset.theme ? "all" : "not all";
}

if (setup.panel) {
  root.dataset.panel = "";
  const takeEditorTheme = () =>
    setTheme(
      /vscode-(dark|high-contrast)/.test(document.body.className) &&
        !/-light/.test(document.body.className),
    );
  new MutationObserver(takeEditorTheme).observe(document.body, { attributeFilter: ["class"] });
  takeEditorTheme();
} else {
  history.scrollRestoration = "manual";
  const system = matchMedia("(prefers-color-scheme: dark)");
  system.onchange = () => setTheme(system.matches);
  setTheme(sessionStorage.theme ? sessionStorage.theme === "dark" : system.matches);
  themeButton.onclick = () => {
    setTheme(root.dataset.theme === "light");
    sessionStorage.theme = root.dataset.theme;
  };
}
