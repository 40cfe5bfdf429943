"""Random Markdown made of the lines whose meaning depends most on their neighbours."""

LINES = [
    *[""] * 8,
    "text", "名前 😀 é", "a\u2028b\x0cc\x85d", "# Title", "## 小节", "===", "---", "+++", "***",
    "```", "````md", "~~~", "    code", "\tcode", "- item", "1. item", "  - inner", "  more", "-",
    "> quote", ">", "> > deep", "<div>", "</div>", "<!--", "-->", "| a --> |", "<pre>", "</pre>",
    "[ref]: /url", "[ref]:", "'title'", "[^n]: note", "see [^n] and [ref]", "[x](#title)", "$$",
    "| a | b |", "|-|-|", "| a | b |", "|-|-|", "|:-:|--:|", "| 中文 | 👩‍🍳 |", "a | b", "-|-", "|",
    "| 1 | 2 | 3 |", "|-|-|-|", "| `a|b` |", "> | a | b |", "> |-|-|", "  | a | b |", "  |-|-|",
    "- | a | b |", "    | a | b |", "    |-|-|", "| x |", "||", "| a \\| b | c\\",
    " |a|b", "2. a | b",
    "| a | b |\n|-|-|\n| ccc | d |", "<!-- toc -->", "<!-- tocstop -->", "<!-- prettier-ignore -->",
    "<!-- marktidy-ignore-start -->", "<!-- marktidy-ignore-end -->", '!!! note "x"',
]  # fmt: skip
SITE_LINES = [
    ":::", "::: tip T", "  :::note[T]", "/// tab | T", "///", ":   text", ": text", "#Tight",
    '--8<-- "a.md"', "<div markdown>", "{{< a >}}", '{{< a "x|y" >}}', "{{% /a %}}", "{.wide}",
    "{{#include a.rs}}", "<<< @/a.js", "import A from 'a'", "export const a = {", "}", "{", "<A",
    "<A>", "    <A b={c > d}>", "</A>", ">", "/>", "  b='c'", "{/* a", "*/}", "{a | b}", "<A/> a",
    "      - deep", "        more", "    ## In", "     ```", "2. two", "- <A", "> <A>", "> {", '"',
    "<div>", "</div>",
]  # fmt: skip
FRAGMENTS = ["", "", "x", "|", " ", "\n", "\n\n", "`", "😀", "#", "> ", "- ", "\r\n", "中", "$$"]


def random_text(chance, most=25):
    end = chance.choice(["\n", "\n", "\r\n"])
    lines = chance.choices(LINES, k=chance.randint(0, most))
    return "\n".join(lines).replace("\n", end) + chance.choice([end, ""])


def random_edit(chance, lines):
    """((line, column), (line, column), text), in code points."""
    first = chance.randrange(len(lines))
    last = min(first + chance.choice([0, 0, 0, 1, 3]), len(lines) - 1)
    start, end = sorted(
        (line, chance.choice([0, len(lines[line]), chance.randint(0, len(lines[line]))]))
        for line in (first, last)
    )
    text = chance.choice(FRAGMENTS) if chance.random() < 0.6 else random_text(chance, 3)
    return start, end, text
