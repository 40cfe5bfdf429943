"""Pictures become files, through a real server and the command line."""

import base64
import re
from urllib.parse import quote, unquote

import pytest

from tests.lsp.client import SERVER, URI, Client, at
from tests.support import SHARED, marktidy, required, symlink, write

PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg=="
)
GIF = b"GIF89a" + bytes(range(40))


def embedded(content, kind="png"):
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"


@pytest.fixture(scope="module")
def temporary(tmp_path_factory):
    """The server's temporary folder."""
    return tmp_path_factory.mktemp("Temp 茶")


@pytest.fixture(scope="module")
def server(temporary):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TMPDIR", str(temporary))
        for name in ("HOME", "USERPROFILE"):
            patch.setenv(name, str(temporary / "home"))
        with Client(SERVER) as client:
            patch.undo()
            yield client


@pytest.fixture
def project(tmp_path):
    write(tmp_path, {"project/.git/HEAD": "", "project/docs/page.md": ""})
    return tmp_path / "project"


@pytest.fixture
def paste(server, project):
    page = (project / "docs/page.md").as_uri()

    def paste(*addresses, folder=None, uri=page, text="", before=""):
        if folder is not None:
            write(project, {".marktidy.toml": f'[paste]\nimages = "{folder}"\n'})
        server.open(text, uri)
        html = before + "".join(f'<img alt="A" src="{address}">' for address in addresses)
        answer = server.ask("marktidy/paste", uri, position=at(0, 1), html=html)
        server.close(uri)
        return answer and (answer["markdown"], " ".join(answer["notes"]))

    return paste


def linked(markdown, folder):
    return [folder / unquote(address) for address in re.findall(r"\]\((.*?)\)", markdown)]


def pictures_in(folder):
    return sorted(path for path in folder.rglob("image-*"))


def test_each_picture_is_saved_once_with_the_ending_of_its_format(paste, project):
    percent_encoded = "data:image/png," + quote(PNG)
    markdown, notes = paste(embedded(PNG), embedded(GIF, "png"), percent_encoded)
    files = linked(markdown, project / "docs")
    assert [(file.parent.name, file.suffix, file.read_bytes()) for file in files] == [
        ("images", ".png", PNG),
        ("images", ".gif", GIF),
        ("images", ".png", PNG),
    ]
    assert paste(embedded(PNG))[0] in markdown
    assert (len(pictures_in(project)), notes) == (2, "")


def test_an_identical_file_is_used_whatever_its_name(paste, project):
    write(project, {"docs/images/茶 (1)#.png": PNG, "docs/images/a.png": PNG[::-1]})
    assert paste(embedded(PNG))[0] == "![A](images/茶%20%281%29%23.png)"


@pytest.mark.parametrize("as_link", [False, True])
def test_nothing_is_overwritten(paste, project, as_link):
    (first,) = linked(paste(embedded(PNG))[0], project / "docs")
    first.unlink()
    symlink(first, project / "absent") if as_link else first.write_bytes(b"edited")
    (second,) = linked(paste(embedded(PNG))[0], project / "docs")
    assert second != first and second.read_bytes() == PNG
    assert not first.exists() if as_link else first.read_bytes() == b"edited"


@pytest.mark.parametrize(
    ("folder", "start"), [("../my art", "../my%20art/image-"), (".", "image-")]
)
def test_the_setting_names_the_folder(paste, project, folder, start):
    markdown, _ = paste(embedded(PNG), folder=folder)
    assert markdown.startswith("![A](" + start)
    assert linked(markdown, project / "docs")[0].read_bytes() == PNG


@pytest.mark.parametrize("folder", ["../../out", "{}/out", "link/new", "../.git/hooks", "page.md"])
def test_a_picture_that_may_not_be_saved_stays_inline(paste, project, tmp_path, folder):
    if "link" in folder:
        symlink(project / "docs/link", tmp_path)
    markdown, notes = paste(embedded(PNG), folder=folder.format(tmp_path.as_posix()))
    assert markdown == f"![A]({embedded(PNG)})"
    assert notes.endswith("so pictures stay inline")
    assert pictures_in(tmp_path) == []
    assert list(tmp_path.iterdir()) == [project]


def test_a_page_without_a_path_keeps_pictures_inline(paste):
    assert paste(embedded(PNG), uri=URI) == (f"![A]({embedded(PNG)})", "")


def test_nothing_is_saved_that_is_not_linked(paste, project):
    assert paste(embedded(PNG), text="`code`") is None
    assert paste("https://example.com/a.png")[0] == "![A](https://example.com/a.png)"
    assert paste(embedded(b"#!/bin/sh"))[0] == f"![A]({embedded(b'#!/bin/sh')})"
    assert not (project / "docs/images").exists()


def test_the_link_does_not_resolve_against_the_copied_page(paste):
    header = "Version:0.9\r\nStartHTML:0\r\nSourceURL:https://example.com/a\r\n"
    assert paste(embedded(PNG), before=header)[0].startswith("![A](images/image-")


@pytest.mark.parametrize(
    "folder",
    [
        "msohtmlclip1/01",
        "home/Library/Group Containers/UBF8T346G9.Office/TemporaryItems/msohtmlclip",
    ],
)
def test_words_pictures_are_taken(paste, project, temporary, folder):
    write(temporary / folder, {"clip_image001.png": PNG})
    address = (temporary / folder / "clip_image001.png").as_uri()
    markdown, notes = paste(address)
    assert (linked(markdown, project / "docs")[0].read_bytes(), notes) == (PNG, "")
    assert paste(address, uri=URI)[0] == f"![A]({embedded(PNG)})"


def test_the_pictures_of_a_real_capture_from_word(paste, project, temporary):
    word = required(SHARED / "clipboard/word")
    captures = (path.read_text("utf-8") for path in word.rglob("*.html"))
    html = next(one for one in captures if "clip_image002.png" in one)
    write(temporary / "msohtmlclip1/01", {"clip_image001.png": PNG, "clip_image002.png": GIF})
    html = html.replace("file:///C:/Users/user/AppData/Local/Temp", temporary.as_uri())
    markdown, notes = paste(before=html)
    assert (linked(markdown, project / "docs")[-1].read_bytes(), notes) == (GIF, "")


@pytest.mark.parametrize(
    "address",
    [
        "{temporary}/private.png",
        "{temporary}/msohtmlclip1/../private.png",
        "{temporary}/msohtmlclip1/%2e%2e/private.png",
        "{temporary}/msohtmlclip1/link.png",
        "{temporary}/msohtmlclip1/text.png",
        "{temporary}/msohtmlclip1/absent.png",
        "{temporary}/msohtmlclip1/%00.png",
        "{temporary}/other/msohtmlclip1/a.png",
        "{project}/../msohtmlclip1/a.png",
    ],
)
def test_no_other_local_file_is_taken(paste, project, temporary, address):
    write(temporary, {"private.png": PNG, "other/msohtmlclip1/a.png": PNG})
    write(temporary, {"msohtmlclip1/text.png": "<svg/>"})
    write(project.parent, {"msohtmlclip1/a.png": PNG})
    if "link" in address:
        symlink(temporary / "msohtmlclip1/link.png", temporary / "private.png")
    markdown, notes = paste(address.format(temporary=temporary.as_uri(), project=project.as_uri()))
    name = address.rpartition("/")[2].replace("%00", "")
    assert (markdown, notes) == ("A", f"left out 1 image address (file:) and kept the text: {name}")
    assert pictures_in(project) == []


def test_the_command_line_saves_pictures_only_when_asked(tmp_path):
    html = f'<p><img src="{embedded(PNG)}"></p>'
    assert marktidy("html2md", input=html, cwd=tmp_path).stdout.startswith(b"![](data:")
    options = ("--images", "a/b", "--base-url", "https://example.com/")
    markdown = marktidy("html2md", *options, input=html, cwd=tmp_path).stdout.decode()
    assert linked(markdown, tmp_path) == pictures_in(tmp_path / "a/b") != []


def test_the_command_line_says_why_it_cannot_save(tmp_path):
    write(tmp_path, {"taken": ""})
    result = marktidy(
        "html2md", "--images", "taken", input=f"<img src={embedded(PNG)}>", cwd=tmp_path
    )
    assert (result.returncode, result.stdout) == (2, b"")
    assert b"cannot save a picture in taken" in result.stderr
