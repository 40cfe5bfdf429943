"""marktidy and the Rust servers, set up to do the same work and timed in the same way."""

import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psutil

from tests.lsp.client import SERVER, Client, applied, frame
from tests.support import PYTHON_BIN, TOOLS

COMMANDS = {
    "marktidy": SERVER,
    "panache": [str(PYTHON_BIN / "panache"), "lsp"],
    "rumdl": [str(PYTHON_BIN / "rumdl"), "server"],
}
# It does not format, so it is timed on links alone.
_MARKSMAN = {"marksman": [str(TOOLS / "marksman/bin/marksman"), "server"]}
_CONFIGURATION = {
    "panache.toml": 'flavor = "gfm"\n[format]\nwrap = "preserve"\n',
    ".rumdl.toml": '[global]\nenable = ["MD060"]\n[MD060]\nenabled = true\nstyle = "aligned"\n'
    "[MD013]\nline-length = 0\n",
}


@contextmanager
def workspace():
    with tempfile.TemporaryDirectory() as folder:
        for name, text in _CONFIGURATION.items():
            (Path(folder) / name).write_text(text)
        yield Path(folder)


@contextmanager
def servers(text=None, names=("marktidy", "panache", "rumdl")):
    """Running servers by name, each with `text` open if it is given."""
    with workspace() as folder, ExitStack() as stack:
        running = {name: stack.enter_context(Server(name, folder)) for name in names}
        if text is not None:
            for server in running.values():
                server.open(text, server.uri)
                server.rest()
        yield running


class Server(Client):
    def __init__(self, name, folder):
        super().__init__((COMMANDS | _MARKSMAN)[name], root=folder, log=subprocess.DEVNULL)
        self.uri = (folder / "page.md").as_uri()
        (folder / "page.md").touch()
        sync = self.server["textDocumentSync"]
        self._is_incremental = (sync if isinstance(sync, int) else sync["change"]) == 2
        # The peers align tables when asked to format, which their editors do before a save.
        self.save_request = (
            ("textDocument/willSaveWaitUntil", {"reason": 1})
            if name == "marktidy"
            else ("textDocument/formatting", {"options": {"tabSize": 4, "insertSpaces": True}})
        )

    @property
    def text(self):
        return self.texts[self.uri]

    def change_frame(self, range, text):
        new = applied(self.text, [{"range": range, "newText": text}], self.encoding)
        self.texts[self.uri] = new
        self.versions[self.uri] += 1
        change = {"range": range, "text": text} if self._is_incremental else {"text": new}
        document = {"uri": self.uri, "version": self.versions[self.uri]}
        params = {"textDocument": document, "contentChanges": [change]}
        return frame({"method": "textDocument/didChange", "params": params})

    def time_answer(self, first_frame, method, params):
        """Milliseconds from the first byte sent to the answer's last byte, and the answer.

        The client's own encoding and decoding of JSON lie outside the time.
        """
        params = {"textDocument": {"uri": self.uri}, **params}
        request = frame({"id": "timed", "method": method, "params": params})
        start = time.perf_counter()
        self.write(first_frame + request)
        result = self.result_of("timed")
        return (self.received_at - start) * 1000, result

    def rest(self, seconds=0.3):
        """Waits that long, and then until the server has finished what it does after an edit."""
        process, used = psutil.Process(self.process.pid), None
        self.listen(seconds)
        while used != (used := sum(process.cpu_times()[:2])):
            self.listen(0.04)

    def listen(self, seconds):
        try:
            self.wait_for(lambda message: False, seconds)
        except TimeoutError:
            self.notifications.clear()
