"""The protocol, and what the loopback server does and does not answer."""

import http.client
from urllib.parse import quote, urlsplit

import psutil
import pytest

from tests.lsp.client import URI, Client, Refused, between, capabilities
from tests.support import IS_WINDOWS


def get(url, **headers):
    parts = urlsplit(url)
    connection = http.client.HTTPConnection(parts.hostname, parts.port, timeout=60)
    try:
        connection.request("GET", url.removeprefix(f"http://{parts.netloc}"), headers=headers)
        response = connection.getresponse()
        response.body = response.read() if response.status != 101 else b""
        return response
    finally:
        connection.close()


def listening(client):
    if IS_WINDOWS:
        pytest.skip("Wine does not tell which sockets a process has")
    sockets = client.server_process.net_connections()
    return [socket.laddr.ip for socket in sockets if socket.status == psutil.CONN_LISTEN]


def test_the_request_gives_sanitized_html_and_opens_no_port(client):
    client.open("# 茶\n\n[x](javascript:alert(1))\n")
    answer = client.ask("marktidy/preview")
    assert answer["html"] == '<h1 id="茶">茶</h1>\n<p>x</p>\n'
    assert [found["code"] for found in answer["blocked"]] == ["blocked-address"]
    assert listening(client) == []


def test_the_action_opens_a_browser_on_loopback_until_the_server_exits(client):
    client.open("# a\n")
    client.choose(client.actions(between((0, 0)), only=["source.marktidy.preview"])[0])
    [shown] = [
        sent["params"] for sent in client.requests if sent["method"] == "window/showDocument"
    ]
    assert shown["external"] and get(shown["uri"]).status == 200
    assert listening(client) == ["127.0.0.1"]
    client.request("shutdown")
    client.notify("exit")
    assert client.process.wait(60) == 0


@pytest.mark.parametrize("can_show", [False, True])
def test_the_address_is_shown_where_no_browser_opens(can_show):
    with Client(capabilities=capabilities() if can_show else {}) as client:
        client.answers["window/showDocument"] = lambda _: {"success": False}
        url = client.command("preview", client.open("a"))["url"]
        if not client.messages:
            client.wait_for(lambda message: message.get("method") == "window/showMessage")
        assert url in client.messages[0]


def test_a_request_needs_the_token_and_our_host_and_origin(preview):
    _, url = preview("secret")
    parts = urlsplit(url)
    token = parts.path.split("/")[1]
    assert len(token) >= 32
    for wrong in ("x" * len(token), token[:-1], "%ff", ""):
        assert get(url.replace(token, wrong)).status == 403
    assert get(url, Host=f"rebound.example:{parts.port}").status == 403
    upgrade = {
        "Connection": "Upgrade",
        "Upgrade": "websocket",
        "Sec-WebSocket-Version": "13",
        "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
    }
    for origin in ("https://other.example", "null", "http://127.0.0.1:1"):
        assert get(f"{url}socket", Origin=origin, **upgrade).status == 403
    assert get(f"{url}socket", Origin=f"http://{parts.netloc}", **upgrade).status == 101
    assert get(f"{url[:-2]}7/").status == 404


def test_only_images_inside_the_workspace_are_served(preview, workspace):
    (workspace / ".env").write_text("secret")
    (workspace / "docs/out.svg").symlink_to(workspace.parent / "outside.svg")
    (workspace / "docs/env.png").symlink_to(workspace / ".env")
    (workspace / "docs/loop.png").symlink_to(workspace / "docs/loop.png")
    (workspace / "docs/folder.png").mkdir()
    _, url = preview("")
    for address in ("图%201.svg", "../top.svg", "/top.svg?raw=true#dark", "..\\top.svg"):
        response = get(f"{url}image?address={quote(address)}")
        assert (response.status, response.headers["Content-Type"]) == (200, "image/svg+xml")
        assert "sandbox" in response.headers["Content-Security-Policy"]
    outside = workspace.parent / "outside.svg"
    for address in (
        *("../../outside.svg", "%2e%2e/%2e%2e/outside.svg", "/../outside.svg", str(outside)),
        *(f"/{outside}", outside.as_uri(), "out.svg", "env.png", "../.env", "loop.png"),
        *("folder.png", "a%00.png", "x" * 5000, ""),
    ):
        assert get(f"{url}image?address={quote(address)}").status == 404, address


def test_links_lead_only_to_markdown_inside_the_workspace(preview, workspace):
    (workspace / "README.md").write_text("in")
    (workspace / "notes.txt").write_text("not Markdown")
    (workspace.parent / "private.md").write_text("out")
    _, url = preview("")
    for address in ("../README.md#茶", "/#茶"):
        assert (
            get(f"{url}open?address={quote(address)}").headers["Location"]
            == "../1/?linked#%E8%8C%B6"
        )
    for address in ("../../private.md", "../notes.txt", "absent.md"):
        assert get(f"{url}open?address={quote(address)}").status == 204


def panel_update(client):
    sent = client.wait_for(lambda message: message.get("method") == "marktidy/panelMessage")
    return sent["params"]["message"]


@pytest.mark.parametrize(
    "text",
    [
        "".join(f"# Part {n}\n\ntext\n\n" for n in range(2000)),
        "".join(f"- item {n}\n" for n in range(3000)),
        "a | b\n--|--\n" + "".join(f"row | {n}\n" for n in range(3000)),
        "<div>\n\n" + "".join(f"text {n}\n\n" for n in range(3000)),
    ],
    ids=["blocks", "list", "table", "wrapped"],
)
def test_a_keystroke_sends_only_what_changed(client, text):
    client.open(text)
    client.ask("marktidy/openPanel", cspSource="https://panel.example", imageBase="")
    client.notify("marktidy/panelMessage", {"uri": URI, "message": {"type": "ready"}})
    assert len(str(panel_update(client))) > len(text)
    client.change(between((1002, 3)), "Z")
    update = str(panel_update(client))
    assert "Z" in update and len(update) < 400
    assert listening(client) == []


def test_odd_messages_are_dropped_and_a_bad_policy_source_is_refused(client):
    client.open("a")
    client.ask("marktidy/openPanel", cspSource="'self'", imageBase="")
    for message in (None, 3, [], {"type": "reveal", "line": "x"}, {"type": ["ready"]}):
        client.notify("marktidy/panelMessage", {"uri": URI, "message": message})
    position = {"line": 1, "character": 0}
    client.notify("marktidy/cursor", {"textDocument": {"uri": "other:"}, "position": position})
    with pytest.raises(Refused, match="cspSource"):
        client.ask("marktidy/openPanel", cspSource="a; script-src *", imageBase="")
    assert client.messages == []
