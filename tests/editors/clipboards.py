"""Real clipboards, each on a headless display of its own."""

import os
import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from subprocess import DEVNULL, PIPE

import pytest

NOBODY = 65534


class Clipboard:
    def __init__(self, variables, write, read):
        """`write` and `read` are commands that take a type as their last argument."""
        self.variables = variables
        self._write, self._read = write, read

    def copy(self, content, target="text/html"):
        content = content.encode() if isinstance(content, str) else content
        options = {"env": os.environ | self.variables, "stderr": DEVNULL}
        # The program stays to own the clipboard, until the next one or the display's end.
        subprocess.run([*self._write, target], input=content, stdout=DEVNULL, **options)
        # xclip turns HTML that starts with UTF-16's byte order mark into UTF-8.
        expected = (content, content.decode("utf-16", "replace").encode())
        read = [*self._read, target]
        _until(lambda: subprocess.run(read, stdout=PIPE, **options).stdout in expected)


@contextmanager
def x11_clipboard():
    _require("Xvfb", "xclip")
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=PIPE, stderr=DEVNULL) as server:
        try:
            variables = {"DISPLAY": ":" + server.stdout.readline().decode().strip()}
            xclip = ["xclip", "-selection", "clipboard"]
            yield Clipboard(variables, [*xclip, "-target"], [*xclip, "-out", "-target"])
        finally:
            server.terminate()


@contextmanager
def wayland_clipboard():
    _require("sway", "wl-copy", "wl-paste")
    # Not pytest's folder, which no other user may enter: sway is not meant to run as root.
    with tempfile.TemporaryDirectory() as folder:
        (config := Path(folder, "config")).write_text("xwayland disable\n")
        user = {"user": NOBODY, "group": NOBODY} if os.geteuid() == 0 else {}
        if user:
            os.chown(folder, NOBODY, NOBODY)
        headless = {"WLR_BACKENDS": "headless", "WLR_RENDERER": "pixman", "XDG_RUNTIME_DIR": folder}
        command = [shutil.which("sway"), "--config", config]
        with subprocess.Popen(command, env=headless, cwd=folder, stderr=DEVNULL, **user) as server:
            try:
                socket = _until(lambda: next(Path(folder).glob("wayland-?"), None))
                variables = {"XDG_RUNTIME_DIR": folder, "WAYLAND_DISPLAY": socket.name}
                yield Clipboard(variables, ["wl-copy", "-t"], ["wl-paste", "--no-newline", "-t"])
            finally:
                server.terminate()


def _require(*programs):
    if not all(map(shutil.which, programs)):
        pytest.skip(f"this machine lacks one of {', '.join(programs)}")


def _until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)
    return value
