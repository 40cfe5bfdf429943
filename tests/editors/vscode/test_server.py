"""Finding, installing and restarting the server."""

import json
import shutil
import sys

import psutil
import pytest
from playwright.sync_api import expect

from tests.editors.vscode.session import eventually
from tests.support import PYTHON_BIN

RESTART = "Marktidy: Restart Server"


@pytest.fixture(autouse=True)
def own_copy_afterwards(window):
    window.open("server.md", "|a|b|\n|-|-|\n")
    yield
    window.provide(uv=PYTHON_BIN / "uv", python3=sys.executable)
    if window.configured:
        with window.new_server():
            window.configure({})


def expect_service(window):
    window.go_to(1)
    window.run("Marktidy: Align Table")
    window.expect_text("| a   | b   |\n| --- | --- |\n")


def try_again(window):
    # VS Code shows no more than three notifications within 0.8 seconds.
    window.page.wait_for_timeout(1000)
    window.page.get_by_role("button", name="Try Again").click()


def test_uv_installed_the_bundled_wheel_and_a_restart_reuses_it(window):
    assert "uv pip install" in window.log()
    installations = window.log().count("pip install")
    with window.new_server():
        window.run(RESTART)
    assert window.starts()[-1].startswith(str(window.storage))
    assert window.log().count("pip install") == installations
    expect_service(window)


def test_says_what_to_install_and_then_makes_do_with_python(window):
    window.provide(python3=shutil.which("false"))
    next(window.storage.glob("server-*/bin/python")).unlink()
    window.run(RESTART)
    window.expect_notification("Python 3.11 or newer")

    failing = window.home / "failing-uv"
    failing.write_text(
        "#!/bin/sh\n[ $1 != pip ] || { echo 'Failed to build `turbohtml==1.16.5`' >&2; exit 1; }\n"
    )
    failing.chmod(0o755)
    window.provide(uv=failing)
    try_again(window)
    window.expect_notification("turbohtml has no wheel for this system, and building it needs a C")

    window.provide(uv=shutil.which("false"), python3=sys.executable)
    with window.new_server():
        try_again(window)
        window.expect_notification("installing the server")
    assert "-m pip install" in window.log()
    assert [path.name[:7] for path in window.storage.iterdir()] == ["server-"]
    window.editor.click()
    expect_service(window)


def test_prefers_the_configured_server_and_then_the_one_on_the_path(window):
    server = PYTHON_BIN / "marktidy-lsp"
    window.provide(marktidy_lsp=server)
    with window.new_server():
        window.run(RESTART)
    assert window.starts()[-1] == str(window.home / "bin/marktidy-lsp")

    window.configure({"marktidy.server.path": "/no/such/server"})
    window.expect_notification('marktidy.server.path is "/no/such/server"')
    with window.new_server():
        window.configure({"marktidy.server.path": str(server)})
    assert window.starts()[-1] == str(server)
    expect(window.notifications.filter(has_text="/no/such/server")).to_have_count(0)
    expect_service(window)


def test_a_workspace_cannot_choose_what_runs(window):
    expect(window.page.locator(".statusbar")).to_contain_text("Restricted Mode")
    ran = window.home / "ran"
    module = window.workspace / "marktidy_lsp.py"
    module.write_text(f"#!{sys.executable}\nopen({str(ran)!r}, 'w')\n")
    module.chmod(0o755)
    settings = window.workspace / ".vscode/settings.json"
    settings.parent.mkdir()
    settings.write_text(json.dumps({"marktidy.server.path": str(module), "window.title": "read"}))
    try:
        expect(window.page).to_have_title("read")
        with window.new_server():
            window.run(RESTART)
    finally:
        settings.unlink()
    assert window.starts()[-1].startswith(str(window.storage))
    assert not ran.exists()


def test_comes_back_after_a_crash_and_brings_the_preview_along(window):
    window.run("Marktidy: Open Preview to the Side")
    expect(window.preview.locator("th").first).to_have_text("a")
    ours = psutil.Process().children(recursive=True)
    # `process_iter` passes over the browser's processes that end meanwhile.
    [server] = [
        process
        for process in psutil.process_iter(["cmdline"])
        if process in ours and (process.info["cmdline"] or [])[-1:] == ["marktidy_lsp"]
    ]
    server.kill()
    window.go_to(3)
    window.type("\nback again")
    expect(window.preview.get_by_text("back again")).to_be_visible()


def test_output_channel_names_the_server(window):
    window.run("Marktidy: Show Output")

    def check():
        assert "Started" in window.page.locator(".output-view .view-lines").inner_text()

    eventually(check)
    window.run("View: Toggle Panel Visibility")
