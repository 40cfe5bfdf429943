"""Where a site's Markdown is spelled otherwise than GitHub's, within a line."""

import re

from marktidy.document.inline.syntax import ESCAPE
from marktidy.flavors import Flavor
from marktidy.from_html.emitter.marks import BREAK

# Each of these finds a character that is text to GitHub, and syntax to some site.
_MDX = r"[{<]|^i(?=mport\s)|^e(?=xport\s)"
_CONTAINERS = r"^(?:!(?=!!)|\?(?=\?\?)|=(?===)|:(?=[: ])|/(?=//))"

_ENTITIES = {"<": "&lt;", "&": "&amp;"}


class Dialect:
    """The line breaks and the further escapes of one flavor."""

    def __init__(self, flavor: Flavor) -> None:
        spelling = self.spelling = flavor.spelling
        self.is_mdx = flavor.syntax.mdx
        self.has_pipes_in_code = flavor.syntax.pipes_in_code
        self.break_tag = "<br />" if self.is_mdx else "<br>"
        if spelling.drops_html:
            # Without the tag, the words on either side of it would be one.
            self.break_tag += " "
        self.hard_break = spelling.hard_break.replace("<br>", self.break_tag) + "\n"
        patterns = {
            _MDX: self.is_mdx,
            spelling.reserved: True,
            _CONTAINERS: spelling.admonition != ">",
            r"\{": flavor.anchors.explicit_ids,
        }
        wanted = [pattern for pattern, applies in patterns.items() if pattern and applies]
        self._syntax = re.compile("|".join([ESCAPE, *wanted])) if wanted else None

    def respell(self, text: str) -> str:
        """Text that is escaped for GitHub, escaped for the site."""
        if self._syntax is None:
            return text
        return BREAK.join([self._syntax.sub(self._escape, line) for line in text.split(BREAK)])

    def _escape(self, found: re.Match[str]) -> str:
        character = found[0][-1]
        if self.spelling.backslash_escapes:
            takes_backslash = character in self.spelling.backslash_escapes
        else:
            takes_backslash = not character.isalpha()
        # Templates read `{{` and `{%` in the page, where only an entity still stands.
        opens_template = not self.is_mdx and found.string.startswith(("{{", "{%"), found.start())
        if takes_backslash and not opens_template:
            return "\\" + character
        return _ENTITIES.get(character) or f"&#{ord(character)};"
