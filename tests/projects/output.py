"""Reads a built site as a static host would serve it. marktidy plays no part."""

import re
from functools import cache
from html.parser import HTMLParser
from urllib.parse import unquote, urljoin, urlsplit

from tests.sites.compare import served


class _Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.text = path.read_text("utf-8", errors="replace")
        # Each link is its address and its text.
        self.ids, self.links, self._is_in_link = {"", "top"}, [], False
        self.feed(self.text)

    def handle_starttag(self, tag, attributes):
        values = dict(attributes)
        self.ids.update((values.get("id"), values.get("name")))
        if address := values.get({"a": "href", "img": "src"}.get(tag)):
            self.links.append([address, ""])
            self._is_in_link = tag == "a"

    def handle_endtag(self, tag):
        self._is_in_link &= tag != "a"

    def handle_data(self, data):
        if self._is_in_link:
            self.links[-1][1] += data


def dead_links(out):
    """The page and the address of each link or picture that leads nowhere.

    A link with the text `TOpots` is also dead if its page lacks the word `ISpots`.
    """
    read, dead = cache(_Page), []
    for path in sorted(out.rglob("*.html")):
        own = path.relative_to(out).as_posix()
        for address, text in read(path).links if path.stem != "404" else ():
            parts = urlsplit(urljoin(f"https://example.com/{own}", address))
            if parts.netloc != "example.com":
                continue
            file = served(out, parts.path[1:])
            is_page = file and file.suffix == ".html"
            lacks_id = is_page and unquote(parts.fragment) not in read(file).ids
            meant = is_page and re.fullmatch(r"TO(\w+)", text.strip())
            if not file or lacks_id or (meant and f"IS{meant[1]}" not in read(file).text):
                dead.append((own, address))
    return dead
