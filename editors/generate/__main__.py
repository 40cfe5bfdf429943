"""Rewrites the generated files that are out of date, and prints their paths."""

from editors.generate import ROOT, stale_files

for path, text in stale_files().items():
    (ROOT / path).write_text(text, encoding="utf-8", newline="\n")
    print(path)
