"""What `marktidy check` leaves out, for speed, may never change its findings."""

import random
import subprocess
import sys

import pytest

from marktidy.checks import findings
from marktidy.checks.screening import checks_for
from marktidy.document import Document
from marktidy.document.inline.definitions import definitions
from marktidy.document.parsing.block_index import BlockIndex
from marktidy.document.skimming import skim
from marktidy.errors import MarktidyError
from marktidy.flavors import FLAVOR_NAMES, for_mdx_file
from marktidy.leaks import patterns
from marktidy.links.targets import skimmed_names, targets
from marktidy.settings import flavor_of, with_options
from marktidy.workspace.snapshot import Workspace
from tests.document.strategies import FRAGMENTS, LINES, SITE_LINES
from tests.links.projects import write_project

ADDRESSES = [
    "b.md", "b.md#tea", "b.md#no", "gone.md", "gone.png", "sub", "#title", "#no", "#in", "#set",
    "<gone.md>", "g\\_.md", "&#103;.md", "g(1).md", "", "https://a.example", "vbscript:x", "{{a}}",
]  # fmt: skip
LINKS = [
    "[x](@)", "![x](@)", "[x](@ 't')", "[x](\n@)", "[![i](b.md)](@)", "![a `[` b](@)", "\\![x](@)",
    "[ref]: @", "[ref]:\n@", "[a\nb]: @", "[a\\]]: @ (t)", "[a {b[0]}]: @", "[^n]: [ref]: @",
    '<a href="@">', "<img SRC='@'>", "<a\nhref\n=@>", '<a/href="@">', '<img srcset="@ 2x">',
    '<A to="@" b={c} />', '<video poster = "@">', "<@>", "[[@]]", '{{< relref "@" >}}',
    "![[@|x]]", "{{#include @}}", "import A from './@'",
]  # fmt: skip
OTHERS = [
    "\n## In\n", "## In ##", "## A {#set}", "# a $$", "\n[ref]: b.md\n", "\n[^n]: a\n", "[a][ref]",
    "[ref][]", "a[^n]", "```\n## In\n```", "  ```\n  [x](gone.md)\n\n  ```", "<!-- a -->", "<?",
    "<script>", "{{< highlight >}}", "{% endhighlight %}", "%%", "`%%` %%", "a\n:-\nb|c", "```",
    "| a |\n|-|\n| b | c |", "a|b\n-|-|-", "| a |\n|-|\nprose", "a 【4†source】", "~~~",
    "\ufeff# In", "{{< highlight >}}\n# In\n{{< /highlight >}}", "%%\n# In\n%%",
]  # fmt: skip
PREFIXES = [*[""] * 14, " ", "  ", "   ", "    ", "\t", "> ", "- ", "1. ", ": ", "[^m]: ", "\ufeff"]


def random_page(chance):
    pieces = []
    for _ in range(chance.randint(1, 9)):
        piece = chance.choice(chance.choice([LINES, SITE_LINES, LINKS, OTHERS, OTHERS]))
        prefix = chance.choice(PREFIXES)
        below = chance.choice(["", prefix, " " * len(prefix)])
        pieces.append(
            prefix + piece.replace("@", chance.choice(ADDRESSES)).replace("\n", "\n" + below)
        )
        pieces.append(chance.choice(["\n", "\n", "\n\n", "\n\n", " "]))
    text = "".join(pieces)
    at = chance.randrange(len(text))
    return text[:at] + chance.choice([*FRAGMENTS, *[""] * 20]) + text[at:]


def outcome(document, settings, look, *, screened):
    try:
        checks = checks_for(document, settings, look) if screened else None
        return [each[:3] for each in findings(document, settings, look, checks=checks)]
    except MarktidyError as error:
        return error.args


@pytest.mark.parametrize("name", [*FLAVOR_NAMES, "mdx"])
def test_skipping_never_changes_a_result(name, tmp_path, seeds=range(250)):
    write_project(tmp_path, {"a.md": "", "b.md": "# Tea\n", "sub/c.md": ""})
    settings = with_options(flavor="gfm" if name == "mdx" else name)
    if name == "mdx":
        settings = settings._replace(site_flavor=for_mdx_file(flavor_of(settings)))
    look, page = Workspace().snapshot(tmp_path / "a.md"), tmp_path / "a.md"
    for seed in seeds:
        text = random_page(random.Random(f"{name}{seed}"))
        document = Document(text, settings, page)
        quick = outcome(document, settings, look, screened=True)
        assert quick == outcome(document, settings, look, screened=False), text
        # The same without the luck of a link that needs them.
        assert skim(document).labels <= definitions(document).keys(), text
        assert all(targets(document).find(each) for each in skimmed_names(document) if each), text


def test_each_kind_of_leak_has_a_sign():
    for pattern in patterns._PATTERNS:
        assert any(sign in "".join(pattern.steps) for sign in patterns.SIGNS), pattern


def test_a_page_that_is_too_deep_is_still_refused():
    settings = with_options()
    assert "nests" in outcome(Document(">" * 501), settings, None, screened=True)[0]


def test_an_ordinary_page_is_not_parsed_and_nor_are_those_that_it_links_to(tmp_path, monkeypatch):
    text = (
        "# Pots\n\n[Tea](b.md#tea), [more][] and [up](#pots)\n\n```\n[x](gone.md) a[i][j]\n```\n\n"
        "![A pot](pot.png)\n\n[more]: b.md\n"
    )
    write_project(tmp_path, {"a.md": text, "b.md": "<!-- draft -->\n# Tea\n", "pot.png": ""})
    monkeypatch.delattr(BlockIndex, "blocks")
    look, settings = Workspace().snapshot(tmp_path / "a.md"), with_options()
    assert outcome(Document(text, settings, tmp_path / "a.md"), settings, look, screened=True) == []


def test_workers_report_on_each_page_of_each_project_in_order(tmp_path):
    pages = {"large": 40, "medium": 6, "small": 1}
    names = [f"{name}/{number:02}.md" for name, count in pages.items() for number in range(count)]
    for name in names:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        write_project(
            (tmp_path / name).parent, {name[-5:]: "# Tea\n\n[a](/00.md#tea) [b](/00.md#no)"}
        )
    hurried = (
        "from marktidy.cli import batch, main\n"
        "batch._TRIAL_SECONDS = batch._WORTH_WORKERS_SECONDS = 0\n"
        "main()"
    )
    command = [sys.executable, "-c", hurried, "check", "."]
    lines = subprocess.run(
        command, cwd=tmp_path, capture_output=True, text=True
    ).stdout.splitlines()
    places = [line.split()[0].replace("\\", "/") for line in lines]
    assert places == [f"{name}:3:21:" for name in names]


@pytest.mark.parametrize("screened", [True, False])
def test_a_blocked_autolink_is_found_where_html_is_trusted(screened):
    settings = with_options(flavor="mkdocs")
    found = outcome(Document("<ssh://host>\n", settings), settings, None, screened=screened)
    assert [code for _, code, _ in found] == ["blocked-address"]
