"""Starlight, the documentation theme of Astro.

`routes` is the link rule, which `assembly` puts together.
"""

import posixpath
import re

from marktidy.flavors.configuration import Configuration, at
from marktidy.flavors.flavor import Anchors, Flavor, Spelling
from marktidy.flavors.patterns import with_dashes
from marktidy.flavors.publishers import github, mdx
from marktidy.flavors.publishers.starlight.assembly import routes_of
from marktidy.flavors.publishers.starlight.mentions import MENTIONS, mentions_of
from marktidy.flavors.scripts.literals import Literals
from marktidy.patterns import regex

_BADGE = regex(r" *:badge\[[^\]]*\](?:\{[^{}]*\})?")
_READS_IDS = regex(r"(?i)(?:heading|custom|header)-?id(?!s\b|Compat)|headingAttributes: *true")

FLAVOR = Flavor(
    "starlight",
    "Starlight",
    mdx.FLAVOR.anchors._replace(
        explicit_ids=False,
        generated="_top|starlight__.*|footnote-label|tab(?:-panel)?-[0-9-]+",
        typography=with_dashes,
    ),
    mdx.SITE_SYNTAX._replace(emoji=False),
    Spelling(admonition=":::", admonition_names=("note", "tip", "note", "caution", "danger")),
    mdx.FLAVOR.routes,
    MENTIONS,
)


def site(configuration: Configuration) -> dict[str, Flavor]:
    source = configuration.script(configuration.mark)
    if "starlight" not in source.lower():
        return {}
    literals = Literals(source)
    routes = routes_of(configuration, source, literals)
    flavor = FLAVOR._replace(
        anchors=_anchors(configuration, source, literals),
        spelling=FLAVOR.spelling._replace(mdx_math="remark-math" in source),
        routes=routes,
        mentions=mentions_of(configuration, routes),
    )
    # The Markdown in the other folders of `src` is shown somewhere on the same site.
    return {routes.folder: flavor, posixpath.dirname(routes.pages): flavor}


def _anchors(configuration: Configuration, source: str, literals: Literals) -> Anchors:
    keys = ("smartypants", "smartPunctuation")
    smart = next((each[key] for each in literals.objects for key in keys if key in each), True)
    has_dashes = smart is not False and at(smart, "dashes") is not False
    has_badges = "starlight-heading-badges" in source

    def typography(text: str) -> str:
        text = _BADGE.sub("", text) if has_badges else text
        return with_dashes(text) if has_dashes else text

    # Before version 6, Astro took the last hyphen off a slug.
    is_old = re.match(r"\D?[1-5]\.", configuration.version_of("astro"))
    is_trimmed = is_old and not re.search("headingIdCompat|rehype-slug", source)
    return FLAVOR.anchors._replace(
        slug=(lambda text: github.slug(text).removesuffix("-")) if is_trimmed else github.slug,
        components=configuration.folder,
        explicit_ids=bool(_READS_IDS.search(source)),
        drops_emoji=bool(re.search(r"remark-g?emoji", source)),
        typography=typography,
        unmodelled=mdx.why_unmodelled(source),
    )
