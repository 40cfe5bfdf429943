"""Keeps a site from running pasted code: Hugo and Jekyll read their templates even in a fence."""

import re

from marktidy.flavors.flavor import Spelling
from marktidy.from_html.page import Page, outermost, texts_in


def escape_templates_in_code(page: Page, spelling: Spelling) -> None:
    if spelling.template_in_code:
        pattern, as_example = spelling.template_in_code
        for code in outermost(page.body.select("pre, code, tt, samp")):
            for text in texts_in(code):
                text.data = re.sub(pattern, as_example, text.data)
