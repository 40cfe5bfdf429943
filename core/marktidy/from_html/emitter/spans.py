"""Code and TeX: text that takes no escapes, and so needs other care."""

import re

from marktidy.patterns import regex

_BACKTICKS = regex("`+")
_WRAPPED_LINE = regex(r"(?<![ \t])[ \t]*+\n\s*", re.ASCII)
_TEX_COMMENT = regex(r"(\\.)|%.*")
# A renderer without math reads TeX as Markdown. Spaces mean nothing to TeX, and defuse tags
# and links.
_MARKUP_IN_TEX = regex(
    r"""<(?= [!?] | /?[A-Za-z][A-Za-z0-9-]*+ (?: \s++[A-Za-z_:] | \s*+/?> )
           | [A-Za-z][A-Za-z0-9+.-]++: | [^\s<>@]*+@ )
      | \](?=[(:])""",
    re.VERBOSE,
)
_LINE_END_BEFORE_BLOCK_SYNTAX = regex(r"\n(?=[-+*=<>#_~|:$]|\d+[.)])")


def code_span(code: str) -> str:
    code = _WRAPPED_LINE.sub(" ", code)
    if "`" not in code:
        return f"` {code} `" if code[0] == " " == code[-1] and code.strip(" ") else f"`{code}`"
    taken = set(map(len, _BACKTICKS.findall(code)))
    ticks = "`" * next(length for length in range(1, len(taken) + 2) if length not in taken)
    padding = " " if "`" in (code[0], code[-1]) or code[0] == " " == code[-1] else ""
    return f"{ticks}{padding}{code}{padding}{ticks}"


def code_text(span: str) -> str:
    """The reverse of `code_span`."""
    code = span.strip("`")
    return code[1:-1] if code[0] == " " == code[-1] and code.strip(" ") else code


def fence_for(code: str) -> str:
    longest = max(map(len, _BACKTICKS.findall(code)), default=0)
    return "`" * max(3, longest + 1)


def tex_lines(tex: str) -> str:
    """The formula in lines that are all one paragraph to Markdown."""
    tex = _TEX_COMMENT.sub(lambda found: found[1] or "", tex) if "\n" in tex else tex
    tex = _MARKUP_IN_TEX.sub(r"\g<0> ", tex).replace("`", "\u2018")
    tex = "\n".join(filter(None, map(str.strip, tex.split("\n"))))
    # Stripping can leave the backslash of an escaped space, which would escape the closing `$`.
    if (len(tex) - len(tex.rstrip("\\"))) % 2:
        tex = tex[:-1].rstrip()
    return _LINE_END_BEFORE_BLOCK_SYNTAX.sub(" ", "\n" + tex).lstrip("\n")
