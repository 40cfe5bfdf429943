"""Inputs past or near every limit, and a way to run commands on them under a memory cap."""

import resource
import subprocess

from tests.support import PYTHON_BIN

EXTREMES = {
    "100,000 nested quotes": lambda: ">" * 100_000 + " x\n",
    "100,000 nested lists": lambda: "- " * 100_000 + "x\n",
    "100,000 nested brackets": lambda: "# " + "[" * 100_000 + "x" + "](#a)" * 100_000 + "\n",
    "100,000 nested tags": lambda: "<div><b>" * 50_000 + "x\n",
    "100,000 nested emphases": lambda: "# " + "*a **b " * 50_000 + "x" + " b** a*" * 50_000 + "\n",
    "20,000 columns, short rows": lambda: "|a" * 20_000 + "\n" + "|-" * 20_000 + "\n|x" * 20_000,
    "A 1 MB cell over 20,000 rows": lambda: f"a|b\n-|-\n{'x' * 10**6}|y\n" + "1|2\n" * 20_000,
    "A paragraph of 3,000,000 emphases": lambda: "*a* " * 3_000_000,
    "Huge spans": lambda: "<table>" + '<tr><td colspan="99999" rowspan="99999">x' * 2000,
    "90 MB of text": lambda: ("Some words here. " * 53 + "\n\n") * 100_000,
    "NUL and surrogates": lambda: "# \0\ud800\n\n\0|\ud800\n-|-\n<b>\0\udc00</b>\n",
}
COMMANDS = [
    ["format", "-"],
    ["check", "-"],
    ["html2md"],
    ["md2html"],
    ["table"],
    ["toc"],
    ["clean", "--align"],
]
REQUESTS = [
    ("textDocument/willSaveWaitUntil", {"reason": 1}),
    ("textDocument/formatting", {}),
    ("textDocument/documentSymbol", {}),
    ("textDocument/foldingRange", {}),
    ("marktidy/preview", {}),
    (
        "textDocument/codeAction",
        {
            "range": {"start": {"line": 0, "character": 0}, "end": {"line": 3, "character": 0}},
            "context": {"only": ["quickfix", "refactor", "source"]},
        },
    ),
]
_CAP = 2 * 10**9


def cap_memory(process=0):
    resource.prlimit(process, resource.RLIMIT_AS, (_CAP, _CAP))


def run_capped(arguments, text):
    return subprocess.run(
        [PYTHON_BIN / "marktidy", *arguments],
        input=text.encode("utf-8", "surrogatepass"),
        capture_output=True,
        preexec_fn=cap_memory,
    )
