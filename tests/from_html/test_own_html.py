"""Converting a writer's own HTML loses no comment, id, embed or word."""

import itertools
import random
import re

import pytest

from marktidy.html.tree import Comment, parse_html
from tests.actions.marked import run
from tests.support import github_html

INLINES = [
    "{word}",
    "{word} {inline}",
    "{inline} {word}",
    "<b{attributes}>{word} {inline}</b>",
    "<span{attributes}>{inline}</span>",
    '<a href="/{word}"{attributes}>{word}</a>',
    '<a name="{word}"></a>{word}',
    '<abbr title="{word}">{inline}</abbr>',
    '<img src="{word}.png" alt="{word}"{attributes}>',
    "<code{attributes}>{word}</code>",
    "<!-- {word} -->{inline}",
    "{word}<br>\n<!-- {word} | -->{inline}",
    '<iframe src="/{word}"></iframe> {word}',
    '<video src="{word}.mp4">\n{word}\n</video>',
    '<svg><title>{word}</title></svg> <x-{word} a="{word}">{word}</x-y>',
    "<button>{word}</button>",
    "<span hidden>{word}</span>",
]
BLOCKS = [
    "<p{attributes}>{inline}</p>",
    "<h2{attributes}>{inline}</h2>",
    "<div{attributes}>\n{block}\n{block}\n</div>",
    "<blockquote{attributes}>{block}</blockquote>",
    "<ul{attributes}>\n<!-- {word} -->\n<li{attributes}>{inline}</li><li>{block}</li></ul>",
    "<table{attributes}><tr><th>{word}<th>{inline}</tr><!--{word}--><tr{attributes}><td>{inline}"
    "<td>{word}</table>",
    "<details{attributes}><summary>{inline}</summary>\n\n{word} *{word}*\n\n{block}\n</details>",
    "<pre{attributes}><code>{word}\n{word}</code></pre>",
    "<pre>{word}<!-- {word} --></pre>",
    "<dl><dt{attributes}>{word}</dt><dd>{inline}</dd></dl>",
    "<figure>{inline}<figcaption>{word}</figcaption></figure>",
    "<!-- {word}\n{word} -->",
    "<script>\n// {word}\n{word}()\n</script>",
    "<style>.{word} {{}}</style>",
    '<iframe src="/{word}"\n  title="{word}"></iframe>',
]
ATTRIBUTES = ["", "", ' id="{word}"', ' class="sr-only"', ' class="headerlink"', ' align="left"']


def own_html(seed):
    chance, numbers = random.Random(seed), itertools.count()
    choices = {"inline": INLINES, "block": BLOCKS, "attributes": ATTRIBUTES}

    def fill(template, depth):
        def one(found):
            if found[1] == "word":
                return f"w{next(numbers)}x"
            options = choices[found[1]]
            return fill(chance.choice(options) if depth else options[0], max(depth - 1, 0))

        return re.sub(r"\{(\w+)\}", one, template)

    return fill("<p><b>{word}</b></p>\n\n{block}\n\n{block}", 4)


def what_the_page_has(markdown):
    body = parse_html("<body>" + github_html(markdown))
    return {
        "comments": sorted(one.data for one in body.descendants if type(one) is Comment),
        "anchors": sorted(
            one.attr("id") or one.attr("name") for one in body.select("[id], [name]")
        ),
        "embeds": sorted(
            (one.tag, one.attr("src") or "", one.text.split())
            for one in body.select("iframe, video, script, style, svg, img, button, [hidden]")
        ),
        "links": sorted(one.attr("href") for one in body.select("a[href]")),
        "words": sorted(re.findall(r"w\d+x", markdown)),
    }


@pytest.mark.parametrize("prefix", ["", "> "])
def test_nothing_is_lost(editor, prefix):
    left_alone = 0
    for seed in range(150):
        before = re.sub("(?m)^", prefix, own_html(seed))
        editor.notifications.clear()
        after = run(editor, "htmlToMarkdown", f"$0{before}$0")
        assert what_the_page_has(after) == what_the_page_has(before), (before, after)
        assert all(line.startswith(prefix.strip()) for line in after.split("\n")), after
        assert "**w0x**" in after or "kept HTML" in editor.messages[0]
        left_alone += any("kept HTML" in message for message in editor.messages)
    assert left_alone < 15
