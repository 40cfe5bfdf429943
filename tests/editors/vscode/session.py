"""Real VS Code (code-server in Chromium) with the packaged extension, driven as a user would."""

import json
import os
import re
import shutil
import signal
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode

from playwright.sync_api import TimeoutError as StepTimeout
from playwright.sync_api import expect, sync_playwright

from tests.support import PYTHON_BIN, ROOT, TOOLS, required

EXTENSION = ROOT / "editors/vscode"
PATIENCE = 30
REVERT_AND_CLOSE = "Control+Alt+3"
CLEAR_NOTIFICATIONS = "Control+Alt+4"
SETTINGS = {
    "workbench.startupEditor": "none",
    "workbench.tips.enabled": False,
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "security.workspace.trust.startupPrompt": "never",
    "security.workspace.trust.banner": "never",
    "files.autoSave": "off",
    "chat.disableAIFeatures": True,
    "git.enabled": False,
    "extensions.autoCheckUpdates": False,
    "workbench.enableExperiments": False,
    "editor.minimap.enabled": False,
    "editor.stickyScroll.enabled": False,
    "[markdown]": {"editor.wordWrap": "off"},
}
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@contextmanager
def vscode_session(home, **browser_options):
    """An untrusted, empty workspace under `home`, with nothing at all on the PATH."""
    chromium = required(shutil.which("chromium") or "chromium")
    code = required(TOOLS / "code-server")
    for folder in ("bin", "workspace", "data/User", "data/Machine"):
        (home / folder).mkdir(parents=True, exist_ok=True)
    for scope in ("User", "Machine"):
        (home / f"data/{scope}/settings.json").write_text(json.dumps(SETTINGS))
    command = [code / "bin/node", code / "share/code-server/out/node/entry.js"]
    command += ["--user-data-dir", home / "data", "--extensions-dir", home / "extensions"]
    command += ["--config", home / "config.yaml"]
    environment = os.environ | {
        "PATH": str(home / "bin"),
        "EXTENSIONS_GALLERY": "{}",
        "XDG_DATA_HOME": str(home / "share"),
        "UV_PYTHON_DOWNLOADS": "never",
        "PRETTIER_MODULE": str(ROOT / "tests/node_modules/prettier"),
        # Keeps VS Code from asking a login shell for its PATH.
        "VSCODE_CLI": "1",
    }
    shutil.copytree(Path(__file__).with_name("neighbour"), home / "extensions/neighbour")
    subprocess.run([*command, "--install-extension", _package()], env=environment, check=True)

    command += ["--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-telemetry"]
    command += ["--disable-update-check", "--disable-proxy"]
    log = home / "code-server.log"
    with log.open("w") as output:
        server = subprocess.Popen(
            command, env=environment, stdout=output, stderr=output, start_new_session=True
        )
    try:
        address = until(lambda: re.search(r"http://127\.0\.0\.1:\d+", log.read_text()))[0]
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=chromium, args=OFFLINE)
            page = browser.new_page(
                permissions=["clipboard-read", "clipboard-write"],
                **{"viewport": {"width": 1280, "height": 800}} | browser_options,
            )
            page.set_default_timeout(PATIENCE * 1000)
            expect.set_options(timeout=PATIENCE * 1000)
            page.goto(f"{address}/?{urlencode({'folder': home / 'workspace'})}")
            page.locator(".explorer-folders-view").wait_for()
            yield Window(page, home)
    finally:
        os.killpg(server.pid, signal.SIGKILL)
        server.wait()


def until(condition, seconds=PATIENCE):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return value


def eventually(check, seconds=PATIENCE):
    """Repeats `check` until none of its assertions fails and none of its steps times out."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            return check()
        except (AssertionError, StepTimeout):
            if time.monotonic() > deadline:
                raise
            time.sleep(0.05)


def _package():
    path = os.pathsep.join([str(PYTHON_BIN), os.environ["PATH"]])
    subprocess.run(
        ["npm", "run", "package"], cwd=EXTENSION, env=os.environ | {"PATH": path}, check=True
    )
    return EXTENSION / "marktidy.vsix"


class Window:
    def __init__(self, page, home):
        self.page = page
        self.home = home
        self.configured = False
        self.workspace = home / "workspace"
        self.storage = home / "data/User/globalStorage/marktidy.marktidy"
        self.notifications = page.locator(".notification-list-item-message")
        self.preview = page.frame_locator("iframe.webview").frame_locator("#active-frame")
        self.editor = page.locator(".editor-instance .monaco-editor[data-uri]").first
        self.unsaved_tabs = page.locator(".tabs-container .tab.dirty")

    def write(self, files):
        for name, text in files.items():
            (self.workspace / name).parent.mkdir(parents=True, exist_ok=True)
            (self.workspace / name).write_bytes(text.encode())

    def open(self, name, text=None):
        path = self.workspace / name
        if text is not None:
            self.write({name: text})
        self.pick("Control+p", str(path), path.name)
        expect(self.editor).to_have_attribute("data-uri", re.compile(re.escape(name) + "$"))
        return path

    def pick(self, key, typed, label):
        """Picks from the list that `key` opens or, without a key, from the one that is opening."""
        self._ask(key, typed, re.compile(f"^{re.escape(label)}$"))

    def _ask(self, key, typed, label):
        """An editor that is still opening takes the keyboard, which shuts the list: try again."""
        box = self.page.locator(".quick-input-box input")
        chosen = self.page.locator(".quick-input-list .focused .label-name").first
        patience = 3000 if key else PATIENCE * 1000

        def choose():
            if key and not box.is_visible():
                self.press(key)
            box.fill(typed, timeout=patience)
            expect(chosen).to_have_text(label, timeout=patience)
            expect(box).to_be_focused(timeout=patience)

        eventually(choose)
        self.press("Enter")

    def run(self, title):
        self.pick("F1", ">" + title, title)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def type(self, text):
        self.page.keyboard.type(text)

    def go_to(self, line, column=1):
        self._ask("Control+g", f":{line}:{column}", re.compile(f"line {line}"))
        self.expect_cursor(f"Ln {line}, Col {column}")

    def save(self):
        """Returns once the changes are on disk."""
        unsaved = self.page.locator(".tabs-container .tab.active.dirty")
        expect(unsaved).to_have_count(1)
        self.press("Control+s")
        expect(unsaved).to_have_count(0)

    def choose_action(self, title):
        """Picks an entry of the Ctrl+. menu, which sometimes does not open at the first press."""
        focused = self.page.locator(".action-widget .monaco-list-row.focused")

        def open_menu():
            self.press("Control+.")
            expect(focused).to_be_visible(timeout=2000)

        eventually(open_menu)
        until(lambda: title in focused.inner_text() or self.press("ArrowDown"))
        self.press("Enter")

    def in_explorer(self, key, name=""):
        """Presses a key on the active file's entry in the Explorer."""
        self.run("File: Reveal Active File in Explorer View")
        focused = self.page.locator(".explorer-folders-view .monaco-list:focus .focused")
        expect(focused).to_contain_text(name, timeout=3000 if name else PATIENCE * 1000)
        self.press(key)

    def move_in_explorer(self, name, new_name):
        def ask():
            """An editor that is still opening takes the keyboard, which shuts the box."""
            self.in_explorer("F2", name)
            self.page.locator(".explorer-item input").fill(new_name, timeout=3000)

        eventually(ask)
        self.press("Enter")

    def wait_for_table(self):
        """Returns once the menus and the key bindings know that the cursor is in a table."""

        def has_table_menu():
            self.press("Shift+F10")
            expect(self.page.get_by_role("menuitem", name="Marktidy")).to_be_visible()
            found = self.page.get_by_role("menuitem", name="Table", exact=True).count()
            self.press("Escape")
            assert found

        eventually(has_table_menu)

    def expect_cursor(self, text):
        expect(self.page.locator('[id="status.editor.selection"]')).to_contain_text(text)

    def text(self):
        """The lines in view."""
        return self.editor.evaluate(
            """editor => [...editor.querySelector(".view-lines").children]
                .sort((a, b) => a.offsetTop - b.offsetTop)
                .map(line => line.textContent.replaceAll("\\u00a0", " ")).join("\\n")"""
        )

    def expect_text(self, expected):
        def check():
            assert (text := self.text()) == expected, f"{text!r} is not {expected!r}"

        eventually(check)

    def expect_notification(self, text):
        expect(self.notifications.filter(has_text=text).first).to_be_visible(timeout=180_000)

    def copy(self, plain, html=None):
        self.page.evaluate(
            """kinds => navigator.clipboard.write([new ClipboardItem(kinds)])""",
            {"text/plain": plain} | ({"text/html": html} if html else {}),
        )

    def configure(self, settings):
        """Returns once VS Code has read the settings, which the window's title then shows."""
        title = f"settings {time.monotonic_ns()}"
        self.configured = bool(settings)
        values = SETTINGS | settings | {"window.title": title}
        (self.home / "data/Machine/settings.json").write_text(json.dumps(values))
        expect(self.page).to_have_title(re.compile(title))

    def log(self):
        """What the output channel has held. A reload of the window starts another file."""
        files = sorted(self.home.glob("data/logs/**/Marktidy.log"))
        return "".join(path.read_text() for path in files)

    def provide(self, **programs):
        """Leaves only these programs on VS Code's PATH."""
        for old in (self.home / "bin").iterdir():
            old.unlink()
        for name, program in programs.items():
            script = self.home / "bin" / name.replace("_", "-")
            script.write_text(f'#!/bin/sh\nPATH=/usr/bin:/bin exec "{program}" "$@"\n')
            script.chmod(0o755)

    def starts(self):
        """The program of each server that has started so far."""
        return re.findall(r"Started (.*)", self.log())

    @contextmanager
    def new_server(self):
        before = len(self.starts())
        yield
        until(lambda: len(self.starts()) > before, 240)

    def tidy_up(self):
        self.press("Escape", "Escape")
        tabs = self.page.locator(".tabs-container .tab")
        # A webview takes the keyboard a moment after it becomes active, and would swallow keys.
        if (preview := tabs.filter(has_text="Preview ")).count():
            preview.click(button="middle")
            expect(self.page.locator("iframe.webview")).to_have_count(0)
        # These keys, which the neighbour extension binds, are far quicker than the palette.
        while count := tabs.count():
            self.press(REVERT_AND_CLOSE)
            expect(tabs).to_have_count(count - 1)
        if self.notifications.count():
            self.press(CLEAR_NOTIFICATIONS)
        if self.configured:
            self.configure({})
