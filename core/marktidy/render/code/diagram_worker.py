"""The process that draws Mermaid diagrams: a line of JSON in, a line of JSON out.

It is run by its path and imports only `marktidy.patterns`, so it starts quickly.
"""

import faulthandler
import json
import re
import sys
from base64 import b64encode
from contextlib import suppress
from typing import Any
from xml.etree.ElementTree import fromstring

from marktidy.patterns import regex

_MAX_SVG_CHARACTERS = 2_000_000
_MAX_MEMORY_BYTES = 2 << 30
# The parent ends a drawing that hangs. This is for one whose parent has gone.
_ORPHAN_SECONDS = 30
_OWN_THEME = regex(r"""(?:^[ \t]+|[{,]\s*)["']?theme["']?\s*:\s*["']?([\w-]+)""", re.MULTILINE)


def main() -> None:
    # Windows has no such module, and macOS refuses the limit.
    with suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (_MAX_MEMORY_BYTES, _MAX_MEMORY_BYTES))
    for line in sys.stdin:
        faulthandler.dump_traceback_later(_ORPHAN_SECONDS, exit=True)
        try:
            answer = _drawing(json.loads(line))
        except ValueError as error:
            answer = {"error": str(error), "is_mistyped": "resource limit" not in str(error)}
        except ImportError:
            answer = {"error": "Diagrams need the package mmdr, which this installation lacks"}
        faulthandler.cancel_dump_traceback_later()
        print(json.dumps(answer), flush=True)


def _drawing(text: str) -> dict[str, Any]:
    if own := _OWN_THEME.search(text):
        # The writer's theme stays, on the background that it was made for.
        background = "#0d1117" if "dark" in own[1] else "#fff"
        light = dark = _svg(text).replace("<style>", f"<style>:root{{background:{background}}}", 1)
    else:
        light, dark = (
            _svg(f'{text}\n%%{{init: {{"theme": "{theme}"}}}}%%') for theme in ("default", "dark")
        )
    if len(light) > _MAX_SVG_CHARACTERS:
        return {"error": "The diagram is too large to draw"}
    width, height = map(float, fromstring(light).attrib["viewBox"].split()[2:])
    return {
        "light": _address(light),
        "dark": _address(dark),
        "width": round(width),
        "height": round(height),
    }


def _svg(text: str) -> str:
    from mmdr import render

    return render(text).svg()


def _address(svg: str) -> str:
    return f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"


if __name__ == "__main__":
    main()
