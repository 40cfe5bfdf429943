"""A formula is drawn rightly or shown as written, and prose with dollars stays prose."""

import random
from html import escape

import pytest
from turbohtml import parse_fragment

from marktidy import markdown_to_html


def formula(tex, **options):
    return markdown_to_html(f"```math\n{tex}\n```", **options)


@pytest.mark.parametrize(
    ("tex", "shown"),
    [
        (r"\arg\max_x f", "argmaxxf"),
        (r"\operatorname*{arg\,max}_x", "argmaxx"),
        (r"a \label{eq:one} \notag \nonumber b", "ab"),
        (r"\begin{align} a \notag \\ b \end{align}", "ab(1)"),
        (r"\mathbb R \mathbb{N1} \mathcal L \mathfrak{gH} \boldsymbol\alpha", "ℝℕ𝟙ℒ𝔤ℌ𝜶"),
        (r"\begin{pmatrix} 1 \end{pmatrix}^T \binom{n}{i}_0^2 \mod 10^9", "(1)T(ni)02mod109"),
        (r"\mathbbm{1}", "𝟙"),
        (r"a \not= b \not\in c", "a≠b∉c"),
        (r"\bigl\{ \Big\langle", "{⟨"),
        (r"\text{a\_b 5\%} \& \}", "a_b\xa05%&}"),
    ],
)
def test_what_is_drawn(tex, shown):
    assert parse_fragment(formula(tex)).select_one("math").text == shown


@pytest.mark.parametrize(
    "tex",
    [
        *(r"\unknown x", r"\cancelto{0}{x}", r"\ce{H2O}", r"\mathfoo{x}", r"\frac{a}", "a & b"),
        *(r"\text{if $x$}", r"\text{\alpha}", r"\text{a{b}c}", r"\begin{foo} a \end{foo}"),
        *(r"\begin{array}{|cc|} a & b \end{array}", r"x^\binom{a}{b}"),
    ],
)
def test_what_cannot_be_drawn_is_shown_as_written(tex):
    html = formula(tex)
    assert escape(tex, quote=False) in html and "<math" not in html


def test_a_term_is_struck_out_only_where_our_styles_draw_the_stroke():
    assert r"\cancel{b}" in formula(r"\cancel{b}")
    assert '<menclose notation="updiagonalstrike">' in formula(r"\cancel{b}", standalone=True)


def test_lines_and_rules_become_rows_and_marked_cells():
    assert formula(r"a \\ b").count("<mtr>") == 2
    tree = parse_fragment(formula(r"\begin{array}{cc|c} 1&2&3 \\ \hline 4&5&6 \end{array}"))
    assert [cell.text for cell in tree.select("[columnlines=solid]")] == ["2", "5"]
    assert [row.text for row in tree.select("[rowlines]")] == ["456"]


def test_code_and_prices_are_never_taken_into_a_formula():
    chance = random.Random(18)
    prose = ["$10.", "`$HOME`", "US$5", "CA$ 7", "$HOME/bin:$PATH", "`make`", "word", "中文"]
    for _ in range(300):
        words = chance.choices(prose, k=chance.randrange(1, 7))
        # "$10. CA$" is a formula by any rule.
        if "CA$ 7" in words:
            words = [word for word in words if word[0] != "$"]
        for text in (" ".join(words), f"| {' '.join(words)} |\n|-|", f"> # {' '.join(words)}"):
            tree = parse_fragment(markdown_to_html(text))
            assert not tree.select("math, .math-source"), text
            assert tree.text.split() == " ".join(words).replace("`", "").split(), text
