"""A slug function in JavaScript that is only a chain of plain replacements.

Most sites that have their own wrote it so, as a copy of the generator's with a step left out.
Nothing is run: each step is matched against the few forms below, and any other is not known.
"""

import re
import unicodedata
from collections.abc import Callable
from functools import partial, reduce

from marktidy.patterns import regex

_COMMENT_LINE = regex(r"(?m)^[ \t]*+//.*")
# `const slugify = (text: string) =>`, `function slugify(text) { return` or `slugify: text =>`.
_START = regex(
    r"""(?x) \bslugify \s*+ [=:]? \s*+ \(? (?P<text>\w++) (?::\ *string)? \)? (?::\ *string)? \s*+
    (?:=>\s*+)? (?:\{\s*+return\s*+)? \(?\s*+ (?P=text) (?=\s*+\.)"""
)
_EXPRESSION = r"/(?P<pattern>(?:[^/\\\n\[]|\\.|\[(?:[^\]\\\n]|\\.)*+\])++)/(?P<flags>[gu]*+)"
_STEP = regex(
    r"""\s*+\.(?:(?P<method>toLowerCase|trim)\(\)|normalize\(['"](?P<form>NFK?[CD])['"]\)"""
    rf"""|replace(?:All)?\(\s*+(?:{_EXPRESSION}|(?P<name>\w++)),\s*+['"](?P<by>[\w$-]*+)['"]\s*+\))"""
)
_END = regex(r"\s*+(?:[;,)}]|(?:export|const|function)\b|\Z)")
# One character or class, which may repeat or be captured, at an end of the text or anywhere.
_ONE_RUN = r"\^?\(?(?:\[(?:[^\]\\]|\\.)++\]|\\[sdwW.]|[\w -])(?:\+|\{\d,\})?\)?\$?"
_PLAIN_EXPRESSION = regex(rf"{_ONE_RUN}(?:\|{_ONE_RUN})*")
_IN_A_CLASS = regex(r"\[(?P<inside>(?:[^\]\\]|\\.)++)\]|\\s")
_SPACES = r"\s\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff"


def slug_in_script(script: str) -> Callable[[str], str] | None:
    """The script's one function named `slugify`, or None if it has any other form."""
    script = _COMMENT_LINE.sub("", script)
    starts = list(_START.finditer(script))
    if len(starts) != 1:
        return None
    steps, at = [], starts[0].end()
    while found := _STEP.match(script, at):
        if (step := _step(found, script)) is None:
            return None
        steps.append(step)
        at = found.end()
    if not _END.match(script, at):
        return None
    return lambda text: reduce(lambda slug, step: step(slug), steps, text)


def _step(found: re.Match[str], script: str) -> Callable[[str], str] | None:
    if found["method"]:
        return str.strip if found["method"] == "trim" else str.lower
    if found["form"]:
        return partial(unicodedata.normalize, found["form"])  # type: ignore[arg-type]
    expression = (
        re.search(rf"\b{found['name']} = {_EXPRESSION}", script) if found["name"] else found
    )
    if not (expression and _PLAIN_EXPRESSION.fullmatch(expression["pattern"])):
        return None
    by = re.sub(r"\$(\d)", r"\\g<\1>", found["by"])
    try:
        pattern = re.compile(_IN_A_CLASS.sub(_as_python, expression["pattern"]), re.ASCII)
        pattern.sub(by, "")
    except (re.error, IndexError):
        return None
    return partial(pattern.sub, by, count=0 if "g" in expression["flags"] else 1)


def _as_python(found: re.Match[str]) -> str:
    """The class with JavaScript's spaces, and with nothing that Python reads as a set operator."""
    members = re.findall(r"\\.|.", found["inside"] or r"\s")
    spelled = {r"\s": _SPACES} | {each: f"\\{each}" for each in "[&~|"}
    return "[" + "".join(spelled.get(each, each) for each in members) + "]"
