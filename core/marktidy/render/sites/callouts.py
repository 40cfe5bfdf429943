"""Alerts, admonitions, containers and tabs: each is a box under a title."""

from typing import NamedTuple

# The containers that only group or style their content.
_UNTITLED = ("code-group", "raw", "v-pre", "caption", "figure-caption", "table-caption")
# The sites' many names, by the GitHub alert that resembles them most.
_KINDS = {
    **dict.fromkeys(("tip", "hint", "success", "check", "done"), "tip"),
    **dict.fromkeys(("important", "example", "question", "help", "faq"), "important"),
    **dict.fromkeys(("warning", "attention"), "warning"),
    **dict.fromkeys(("caution", "danger", "error", "failure", "fail", "bug"), "caution"),
    **dict.fromkeys(("tab", "details", "quote", "cite", *_UNTITLED), "tab"),
    "code-group": "code-group",
}


class Callout(NamedTuple):
    kind: str
    title: str
    # "+" if it can be folded and starts open, and "-" if it starts folded.
    fold: str = ""

    @classmethod
    def named(cls, name: str, title: str | None = None, fold: str = "") -> "Callout":
        kind = _KINDS.get(name.lower(), "note")
        if title is None:
            title = "" if name in _UNTITLED else name.capitalize().replace("-", " ")
        return cls(kind, title, fold)


def callout_html(callout: Callout, title: str, class_attribute: str = "class") -> str:
    """The start of a callout, from after its tag's name up to its content. `title` is HTML."""
    start = f' {class_attribute}="markdown-alert markdown-alert-{callout.kind}">'
    titled = f'{class_attribute}="markdown-alert-title">{title}'
    if callout.fold:
        return f"{start}<details{' open' * (callout.fold == '+')}><summary {titled}</summary>"
    return f"{start}<p {titled}</p>" if title else start
