"""`:Marktidy paste` with real X11 and Wayland clipboards, on displays of the test's own."""

import base64
import shutil

import pytest

from tests.editors.clipboards import wayland_clipboard, x11_clipboard
from tests.editors.nvim_session import CURSOR, VERSIONS, with_plugin
from tests.support import PYTHON_BIN, SHARED, required
from tests.workspace.test_pictures import PNG


@pytest.fixture(scope="module")
def x11():
    with x11_clipboard() as clipboard:
        yield clipboard


@pytest.fixture(scope="module")
def wayland():
    with wayland_clipboard() as clipboard:
        yield clipboard


@pytest.fixture(scope="module", params=zip(("x11", "wayland"), VERSIONS, strict=True), ids="-".join)
def desktop(request, tmp_path_factory):
    system, version = request.param
    clipboard = request.getfixturevalue(system)
    with with_plugin(version, tmp_path_factory.mktemp("nvim"), **clipboard.variables) as neovim:
        yield neovim, clipboard


@pytest.fixture
def editor(desktop):
    return desktop[0]


@pytest.fixture
def copy(desktop):
    return desktop[1].copy


@pytest.mark.parametrize(
    ("text", "keys", "html", "expected"),
    [
        ("‸\n", "", "<h1>标题</h1><p>a <b>b</b></p>", "# 标题\n\na **b*‸*\n"),
        ("你‸好 x\n", "", "<code>a</code>", "你好`a‸` x\n"),
        ("‸a b\n", "a", "<code>c</code>", "a`c`‸ b\n"),
        ("a ‸旧的 b\n", "vl", "<code>new</code>", "a `new‸` b\n"),
        (">‸ \n", "", "<p>a</p><p>b</p>", "> a\n>\n> ‸b\n"),
        ("|a|\n|-|\n|‸ |\n", "", "<p>x|y</p><p>z</p>", "|a|\n|-|\n| x\\|y<br>‸z|\n"),
    ],
)
def test_pastes_markdown_that_fits_and_is_one_undo(editor, copy, text, keys, html, expected):
    editor.open(text)
    copy(html)
    editor.type(f"{keys}<Cmd>Marktidy paste<CR>")
    assert editor.marked_text == expected
    editor.type("<Esc>u")
    assert editor.text == text.replace(CURSOR, "")


def test_a_real_capture(editor, copy):
    capture = min(required(SHARED / "clipboard/google-docs").glob("*list*.html"))
    editor.open("\n")
    copy(capture.read_bytes())
    editor.type(":Marktidy paste<CR>")
    assert "\n- " in editor.text and "<span" not in editor.text


def test_tells_of_a_link_that_became_text(editor, copy):
    editor.open("\n")
    copy('<a href="javascript:void(0)">x</a>')
    editor.type(":Marktidy paste<CR>")
    assert editor.text == "x\n"
    assert "link" in editor.notices[0]


@pytest.mark.parametrize(
    ("before", "copied", "after"),
    [
        ("a\n‸\nb\n", "<b>*a*</b>", "a\n<b>*a*</b>\nb\n"),
        ("- ```\n ‸ \n  ```\n", "a\n b", "- ```\n  a\n   b\n  ```\n"),
        ("- ```\n ‸ b\n  ```\n", "a\n", "- ```\n  a\n  b\n  ```\n"),
    ],
)
def test_plain_text_is_not_converted(editor, copy, before, copied, after):
    editor.open(before)
    copy(copied, "UTF8_STRING")
    editor.type(":Marktidy paste<CR>")
    assert editor.text == after


@pytest.mark.parametrize(
    ("html", "target"),
    [
        ("\ufeff<b>café</b>".encode("utf-16-le"), "text/html"),
        ("\ufeff<b>café</b>".encode("utf-16-be"), "text/html"),
        ("<b>café</b>\0".encode("utf-16-le"), "text/html"),
        ("<b>café</b>".encode("latin-1"), "text/html"),
        ("<meta charset=gbk><b>café</b>".encode("gbk"), "text/html"),
        ("<meta charset=gbk><b>café</b>".encode(), "text/html;charset=utf-8"),
    ],
)
def test_html_is_read_in_its_encoding(editor, copy, html, target):
    editor.open("\n")
    copy(html, target)
    editor.type(":Marktidy paste<CR>")
    assert editor.text == "**café**\n"


def test_a_screenshot_becomes_a_file(editor, copy):
    page = editor.open("\n")
    copy(PNG, "image/png")
    editor.type(":Marktidy paste<CR>")
    (file,) = (page.parent / "images").iterdir()
    assert file.read_bytes() == PNG
    assert editor.text == f"![](images/{file.name})\n"


def test_a_screenshot_stays_inline_in_a_buffer_without_a_name(editor, copy):
    editor.type("<Esc>:enew!<CR>:set filetype=markdown<CR>")
    copy(PNG, "image/png")
    editor.type(":Marktidy paste<CR>")
    assert editor.text == f"![](data:image/png;base64,{base64.b64encode(PNG).decode()})\n"


@pytest.mark.parametrize(("text", "target"), [("```\n‸\n```\n", "image/png"), ("\n", "image/tiff")])
def test_bytes_never_land_in_the_buffer(editor, copy, text, target):
    editor.open(text)
    copy(PNG, target)
    editor.type(":Marktidy paste<CR>")
    assert editor.text == text.replace(CURSOR, "")
    assert editor.notices == ["marktidy: the clipboard holds nothing to paste here"]


def test_xclip_stands_in_for_a_missing_wl_paste(x11, tmp_path):
    (tmp_path / "xclip").symlink_to(shutil.which("xclip"))
    variables = x11.variables | {"WAYLAND_DISPLAY": "unused", "path": f"{tmp_path}:{PYTHON_BIN}"}
    with with_plugin(VERSIONS[0], tmp_path, **variables) as editor:
        editor.open("\n")
        x11.copy("<b>旧</b>")
        editor.type(":Marktidy paste<CR>")
        assert editor.text == "**旧**\n"


def test_the_newline_of_a_stand_in_for_osascript_is_no_content(tmp_path):
    program = tmp_path / "osascript"
    program.write_text("#!/bin/sh\necho '<b>x</b>'\n")
    program.chmod(0o755)
    with with_plugin(VERSIONS[0], tmp_path, path=f"{tmp_path}:{PYTHON_BIN}") as editor:
        editor.open("‸()\n")
        editor.lua("vim.fn.has = function(feature) return feature == 'mac' and 1 or 0 end")
        editor.type(":Marktidy paste<CR>")
        assert editor.text == "(**x**)\n"
