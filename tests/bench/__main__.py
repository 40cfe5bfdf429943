"""`python -m tests.bench [SECTION…]` prints the tables of docs/performance.md."""

import sys
from importlib import import_module

SECTIONS = [
    "editor",
    "start",
    "files",
    "memory",
    "project",
    "history",
    "headings",
    "flavors",
    "conversion",
    "preview",
    "pictures",
    "streams",
    "shapes",
]

unknown = set(sys.argv[1:]) - set(SECTIONS)
if unknown:
    sys.exit(f"No section {', '.join(unknown)}. Choose from {', '.join(SECTIONS)}.")
for section in sys.argv[1:] or SECTIONS:
    import_module(f"tests.bench.{section}").run()
