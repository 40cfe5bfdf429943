"""A real headless Neovim with the plugin, into which a test types as a user would."""

import itertools
import json
import os
import subprocess
import time

from tests.support import PYTHON_BIN, ROOT, TOOLS, required

VERSIONS = ["0.11", "0.12"]
PLUGIN = ROOT / "editors/nvim"
BRIDGE = ["--cmd", f"luafile {ROOT / 'tests/editors/nvim_bridge.lua'}"]
CURSOR = "‸"


def neovim_program(version):
    return required(TOOLS / f"nvim-{version}/bin/nvim")


def private_environment(folder, path=f"{PYTHON_BIN}:/usr/bin:/bin", **variables):
    """Keeps Neovim away from the user's own files and clipboard."""
    homes = {
        f"XDG_{name}_HOME": str(folder / name) for name in ("CONFIG", "DATA", "STATE", "CACHE")
    }
    displays = {"DISPLAY": "", "WAYLAND_DISPLAY": ""}
    return os.environ | homes | displays | {"PATH": path, "LC_ALL": "C.UTF-8"} | variables


def with_plugin(version, folder, *arguments, **variables):
    command = [
        neovim_program(version),
        "--clean",
        "--headless",
        "--cmd",
        f"set runtimepath^={PLUGIN}",
    ]
    return Neovim([*command, *arguments], folder, private_environment(folder, **variables))


class Neovim:
    def __init__(self, command, folder, environment):
        self.folder = folder
        self._numbers = itertools.count(1)
        self.process = subprocess.Popen(
            [*command, *BRIDGE],
            cwd=folder,
            env=environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        try:
            self.process.communicate(timeout=20)
        finally:
            self.process.kill()

    def lua(self, code, *arguments):
        request = json.dumps({"code": code, "arguments": arguments}, ensure_ascii=False)
        self.process.stdin.write(request.encode() + b"\n")
        self.process.stdin.flush()
        answer = json.loads(self.process.stdout.readline())
        assert answer["ok"], answer["result"]
        return answer.get("result")

    def until(self, condition, seconds=30):
        """Waits for a Lua expression or a Python function to be true, and returns its value."""
        deadline = time.monotonic() + seconds
        while not (
            value := condition() if callable(condition) else self.lua(f"return {condition}")
        ):
            assert time.monotonic() < deadline, (condition, self.text, self.notices)
            time.sleep(0.01)
        return value

    def type(self, keys):
        """Returns once the keys, in Neovim's notation, have had their effect."""
        number = next(self._numbers)
        self.lua("vim.api.nvim_input(...)", f"{keys}<Cmd>let g:typed = {number}<CR>")
        self.until(f"vim.g.typed == {number}")
        error = self.lua("return vim.v.errmsg")
        assert not error, error

    def open(self, text, name=None):
        """Edits a new file, with the cursor at the `CURSOR` mark, and waits for the server."""
        path = self.folder / (name or f"page{next(self._numbers)}.md")
        path.write_bytes(text.replace(CURSOR, "").encode())
        self.lua("vim.v.errmsg = ''")
        self.type("<C-\\><C-n>")
        self.lua("vim.cmd('%bwipeout!'); vim.cmd.edit(vim.fn.fnameescape(...))", str(path))
        if CURSOR in text:
            *above, before = text.partition(CURSOR)[0].split("\n")
            self.lua("vim.fn.cursor(...)", len(above) + 1, len(before.encode()) + 1)
        self.wait_for_server()
        self.lua("_G.notices = {}")
        return path

    def wait_for_server(self):
        """The limit is only against a hang: a first start compiles the server's source."""
        self.until("#vim.lsp.get_clients({ name = 'marktidy', bufnr = 0 }) > 0", seconds=600)

    def choose(self, *titles):
        """Makes each menu from now on pick its entry with the first of these words that it has."""
        self.lua(
            """local titles = { ... }
            vim.ui.select = function(items, options, chosen)
              for _, title in ipairs(titles) do
                for _, item in ipairs(items) do
                  if options.format_item(item):lower():find(title, 1, true) then
                    return chosen(item)
                  end
                end
              end
              chosen(nil)
            end""",
            *map(str.lower, titles),
        )

    @property
    def text(self):
        return "\n".join(self.lua("return vim.api.nvim_buf_get_lines(0, 0, -1, false)")) + "\n"

    @property
    def marked_text(self):
        """The text with the `CURSOR` mark before the cursor's character."""
        row, byte = self.lua("return vim.api.nvim_win_get_cursor(0)")
        lines = self.text.encode().split(b"\n")
        lines[row - 1] = lines[row - 1][:byte] + CURSOR.encode() + lines[row - 1][byte:]
        return b"\n".join(lines).decode()

    @property
    def notices(self):
        return list(self.lua("return _G.notices"))
