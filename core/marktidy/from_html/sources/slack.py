"""Slack, whose blank line is an empty `span` that a style sheet gives a height."""

from marktidy.from_html.page import Page, replace
from marktidy.html.tree import Element


def restore_blank_lines(page: Page) -> None:
    for gap in page.with_class(("c-mrkdwn__br",)):
        if gap.text.strip():
            continue
        if not gap.closest("pre"):
            gap.tag = "div"
            continue
        before = gap.previous_sibling
        is_line_ended = before is None or (type(before) is Element and before.tag == "br")
        replace(gap, *[Element("br") for _ in range(1 if is_line_ended else 2)])
