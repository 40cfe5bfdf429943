"""Where a JSX tag, an expression or a module's code ends in MDX."""

from marktidy.patterns import regex, skip

_TAG_START = regex(r"</?(?:[A-Za-z_$][\w$.:-]*+(?=[\s/>]|\Z)|(?=>))")
# The attributes of a tag, up to its end or to an expression.
_ATTRIBUTES = regex(r"""(?:[\w$\s.:/-]++|=\s*+(?:"[^"]*+"?|'[^']*+'?)?)*+""")
# An escape, a comment, a string, a backtick, a bracket, or the line feed before a blank line.
_IN_SCRIPT = regex(
    r"""(?s)\\.|/\*.*?(?:\*/|\Z)|(?<!\S)//[^\n]*+"""
    r"""|"(?:[^"\\\n]|\\.)*+"|(?<!\w)'(?:[^'\\\n]|\\.)*+'|[`{}(\[)\]]|\n(?=[ \t]*+(?:\n|\Z))"""
)
# The text of a template literal, up to its end or to the next `${`.
_TEMPLATE_TEXT = regex(r"(?s)(?:[^`\\$]++|\\.?|\$(?!\{))*+(?:`|(?P<expression>\$\{))?")


def tag_end(source: str, start: int) -> int:
    """Where the tag at `start` ends, or 0 if it is none. Past its first line it stays one."""
    if not (name := _TAG_START.match(source, start)):
        return 0
    at = skip(_ATTRIBUTES, source, name.end())
    while source.startswith("{", at):
        at = skip(_ATTRIBUTES, source, script_end(source, at))
    if source.startswith(">", at):
        return at + 1
    return at if at == len(source) or source.find("\n", start, at) >= 0 else 0


def script_end(source: str, start: int, *, until_blank_line: bool = False) -> int:
    """Where a script ends: after its closing brace, or before a blank line outside brackets."""
    openers, closers = ("{([", "})]") if until_blank_line else ("{", "}")
    at, depth = start, 0
    # For each `${` that is open, the depth at which its template literal goes on.
    templates: list[int] = []
    while found := _IN_SCRIPT.search(source, at):
        token, at = found[0], found.end()
        depth += (token in openers) - (token in closers)
        is_resumed = token == "}" and templates[-1:] == [depth]
        if is_resumed:
            templates.pop()
        if is_resumed or token == "`":
            text = _TEMPLATE_TEXT.match(source, at)
            assert text
            at = text.end()
            if text["expression"]:
                templates.append(depth)
                depth += 1
        elif depth <= 0 and token == ("\n" if until_blank_line else "}"):
            return found.start() if until_blank_line else at
    return len(source)
