import sys

import pytest

from tests.editors.vscode.session import vscode_session
from tests.support import PYTHON_BIN


@pytest.fixture(scope="package")
def shared_window(tmp_path_factory):
    """One VS Code for all these tests, running the server that it installed from the .vsix."""
    with vscode_session(tmp_path_factory.mktemp("vscode")) as window:
        window.provide(uv=PYTHON_BIN / "uv", python3=sys.executable)
        with window.new_server():
            window.open("first.md", "# First\n")
        window.tidy_up()
        yield window


@pytest.fixture
def window(shared_window, tmp_path, request):
    failures = request.session.testsfailed
    yield shared_window
    if request.session.testsfailed > failures:
        shared_window.page.screenshot(path=tmp_path / "last-seen.png")
    shared_window.tidy_up()
