"""A small editor for tests and the benchmark. It speaks to a real server process over stdio.

It keeps its own copy of each text and converts positions itself, sharing no code with the server.
"""

import contextlib
import itertools
import json
import os
import re
import select
import subprocess
import time

from tests.support import IS_WINDOWS, PYTHON_BIN

SERVER = [str(PYTHON_BIN / "marktidy-lsp")]
URI = "untitled:page.md"
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


def capabilities(encoding="utf-16", resolves=True, choices=True):
    return {
        "general": {"positionEncodings": [encoding]},
        "workspace": {
            "applyEdit": True,
            "configuration": True,
            "fileOperations": {"didRename": True},
            "workspaceEdit": {"documentChanges": True},
        },
        "window": {"showDocument": {"support": True}, **({"showMessage": {}} if choices else {})},
        "textDocument": {
            "synchronization": {"willSaveWaitUntil": True},
            "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
            "rename": {"prepareSupport": True},
            "codeAction": {"resolveSupport": {"properties": ["edit"]}} if resolves else {},
        },
    }


def at(line, character=0):
    return {"line": line, "character": character}


def between(start, end=None):
    return {"start": at(*start), "end": at(*(end or start))}


def frame(message):
    body = json.dumps({"jsonrpc": "2.0", **message}).encode()
    return b"Content-Length: %d\r\n\r\n%b" % (len(body), body)


class Refused(Exception):
    def __init__(self, error):
        super().__init__(error["message"])
        self.code = error["code"]


class Client:
    """Use it in a `with`. It applies the server's edits, and collects what else it is sent."""

    def __init__(self, command=SERVER, *, settings=None, root=None, start=True, log=None, **params):
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, bufsize=0, cwd=root
        )
        self.settings = settings
        self.texts, self.versions = {}, {}
        self.notifications, self.requests = [], []
        # Method to function of the params, for requests from the server.
        self.answers = {
            "workspace/configuration": lambda params: [self.settings for _ in params["items"]],
            "workspace/applyEdit": lambda params: {"applied": self.apply(params["edit"])},
            "window/showDocument": lambda params: {"success": True},
        }
        self.encoding = "utf-16"
        self._ids = itertools.count(1)
        self._buffer = bytearray()
        if start:
            self.initialize(root, **params)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self.process.stdin.close()
        self.process.stdout.close()

    @property
    def server_process(self):
        """On Windows, the process that was started is a launcher, and the server its child."""
        import psutil

        started = psutil.Process(self.process.pid)
        return started.children()[0] if IS_WINDOWS else started

    def initialize(self, root=None, **params):
        defaults = {
            "processId": os.getpid(),
            "clientInfo": {"name": "tests"},
            "rootUri": root.as_uri() if root else None,
            "capabilities": capabilities(),
        }
        self.server = self.request("initialize", defaults | params)["capabilities"]
        self.encoding = self.server.get("positionEncoding", "utf-16")
        self.notify("initialized", {})
        self.catch_up()

    def write(self, data):
        view = memoryview(data)
        while view:
            view = view[self.process.stdin.write(view) :]

    def send(self, message):
        self.write(frame(message))

    def notify(self, method, params=None):
        self.send({"method": method, "params": params})

    def request(self, method, params=None):
        identifier = next(self._ids)
        self.send({"id": identifier, "method": method, "params": params})
        return self.result_of(identifier)

    def result_of(self, identifier):
        answer = self.wait_for(lambda got: got.get("id") == identifier and "method" not in got)
        if "error" in answer:
            raise Refused(answer["error"])
        return answer["result"]

    def catch_up(self):
        """Returns once the server has handled all that was sent, and its requests are answered."""
        try:
            self.request("test/catchUp", {})
        except Refused:
            return

    def wait_for(self, wanted, seconds=60):
        deadline = time.monotonic() + seconds
        while True:
            message = self.read(deadline)
            if "method" in message and "id" in message:
                self.requests.append(message)
                answer = self.answers.get(message["method"], lambda params: None)
                self.send({"id": message["id"], "result": answer(message.get("params"))})
            elif "method" in message:
                self.notifications.append(message)
            if wanted(message):
                return message

    def read(self, deadline):
        while True:
            end = self._buffer.find(b"\r\n\r\n")
            if end >= 0:
                stop = end + 4 + int(re.match(rb"Content-Length: (\d+)", self._buffer)[1])
                if len(self._buffer) >= stop:
                    body = self._buffer[end + 4 : stop]
                    del self._buffer[:stop]
                    return json.loads(body)
            if not _is_readable_by(deadline, self.process.stdout):
                raise TimeoutError("the server sent nothing")
            piece = os.read(self.process.stdout.fileno(), 1 << 16)
            if not piece:
                raise EOFError("the server closed its output")
            self.received_at = time.perf_counter()
            self._buffer += piece

    def sent(self, method):
        return [message["params"] for message in self.notifications if message["method"] == method]

    @property
    def messages(self):
        return [params["message"] for params in self.sent("window/showMessage")]

    def open(self, text, uri=URI):
        self.texts[uri], self.versions[uri] = text, self.versions.get(uri, 0) + 1
        item = {"uri": uri, "languageId": "markdown", "version": self.versions[uri], "text": text}
        self.notify("textDocument/didOpen", {"textDocument": item})
        return uri

    def close(self, uri=URI):
        self.notify("textDocument/didClose", {"textDocument": {"uri": uri}})

    def send_changes(self, changes, uri=URI):
        """Tells the server only. `change` also keeps `texts` up to date."""
        self.versions[uri] += 1
        document = {"uri": uri, "version": self.versions[uri]}
        self.notify("textDocument/didChange", {"textDocument": document, "contentChanges": changes})

    def change(self, range, text, uri=URI):
        return self.edit([{"range": range, "newText": text}], uri)

    def edit(self, edits, uri=URI):
        """Applies text edits as an editor would. Returns the new text."""
        if edits:
            self.texts[uri] = applied(self.texts[uri], edits, self.encoding)
            ordered = sorted(edits, key=lambda edit: tuple(_key(edit["range"]["start"])))[::-1]
            self.send_changes([{"range": e["range"], "text": e["newText"]} for e in ordered], uri)
        return self.texts[uri]

    def apply(self, workspace_edit):
        for uri, edits in workspace_edit.get("changes", {}).items():
            self.edit(edits, uri)
        for change in workspace_edit.get("documentChanges", []):
            uri = change["textDocument"]["uri"]
            if change["textDocument"]["version"] != self.versions[uri]:
                return False
            self.edit(change["edits"], uri)
        return True

    def ask(self, method, uri=URI, **params):
        return self.request(method, {"textDocument": {"uri": uri}, **params})

    def save(self, uri=URI, reason=1):
        return self.edit(self.ask("textDocument/willSaveWaitUntil", uri, reason=reason), uri)

    def actions(self, range, uri=URI, **context):
        context = {"diagnostics": [], "triggerKind": 1} | context
        return self.ask("textDocument/codeAction", uri, range=range, context=context)

    def choose(self, action, uri=URI):
        if "edit" not in action:
            action = self.request("codeAction/resolve", action)
        self.apply(action.get("edit", {}))
        if command := action.get("command"):
            self.request("workspace/executeCommand", command)
        return self.texts[uri]

    def command(self, name, uri=URI, **argument):
        params = {"command": f"marktidy.{name}", "arguments": [{"uri": uri, **argument}]}
        return self.request("workspace/executeCommand", params)

    def diagnostics(self, uri=URI):
        """Waits for the next ones that are published for the present version."""

        def is_current(message):
            return message.get("method") == "textDocument/publishDiagnostics" and (
                message["params"]["uri"],
                message["params"].get("version"),
            ) == (uri, self.versions[uri])

        earlier = [message for message in self.notifications if is_current(message)]
        message = earlier[-1] if earlier else self.wait_for(is_current)
        self.notifications[:] = [other for other in self.notifications if not is_current(other)]
        return message["params"]["diagnostics"]


def applied(text, edits, encoding="utf-16"):
    """The text after LSP edits, which must not overlap."""
    parts = re.split(r"(\r\n|\n|\r)", text)
    starts = [0, *itertools.accumulate(map(len, parts))][::2]
    codec, size = _CODECS[encoding]

    def offset(position):
        line, character = _key(position)
        if 2 * line >= len(parts):
            return len(text)
        before = parts[2 * line].encode(codec, "surrogatepass")[: character * size]
        return starts[line] + len(before.decode(codec, "surrogatepass"))

    spans = [(offset(e["range"]["start"]), offset(e["range"]["end"]), e["newText"]) for e in edits]
    result, done = [], 0
    for start, end, new in sorted(spans, key=lambda span: span[:2]):
        assert done <= start <= end, "edits overlap"
        result += (text[done:start], new)
        done = end
    return "".join(result) + text[done:]


def _is_readable_by(deadline, pipe):
    if not IS_WINDOWS:
        return select.select([pipe], [], [], max(deadline - time.monotonic(), 0))[0]
    # There, `select` takes only sockets.
    import _winapi
    import msvcrt

    with contextlib.suppress(BrokenPipeError):
        while not _winapi.PeekNamedPipe(msvcrt.get_osfhandle(pipe.fileno()))[0]:
            if time.monotonic() > deadline:
                return False
            time.sleep(0.002)
    return True


def _key(position):
    return position["line"], position["character"]
