"""What names a file in a book of mdBook."""

import posixpath
from typing import NamedTuple

from marktidy.flavors.mentions.rules import FileRule
from marktidy.flavors.mentions.table import Form, Listing, Mentions, values_at
from marktidy.flavors.routing.routes import Files, Route, Routes, joined
from marktidy.patterns import regex

_INCLUDE = r"\{\{(?<!\\..) *+#(?:include|rustdoc_include|playground) ++(?P<path>[^\s:{}]++)"

MENTIONS = Mentions(forms=(Form("include", regex(_INCLUDE), "anywhere"),)).with_rules(
    include=FileRule()
)


def mentions_of(routes: Routes) -> Mentions:
    return MENTIONS._replace(
        summary=f"{routes.folder}/SUMMARY.md", listings=(Listing(regex(r"/book\.toml"), _targets),)
    ).with_rules(redirect=_Redirect(routes))


def _targets(values: object) -> list[tuple[str, object]]:
    tables = [each for each in values_at(values, "output.html.redirect") if isinstance(each, dict)]
    return [(f"redirect:{old}", new) for table in tables for old, new in table.items()]


class _Redirect(NamedTuple):
    """A URL that counts from the old URL, which is the kind's word."""

    site: Routes

    def resolve(self, page: str, path: str, kind: str, files: Files) -> Route:
        return self.site.resolve(self._old_page(kind), path, "href", files)

    def spellings(self, page: str, target: str, kind: str, files: Files) -> dict[str, str]:
        forms = self.site.spellings(self._old_page(kind), target, "href", files)
        return {name: url for name, url in forms.items() if name.startswith("url")}

    def _old_page(self, kind: str) -> str:
        """A page in the old URL's folder. Like the book's own 404.md, it counts as published."""
        folder = posixpath.dirname(kind.partition(":")[2].partition("#")[0])
        return joined(self.site.folder, f"{folder}/redirect.html")
