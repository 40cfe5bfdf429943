"""One block as HTML, kept with the block until it or what it takes from the others changes."""

from functools import lru_cache
from html import escape

from marktidy.document import Block
from marktidy.document.lines import BOM
from marktidy.document.markdown_parser import parse_events
from marktidy.document.queries import per_block
from marktidy.html.characters import without_surrogates
from marktidy.render.admonitions import markdown_of
from marktidy.render.givens import Givens
from marktidy.render.highlighting import code_html
from marktidy.render.long_tables import LONG_TABLE_LINES, long_table
from marktidy.render.options import Options
from marktidy.render.writer import Fragment, Writer

_SHORT_HTML = 200


@per_block
def fragment_of(block: Block, context: str, givens: Givens, options: Options) -> Fragment:
    kinds = [node.kind for node in block.nodes]
    if kinds[:1] == ["front_matter"]:
        return _front_matter(block, options)
    if (
        kinds == ["table"]
        and len(block.lines) > LONG_TABLE_LINES
        and not (givens.anchors or givens.references)
    ):
        return long_table(block, context, options)
    source, admonitions = markdown_of(block)
    if kinds == ["html_block"] and len(source) < _SHORT_HTML and not context:
        return _recurring(source, givens, options)
    return _written(source, givens, options, context, admonitions)


@lru_cache(maxsize=256)
def _recurring(source: str, givens: Givens, options: Options) -> Fragment:
    """Lines such as `<details>` and `</div>` come again and again."""
    return _written(source, givens, options, "", {})


def _written(
    source: str,
    givens: Givens,
    options: Options,
    context: str,
    admonitions: dict[int, tuple[str, str]],
) -> Fragment:
    # A final line end adds no line to a code block that is still open.
    parsed = source.removesuffix("\n") if givens.ends_document else source
    events, first_line = parse_events(parsed, context)
    fragment = Writer(options, givens, first_line, admonitions).write(events)
    fragment.html += options.line_count(source.count("\n") + 1)
    return fragment


def _front_matter(block: Block, options: Options) -> Fragment:
    language = "toml" if block.lines[0].removeprefix(BOM).startswith("+") else "yaml"
    text = without_surrogates("".join(f"{line}\n" for line in block.lines[1:-1]))
    text = text.replace("\0", "\ufffd")
    line = ' data-line="0"' if options.live else ""
    code = code_html(escape(text), language, options)
    count = options.line_count(len(block.lines))
    return Fragment(f'<pre class="front-matter"{line}>{code}</pre>\n{count}')
