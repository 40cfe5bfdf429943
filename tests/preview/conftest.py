import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.lsp.client import Client
from tests.preview.browser import ChromiumTab, FirefoxTab, chromium, firefox

SQUARE = '<svg xmlns="http://www.w3.org/2000/svg" width="30" height="30"/>'


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture
def page(browser):
    """A tab whose test fails on any error in the page's script."""
    with browser.new_context(viewport={"width": 900, "height": 600}) as context:
        context.set_default_timeout(60_000)
        tab, errors = context.new_page(), []
        tab.on("pageerror", lambda error: errors.append(error))
        yield tab
        assert errors == []


@pytest.fixture(scope="module")
def firefox_driver():
    with firefox() as driver:
        driver.set_window_size(900, 700)
        yield driver


@pytest.fixture(params=["chromium", "firefox"])
def tab(request):
    if request.param == "chromium":
        return ChromiumTab(request.getfixturevalue("page"))
    return FirefoxTab(request.getfixturevalue("firefox_driver"))


@pytest.fixture
def workspace(tmp_path):
    root = tmp_path / "workspace"
    (root / "docs").mkdir(parents=True)
    for path in (root / "top.svg", root / "docs/图 1.svg", tmp_path / "outside.svg"):
        path.write_text(SQUARE)
    return root


@pytest.fixture
def client(workspace):
    with Client(root=workspace) as started:
        yield started


@pytest.fixture
def preview(client, workspace):
    """Opens a text as docs/page.md. Gives its URI and its preview's address."""

    def start(text):
        uri = client.open(text, (workspace / "docs/page.md").as_uri())
        return uri, client.command("preview", uri)["url"]

    return start


@pytest.fixture
def other_server():
    """Stands in for the rest of the network, and records what it is asked for."""
    asked = []

    class Recorder(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append((self.path, self.headers["Referer"]))
            self.send_response(200)
            self.send_header("Content-Type", "image/svg+xml")
            self.end_headers()
            self.wfile.write(b'<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"/>')

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Recorder) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()
