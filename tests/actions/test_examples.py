"""The example at the head of each action's file runs as a test."""

import ast
import re
import sys
from pathlib import Path
from textwrap import dedent

import pytest

from marktidy.actions.menu import ACTIONS
from tests.actions.marked import run

EXAMPLE = re.compile(r"^Before:\n\n(.*?)\n\nAfter ?(\w*):\n\n(.*)", re.DOTALL | re.MULTILINE)
FILES = {Path(sys.modules[action.offer.__module__].__file__) for action in ACTIONS.values()}


@pytest.mark.parametrize("path", sorted(FILES), ids=lambda path: path.stem)
def test_example(editor, path):
    docstring = ast.get_docstring(ast.parse(path.read_text(encoding="utf-8")))
    before, function, after = EXAMPLE.search(docstring).groups()
    name = re.sub("_(.)", lambda found: found[1].upper(), function or path.stem)
    result = run(editor, name, dedent(before) + "\n", show_selection="$0" in after, fromMenu=True)
    assert result == dedent(after) + "\n"
