"""`python -m tests.bench [SECTION…]` prints the tables of docs/performance.md."""

import sys
import time
from importlib import import_module

SECTIONS = [
    "editor",
    "actions",
    "steady_typing",
    "long_table",
    "start",
    "files",
    "sites",
    "memory",
    "project",
    "history",
    "moves",
    "headings",
    "flavors",
    "conversion",
    "preview",
    "pictures",
    "streams",
    "shapes",
    "growth",
    "extremes",
]

unknown = set(sys.argv[1:]) - set(SECTIONS)
if unknown:
    sys.exit(f"No section {', '.join(unknown)}. Choose from {', '.join(SECTIONS)}.")
for section in sys.argv[1:] or SECTIONS:
    start = time.monotonic()
    import_module(f"tests.bench.{section}").run()
    print(f"Section {section} took {time.monotonic() - start:.0f} s.", file=sys.stderr)
