"""What is taken from the parser's one pass over a page is what reading each block gives."""

import random
import subprocess
import sys
from collections import Counter

import pytest

from marktidy.checks import findings
from marktidy.document import Document
from marktidy.errors import MarktidyError
from marktidy.flavors import FLAVOR_NAMES, for_mdx_file
from marktidy.headings.usual_anchors import usual_anchors
from marktidy.links import mentions
from marktidy.links.targets import targets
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
    "![[@|x]]", "{{#include @}}", "import A from './@'", "`[x](@)` [y](@)", "$[x](@)$",
    "[a][ref](@)", "::: tip [x](@)", "| a |\n|-|\n| [x](@) |", "[x](@) ![y](@) [z](b.md)",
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


def settings_of(name):
    settings = with_options(flavor="gfm" if name == "mdx" else name)
    if name == "mdx":
        return settings._replace(site_flavor=for_mdx_file(flavor_of(settings)))
    return settings


def content_of(block):
    return block.start, block.lines, block.nodes, list(block.parsed_links)


@pytest.mark.parametrize("name", [*FLAVOR_NAMES, "mdx"])
def test_blocks_built_one_by_one_are_those_built_at_once(name, seeds=range(150)):
    for seed in seeds:
        chance = random.Random(f"{name}{seed}")
        text = random_page(chance)
        whole, lazy = Document(text, settings_of(name)), Document(text, settings_of(name))
        assert whole.blocks
        lines = chance.sample(range(len(lazy.lines)), len(lazy.lines) // 2)
        built = [lazy.block_at(line) for line in lines]
        assert [*map(content_of, built)] == [content_of(whole.block_at(n)) for n in lines], text
        assert set(built) <= set(lazy.blocks)


@pytest.mark.parametrize("name", [*FLAVOR_NAMES, "mdx"])
def test_the_usual_anchors_are_among_a_pages_targets(name, seeds=range(150)):
    names = set()
    for seed in seeds:
        text = random_page(random.Random(f"{name}{seed}"))
        usual = usual_anchors(Document(text, settings_of(name)))
        assert usual <= targets(Document(text, settings_of(name))).names.keys(), text
        names |= usual
    assert names


@pytest.mark.parametrize("name", [*FLAVOR_NAMES, "mdx"])
def test_the_one_pass_finds_the_links_that_the_long_way_does(name, seeds=range(250)):
    settings, from_the_pass = settings_of(name), 0
    for seed in seeds:
        text = random_page(random.Random(f"{name}{seed}"))
        document = Document(text, settings)
        by_block = dict(mentions.mentions(document))
        for block in document.blocks:
            long_way = Counter(
                (address, inline.kind) for inline, address in mentions.links_in(block)
            )
            assert Counter(by_block.get(block, ())) == long_way, text
            from_the_pass += bool(mentions._parsed_links(block))
    assert from_the_pass


def test_a_page_that_is_too_deep_is_refused():
    with pytest.raises(MarktidyError, match="nests"):
        findings(Document(">" * 501), with_options())


def test_a_page_with_too_many_marks_is_refused_until_they_are_deleted():
    document = Document("*a* " * 600_000)
    with pytest.raises(MarktidyError, match="too large"):
        findings(document, with_options())
    document.replace(document.span, "[a](#b)")
    assert [each.code for each in findings(document, with_options())] == ["broken-fragment"]


def test_live_links_are_judged_without_their_places(tmp_path, monkeypatch):
    text = "# Pots\n\n[Tea](b.md#tea) and [up](#pots)\n\n![A pot](pot.png)\n\n[more]: ./b.md\n"
    write_project(tmp_path, {"a.md": text, "b.md": "# Tea\n", "pot.png": ""})
    monkeypatch.delattr("marktidy.document.inline.reading.inline_places")
    page, settings = tmp_path / "a.md", with_options()
    assert findings(Document(text, settings, page), settings, Workspace().snapshot(page)) == []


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


def test_a_blocked_autolink_is_found_where_html_is_trusted():
    settings = with_options(flavor="mkdocs")
    found = findings(Document("<ssh://host>\n", settings), settings)
    assert [each.code for each in found] == ["blocked-address"]
