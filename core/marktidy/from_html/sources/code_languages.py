"""Where sites say what language a code block is in."""

from functools import lru_cache
from itertools import islice

from marktidy.from_html.page import names
from marktidy.html.tree import Element
from marktidy.patterns import regex

_ATTRIBUTES = (
    "data-language",
    "data-lang",
    "data-code-lang",
    "data-code-language",
    "data-tagsearch-lang",
    "language",
)
_CLASS = regex(
    r"(?:language|lang|highlight-source|highlight-text|highlight|mw-highlight-lang|src)-(.+)"
)
# SyntaxHighlighter, which Confluence and MDN use.
_BRUSH = regex(r"brush:\s*([\w+#-]+)")
_NOT_LANGUAGES = frozenset({"default", "none", "undefined", "auto", "override", "null"})
# Names that may stand alone, as a class or as the label above a block.
KNOWN_LANGUAGES = names(
    """bash bat c c# c++ clojure cmake cmd console cpp csharp css csv dart diff docker dockerfile
    elixir erlang fsharp go golang graphql groovy haskell hcl html http ini java javascript js json
    jsonc jsx julia kotlin latex less lisp lua makefile markdown matlab md mermaid nginx objc
    objective-c ocaml perl php plaintext powershell protobuf ps1 py python r rb ruby rust sass scala
    scheme scss sh shell solidity sql svelte swift terraform tex text toml ts tsx txt typescript vb
    vba vbnet vim vue xml yaml yml zig zsh
    astro awk cobol elm fish fortran gleam json5 mdx nasm nim nix prolog racket verilog"""
)
_SHORT_NAMES = {
    "javascript": "js",
    "typescript": "ts",
    "python": "py",
    "ruby": "rb",
    "bash": "sh",
    "shell": "sh",
    "yaml": "yml",
    "markdown": "md",
    "golang": "go",
    "c++": "cpp",
    "c#": "csharp",
}
_TAKE_BARE_NAMES = frozenset({"hljs", "sourceCode", "syntaxhighlighter", "highlight", "code"})
_WRAPPERS = ("div", "figure", "span", "code", "td", "tr", "tbody", "table")


def language_of(block: Element) -> str:
    """The language that is named on the block's `code`, the block itself, or its wrappers."""
    for element in filter(None, (block.find("code"), block)):
        if (language := _named_on(element, is_wrapper=False)) is not None:
            return language
    for wrapper in islice(block.ancestors, 4):
        if not isinstance(wrapper, Element) or wrapper.tag not in _WRAPPERS:
            break
        if (language := _named_on(wrapper, is_wrapper=True)) is not None:
            return language
    return ""


def is_same_language(one: str, other: str) -> bool:
    return _SHORT_NAMES.get(one, one) == _SHORT_NAMES.get(other, other)


def _named_on(element: Element, *, is_wrapper: bool) -> str | None:
    """The language that the element names: "" for plain text, None if it does not say."""
    classes = element.attr("class") or ""
    if (language := _named_by_class(classes, is_wrapper)) is not None:
        return language
    if brush := _BRUSH.search(element.attr("data-syntaxhighlighter-params") or ""):
        return brush[1]
    for name in (*_ATTRIBUTES, "lang"):
        value = (element.attr(name) or "").lower()
        if value in KNOWN_LANGUAGES or (value and name != "lang" and not is_wrapper):
            return "" if value in _NOT_LANGUAGES else value.replace(" ", "")
    return None


# A wrapper with a long class may hold thousands of blocks.
@lru_cache(maxsize=256)
def _named_by_class(attribute: str, is_wrapper: bool) -> str | None:
    classes = attribute.split()
    for found in filter(None, map(_CLASS.fullmatch, classes)):
        language = found[1]
        if found[0].startswith(("highlight-source", "highlight-text")):
            # GitHub's scopes: `highlight-source-js-jsx`, `highlight-text-html-basic`.
            language = language.partition("-")[0]
        # Around a block, `lang-en` and `highlight-box` are about something else.
        is_vague = is_wrapper and not found[0].startswith(("language-", "mw-"))
        is_of_a_highlighter = "highlight" in classes or "notranslate" in classes
        if language in _NOT_LANGUAGES:
            return ""
        if not is_vague or is_of_a_highlighter or language.rstrip("23") in KNOWN_LANGUAGES:
            return language
    if brush := _BRUSH.search(attribute):
        return brush[1]
    if not is_wrapper or not _TAKE_BARE_NAMES.isdisjoint(classes):
        return next((name for name in classes if name in KNOWN_LANGUAGES), None)
    return None
