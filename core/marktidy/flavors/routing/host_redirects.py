"""The redirects that a site's host is told to make."""

import re
from collections.abc import Iterator

from marktidy.flavors.configuration import Configuration, at, list_at, text_at
from marktidy.flavors.patterns import with_gaps
from marktidy.patterns import regex

# A wildcard in a host's redirect rule: `:name` for one part of the path, `*` for the rest.
_WILDCARD = regex(r"[*(].*|:\w+\W*")


def redirected(
    configuration: Configuration, *static_folders: str, written: str = ""
) -> Iterator[str]:
    """Patterns for the URLs that Netlify, Cloudflare or Vercel would send elsewhere.

    `written` is the text of a `_redirects` file that the build writes.
    """
    sources = []
    texts = (configuration.text(f"{folder}/_redirects") for folder in (".", *static_folders))
    for lines in (written, *texts):
        sources += re.findall(r"(?m)^(/\S*)[ \t]+\S+(?![^\n]*\b404\b)(?!\S)", lines)
    for folder in (".", ".."):
        for name, key in (("netlify.toml", "from"), ("vercel.json", "source")):
            values = configuration.values(f"{folder}/{name}")
            rules = [*list_at(values, "redirects"), *list_at(values, "rewrites")]
            sources += [text_at(rule, key) for rule in rules if at(rule, "status") != 404]
    for source in sources:
        names = source.strip("/").split("/")
        # A rule for every URL serves an error page or an application, and mends no link.
        if source.startswith("/") and not _WILDCARD.match(names[0]):
            yield with_gaps(_WILDCARD.split("/" + "/".join(names)))
