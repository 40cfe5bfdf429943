"""The process that draws Mermaid diagrams: a line of JSON in, a line of JSON out.

It is run by its path and imports only `marktidy.patterns`, so it starts quickly.
"""

import json
import re
import sys
from base64 import b64encode
from contextlib import suppress
from time import monotonic
from typing import Any
from xml.etree.ElementTree import fromstring

from marktidy.patterns import regex

_MAX_SVG_CHARACTERS = 2_000_000
_MAX_MEMORY_BYTES = 2 << 30
# Well within the time that the parent allows for a diagram.
_SECONDS_TO_FIND_LINE = 1.0
_OWN_THEME = regex(r"""(?:^[ \t]+|[{,]\s*)["']?theme["']?\s*:\s*["']?([\w-]+)""", re.MULTILINE)
_OWN_COLOURS = regex(
    r"""(?imx)
      (?:^|;) [ \t]*+ (?:style|classDef|linkStyle) \b [^\n;]*? \b (?:fill|color|stroke) \s*+ :
    | ^ [ \t]*+ (?: rect [ \t]++ [\w\#] | box [ \t]++ (?:rgb|hsl|\w++[ \t]++\S) )
    | \] [^\n\]]*? \b color \s*+ : \s*+ \#
    | themeVariables | themeCSS | \$\w+Color | <\w++ [ ] [^<>\n]*? \bcolor \s*+ [:=]
    """
)
# What the library leaves out of a label: a formula, an icon or a picture.
_UNDRAWN = regex(r"\$\$.+?\$\$|\bfa[bklrs]?:fa-[\w-]++|<img\b[^<>\n]*+>")
_COMMENT = regex(r"(?m)^[ \t]*+%%.*")


def main() -> None:
    # Windows has no such module, and macOS refuses the limit.
    with suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (_MAX_MEMORY_BYTES, _MAX_MEMORY_BYTES))
    for line in sys.stdin:
        text = json.loads(line)
        try:
            answer = _drawing(text)
        except ValueError as error:
            answer = {"error": str(error)}
            if "resource limit" not in str(error):
                answer |= {"is_mistyped": True, "line": _mistyped_line(text)}
        except ImportError:
            answer = {"error": "Diagrams need the package mmdr, which this installation lacks"}
        print(json.dumps(answer), flush=True)


def _drawing(text: str) -> dict[str, Any]:
    theme = _OWN_THEME.search(text)
    if theme or _OWN_COLOURS.search(text):
        # The writer's colours stay, on the background that they were chosen for.
        background = "#0d1117" if theme and "dark" in theme[1] else "#fff"
        light = dark = _svg(text).replace("<style>", f"<style>:root{{background:{background}}}", 1)
    else:
        light, dark = (
            _svg(f'{text}\n%%{{init: {{"theme": "{name}"}}}}%%') for name in ("default", "dark")
        )
    if len(light) > _MAX_SVG_CHARACTERS:
        return {"error": "The diagram is too large to draw"}
    width, height = map(float, fromstring(light).attrib["viewBox"].split()[2:])
    return {
        "light": _address(light),
        "dark": _address(dark),
        "width": round(width),
        "height": round(height),
        "notice": _notice(text, light),
    }


def _notice(text: str, svg: str) -> str:
    """Names the parts of labels that the picture lacks."""
    parts = dict.fromkeys(_UNDRAWN.findall(_COMMENT.sub("", text)))
    drawn = "".join(fromstring(svg).itertext())
    lacking = [part for part in parts if part not in drawn]
    return f"The picture leaves out {', '.join(lacking)}" if lacking else ""


def _mistyped_line(text: str) -> int | None:
    """The line, from 0, without which and all below it the error would be another or none.

    The library names no line. None if the search takes too long.
    """
    lines, deadline = text.rstrip().split("\n"), monotonic() + _SECONDS_TO_FIND_LINE
    error = _error_in(lines)
    for number in reversed(range(1, len(lines))):
        if monotonic() > deadline:
            return None
        if _error_in(lines[:number]) != error:
            return number
    return 0


def _error_in(lines: list[str]) -> str:
    try:
        _svg("\n".join(lines) + "\n")
    except ValueError as error:
        return str(error)
    return ""


def _svg(text: str) -> str:
    from mmdr import render

    return render(text).svg()


def _address(svg: str) -> str:
    return f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"


if __name__ == "__main__":
    main()
