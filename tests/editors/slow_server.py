"""The server, with all that it says arriving 300 ms late, as over a remote connection."""

import os
import queue
import subprocess
import sys
import threading
import time

DELAY = 0.3
COMMAND = [sys.executable, __file__]


def main():
    server = subprocess.Popen([sys.executable, "-m", "marktidy_lsp"], stdout=subprocess.PIPE)
    pieces = queue.SimpleQueue()

    def listen():
        while piece := server.stdout.read1():
            pieces.put((time.monotonic() + DELAY, piece))
        pieces.put(None)

    threading.Thread(target=listen, daemon=True).start()
    for due, piece in iter(pieces.get, None):
        time.sleep(max(due - time.monotonic(), 0))
        sys.stdout.buffer.write(piece)
        sys.stdout.buffer.flush()
    os._exit(server.wait())


if __name__ == "__main__":
    main()
