"""A save leaves a table as the site's own parser shows it."""

import json
import random
import re
import subprocess

import pytest
from markdown import Markdown

from marktidy import format_markdown
from tests.support import NODE_BIN, program, required, write

PIECES = [
    *(
        "a",
        "tea",
        "中",
        " ",
        " ",
        "  ",
        "`x`",
        "`",
        "`a|b`",
        "\\|",
        "\\",
        "|",
        "$",
        "*b*",
        "-",
        ":",
    ),
    *("\u3000", "\xa0", "😀", "5", "<b>x</b>", "[a](b)"),
]
PLACES = [
    *[("", "")] * 6,
    ("> ", "> "),
    ("- x\n\n    ", "    "),
    ("!!! note\n\n    ", "    "),
    ("!!! note\n    ", "    "),
    ("# Tea\n", ""),
    ("Text\n", ""),
]


def random_table(chance):
    first, further = chance.choice(PLACES)
    columns, usual = chance.randint(2, 4), chance.choice([("| ", " |"), ("", "")])

    def row(cells):
        odd = chance.choice(["|", "| ", "", "  ", "     "]), chance.choice(["|", " | ", ""])
        left, right = usual if chance.random() < 0.7 else odd
        return left + chance.choice(["|", " | "]).join(cells) + right

    def cells():
        count = columns + chance.choice([0] * 8 + [-1, 1])
        return ["".join(chance.choices(PIECES, k=chance.randint(0, 2))) for _ in range(count)]

    lines = [row(cells()), row(chance.choices(["--", ":-", "-:", ":-:"], k=columns))]
    lines += [row(cells()) for _ in range(chance.randint(0, 3))]
    return first + f"\n{further}".join(lines) + "\n"


@pytest.mark.parametrize("style", ["aligned", "compact"])
def test_a_save_changes_no_table_that_python_markdown_shows(style):
    parser = Markdown(extensions=["tables", "admonition"])
    compared = 0
    for seed in range(3000):
        text = random_table(random.Random(seed))
        saved = format_markdown(text, flavor="mkdocs", style=style)
        if saved != text:
            before, after = (re.sub(" +", " ", parser.reset().convert(t)) for t in (text, saved))
            assert after == before, text
            compared += 1
    assert compared > 700


def by_goldmark(texts, folder):
    layout = """{{ range resources.Get "texts.json" | transform.Unmarshal -}}
        {{ $.RenderString (dict "display" "block") . }}@@@{{ end }}"""
    files = {"hugo.toml": "", "assets/texts.json": json.dumps(texts), "layouts/index.html": layout}
    write(folder, files)
    subprocess.run([program("hugo"), "--quiet"], cwd=folder, check=True)
    return (folder / "public/index.html").read_text(encoding="utf-8").split("@@@")[:-1]


def by_kramdown(texts, folder):
    command = [program("ruby"), "-Ku", "-rjson", "-rkramdown", "-rkramdown-parser-gfm", "-e"]
    if subprocess.run([*command, ""], capture_output=True, check=False).returncode:
        pytest.skip("Ruby has no kramdown")
    script = """puts JSON.parse(STDIN.read).map { |text|
        Kramdown::Document.new(text, input: "GFM").to_html }.to_json"""
    return through([*command, script], texts, folder)


def by_markdown_it(texts, _folder):
    script = """const parser = require("markdown-it")({ html: true });
        const texts = JSON.parse(require("fs").readFileSync(0, "utf8"));
        console.log(JSON.stringify(texts.map((text) => parser.render(text))));"""
    modules = required(NODE_BIN.parent / "markdown-it").parent
    return through([program("node"), "-e", script], texts, modules)


def by_pulldown_cmark(texts, folder):
    page = "".join(f"<!--@@@-->\n\nText\n\n{text}\n" for text in [*texts, ""])
    write(folder, {"book.toml": "", "src/SUMMARY.md": "- [A](a.md)\n", "src/a.md": page})
    subprocess.run([program("mdbook"), "build"], cwd=folder, check=True, capture_output=True)
    html = (folder / "book/a.html").read_text(encoding="utf-8")
    return re.sub(r' (?:id="|href="#)[^"]*"', "", html).split("<!--@@@-->")[1:-1]


def through(command, texts, folder):
    done = subprocess.run(
        command, input=json.dumps(texts).encode(), cwd=folder, capture_output=True, check=True
    )
    return json.loads(done.stdout)


def shown(html):
    """The HTML less what nobody sees: runs of spaces, and the alignment of an empty cell."""
    return re.sub(r"<(t[dh]) [^>]*></", r"<\1></", re.sub("[ \n]+", " ", html)).strip()


@pytest.mark.parametrize(
    ("flavor", "render"),
    [
        ("hugo", by_goldmark),
        ("jekyll", by_kramdown),
        ("vitepress", by_markdown_it),
        ("mdbook", by_pulldown_cmark),
    ],
)
def test_a_save_changes_no_table_that_a_generator_shows(flavor, render, tmp_path):
    texts = [
        text for seed in range(1500) if "!!!" not in (text := random_table(random.Random(seed)))
    ]
    pairs = [
        (text, saved) for text in texts if (saved := format_markdown(text, flavor=flavor)) != text
    ]
    pages = [shown(html) for html in render([text for pair in pairs for text in pair], tmp_path)]
    for pair, before, after in zip(pairs, pages[::2], pages[1::2], strict=True):
        assert after == before, pair
    assert len(pairs) > 80


@pytest.mark.parametrize(
    ("flavor", "text"),
    [
        ("hugo", "a|b\n-|-\nccc|\\|\n"),
        ("jekyll", "# Tea\n|a|b|\n|-|-|\n|ccc|d|\n"),
        ("jekyll", "|a|b|\n|-|-|\n|ccc|d|\nText\n"),
        ("jekyll", "|a|b|\n|-|-|\n|ccc|d| |\n"),
        ("jekyll", "|a|b|\n|-|-|\n|ccc|`|\n|e|`|\n"),
        ("vitepress", "- a | b\n  --|--\n  ccc|d\n"),
        ("mdbook", "Text\na|b\n-|-\nccc|d\n"),
    ],
)
def test_only_the_site_that_reads_a_table_otherwise_leaves_it(flavor, text):
    assert format_markdown(text, flavor=flavor) == text != format_markdown(text)


@pytest.mark.parametrize("flavor", ["mkdocs", "hugo", "jekyll", "vitepress", "mdbook"])
@pytest.mark.parametrize(
    "text",
    [
        "---\ntitle: A\n---\n|a|b|\n|-|-|\n|`ccc`|d \\| e|\n|f|\n",
        "# Tea\n\na|b\n:-|-:\n-1|``c`d``\n",
        "> |a|b|\n> |-|-|\n> |:tea:|-|\n>\n> Text\n",
        "1. Tea\n\n    |a|b|\n    |-|-|\n    |ccc|d|\n\n2. Cake\n",
        "{: .wide }\n|a|b|\n|-|-|\n|ccc|d|\n{: .striped }\n",
    ],
)
def test_an_ordinary_table_is_aligned_on_every_site(flavor, text):
    if text.startswith("{:") and flavor == "mkdocs":
        text = text.partition("\n")[2]
    assert "| a  " in format_markdown(text, flavor=flavor)
