"""Code in the few colours that GitHub uses."""

from functools import cache, lru_cache
from html import escape, unescape
from itertools import groupby
from time import thread_time
from typing import TYPE_CHECKING, Any

from marktidy.document.caching.pausing import pause_point
from marktidy.patterns import regex
from marktidy.render.options import Options

if TYPE_CHECKING:
    from pygments.lexer import Lexer

MAX_CODE_CHARACTERS = 100_000
MAX_LINE_CHARACTERS = 2_000
# Some lexers take quadratic time on text that is not their language.
_MAX_SECONDS = 1.0
_LANGUAGE = regex(r"\{?\s*\.?([\w+#.-]*)")

# The most specific kind of token that is listed decides.
_CLASSES = {
    "Comment": "comment",
    "Comment.Preproc": "keyword",
    "Comment.PreprocFile": "string",
    "Generic.Deleted": "deleted",
    "Generic.Heading": "constant",
    "Generic.Inserted": "inserted",
    "Generic.Prompt": "comment",
    "Generic.Subheading": "entity",
    "Keyword": "keyword",
    "Keyword.Constant": "constant",
    "Literal.Number": "constant",
    "Literal.Scalar": "string",
    "Literal.String": "string",
    "Name.Attribute": "constant",
    "Name.Builtin": "constant",
    "Name.Class": "variable",
    "Name.Constant": "constant",
    "Name.Decorator": "entity",
    "Name.Exception": "variable",
    "Name.Function": "entity",
    "Name.Tag": "tag",
    "Name.Variable": "variable",
    "Operator.Word": "keyword",
}
# Names that GitHub or a site knows and Pygments does not, with the nearest that it has.
_ALIASES = {
    **dict.fromkeys(("astro", "go-html-template", "svelte", "vue-html"), "html"),
    **dict.fromkeys(("markdoc", "mdx"), "md"),
    **dict.fromkeys(("cjs", "mjs"), "js"),
    **dict.fromkeys(("cts", "mts"), "ts"),
    "cmd": "batch",
    "env": "bash",
    "jsonc": "json",
    "svg": "xml",
    "txt": "text",
    "yml": "yaml",
}


def code_html(escaped: str, info: str, options: Options) -> str:
    """The `code` element of a block. `info` is the text after its fence."""
    if info and not options.strict:
        escaped = highlighted(unescape(escaped), language_of(info))
    return code_element(escaped, info)


def code_element(html: str, info: str) -> str:
    words = info.split()
    language = f' class="language-{escape(words[0])}"' if words else ""
    return f"<code{language}>{html}</code>"


def language_of(info: str) -> str:
    return found[1] if (found := _LANGUAGE.match(info)) else ""


@lru_cache(maxsize=256)
def highlighted(code: str, language: str) -> str:
    """The code as HTML. It is plain where the language is unknown or the code is very long."""
    plain = escape(code, quote=False)
    if len(code) > MAX_CODE_CHARACTERS or max(map(len, code.split("\n"))) > MAX_LINE_CHARACTERS:
        return plain
    if (lexer := _lexer(language.lower())) is None:
        return plain
    deadline = thread_time() + _MAX_SECONDS
    parts, texts = [], []
    for name, tokens in groupby(lexer.get_tokens(code), key=lambda token: _class_of(token[0])):
        text = ""
        for _, piece in tokens:
            text += piece
            if thread_time() > deadline:
                return plain
        pause_point()
        texts.append(text)
        text = escape(text, quote=False)
        parts.append(f'<span class="code-{name}">{text}</span>' if name else text)
    # A few lexers drop or rewrite text.
    return "".join(parts) if "".join(texts) == code else plain


@lru_cache(maxsize=256)
def _lexer(language: str) -> "Lexer | None":
    from pygments.lexers import get_all_lexers, get_lexer_by_name

    language = _ALIASES.get(language, language)
    # Asked for an unknown name, Pygments would search every installed package for a plugin.
    if not any(language in names for _, names, _, _ in get_all_lexers(plugins=False)):
        return None
    return get_lexer_by_name(language, stripnl=False, ensurenl=False, startinline=True)


@cache
def _class_of(kind: Any) -> str:
    return (_CLASSES.get(".".join(kind)) or _class_of(kind.parent)) if kind else ""
