"""The syntax that only changes how a site's pages look: in code blocks, and within a line."""

from typing import Any

from marktidy.flavors.configuration import flag_at, list_at, table_at
from marktidy.flavors.flavor import Syntax
from marktidy.patterns import regex

_COMMENT_START = r"(?://|#|--|%%?|;|/\*|<!--|\{/\*)"
_COMMENT_END = r" *+(?:\*/\}?|-->)?[ \t]*+$"

# `title="a.js"`, and its other names in Hugo's themes.
TITLE_ATTRIBUTE = regex(r"""(?<![\w-])(?:title|filename|file)=(?:"([^"]*)"|'([^']*)'|([^\s,}]+))""")
# VitePress: `js [a.js]`.
TITLE_IN_BRACKETS = regex(r"^[^\[]*+\[(.+)\]")
# Docusaurus: `// highlight-next-line`, or a pair of `highlight-start` and `highlight-end`.
HIGHLIGHT_COMMENT = regex(
    rf"^\s*+{_COMMENT_START} *+highlight-(?:next-line|(?P<starts>start)|(?P<ends>end))"
    + _COMMENT_END
)
# Shiki: `// [!code ++]` or `// [!code focus:3]`, also at the end of a comment with words in it.
SHIKI_COMMENT = regex(
    rf"(?:{_COMMENT_START} *+|(?=\[!code [^\]]{{1,99}}+\][ \t]*+$))"
    r"\[!code (?P<kind>\+\+|--|[a-z]++)(?::(?P<count>[0-9]{1,4})|:[^\]]{1,99}+)?\]"
    rf"(?: ?\[!code [^\]]{{1,99}}+\])*+{_COMMENT_END}"
)
# mdBook hides these lines of Rust.
HIDDEN_RUST = ("rust", regex(r"\s*#(?: |$)"))
# Jekyll: `{% raw %}`. Hugo: `{{</* figure */>}}`.
LIQUID_ESCAPE = regex(r"\{%-? *(?:end)?raw *-?%\}")
_SHORTCODE_ESCAPE = regex(r"(?<=\{\{[<%])/\*|\*/(?=[>%]\}\})")

# Material for MkDocs: `# (1)!` refers to an item of the list below the code.
_ANNOTATION = regex(rf"{_COMMENT_START} *+\((?P<note>[1-9]|1[0-9]|20)\)!{_COMMENT_END}")
_ICON = r"(?:material|fontawesome|octicons|simple|lucide)-[a-z0-9-]+"
_PYMDOWN_MARKS = {
    "critic": (("{--", "--}", "del"), ("{++", "++}", "ins"), ("{==", "==}", "mark")),
    "mark": (("==", "==", "mark"),),
    "caret": (("^^", "^^", "ins"), ("^", "^", "sup")),
    "tilde": (("~", "~", "sub"),),
}
# The options with which an extension leaves one of its marks alone.
_PYMDOWN_SWITCHES = {"ins": "insert", "sup": "superscript", "sub": "subscript"}
_GOLDMARK_EXTRAS = {
    "insert": ("++", "++", "ins"),
    "mark": ("==", "==", "mark"),
    "subscript": ("~", "~", "sub"),
    "superscript": ("^", "^", "sup"),
}


def with_python_markdown(syntax: Syntax, extensions: dict[str, Any], theme: object) -> Syntax:
    """The syntax with what MkDocs' `extensions` turn on. Each is named by its last word."""
    marks = tuple(
        (opener, closer, tag)
        for name, own in _PYMDOWN_MARKS.items()
        for opener, closer, tag in own
        if name in extensions
        and flag_at(extensions, name, _PYMDOWN_SWITCHES.get(tag, ""), default=True)
    )
    has_icons = "emoji" in extensions and "emoji_index" in table_at(extensions, "emoji")
    is_material = "material" in str(theme) or has_icons
    formulas = ((r"\(", r"\)", False), (r"\[", r"\]", True))
    return syntax._replace(
        text_marks=marks,
        strike_marks=("~~",) if "tilde" in extensions else (),
        keys="keys" in extensions,
        icons=_ICON if is_material and "emoji" in extensions else None,
        math_delimiters=formulas if "arithmatex" in extensions else (),
        line_breaks="nl2br" in extensions,
        attribute_lists=bool({"attr_list", "extra"} & extensions.keys()),
        code_comment=_ANNOTATION if is_material else None,
        code_span_languages="inlinehilite" in extensions,
    )


def with_goldmark(syntax: Syntax, goldmark: dict[str, Any]) -> Syntax:
    """The syntax with what Hugo's table `markup.goldmark` turns on. Its keys are in lower case."""
    extensions = table_at(goldmark, "extensions")
    marks = tuple(
        mark
        for name, mark in _GOLDMARK_EXTRAS.items()
        if flag_at(extensions, "extras", name, "enable")
    )
    delimiters = tuple(
        (pair[0], pair[1], kind == "block")
        for kind in ("block", "inline")
        for pair in list_at(extensions, "passthrough", "delimiters", kind)
        if flag_at(extensions, "passthrough", "enable") and _is_pair_without_dollars(pair)
    )
    return syntax._replace(
        text_marks=marks,
        math_delimiters=delimiters,
        line_breaks=flag_at(goldmark, "renderer", "hardwraps"),
        code_title=TITLE_ATTRIBUTE,
        code_escape=_SHORTCODE_ESCAPE,
    )


def _is_pair_without_dollars(pair: object) -> bool:
    if not isinstance(pair, list) or len(pair) != 2:
        return False
    return all(isinstance(each, str) and each.strip("$") for each in pair)
