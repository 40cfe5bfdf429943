"""The whole page around a rendering: its head, styles and content security policy."""

from base64 import b64encode
from hashlib import sha256
from html import escape

from marktidy.workspace.local_files import packaged_text


def page_html(
    title: str, body: str, sources: dict[str, str], *, style: str = "", script: str = ""
) -> str:
    """An HTML page whose content security policy allows only the directives in `sources`."""
    style = packaged_text(__file__, "document.css") + style
    policy = {
        "default-src": "'none'",
        "base-uri": "'none'",
        "form-action": "'none'",
        "style-src": _hash_of(style),
        "script-src": _hash_of(script) if script else "'none'",
        **sources,
    }
    directives = "; ".join(f"{name} {value}" for name, value in policy.items())
    quoted = escape(directives, quote=False).replace('"', "&quot;")
    return (
        '<!DOCTYPE html>\n<html>\n<head>\n<meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{quoted}">\n'
        '<meta http-equiv="x-dns-prefetch-control" content="off">\n'
        '<meta name="referrer" content="no-referrer">\n'
        '<link rel="icon" href="data:,">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(title)}</title>\n<style>{style}</style>\n</head>\n"
        f"<body>\n{body}{script and f'<script>{script}</script>'}\n</body>\n</html>\n"
    )


def _hash_of(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"
