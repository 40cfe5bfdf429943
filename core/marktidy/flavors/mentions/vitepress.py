"""What names a file in a site of VitePress, with its default theme."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from marktidy.flavors.mentions.rules import NO_SITE, FileRule, UrlRule, without_language
from marktidy.flavors.mentions.scalars import Call, Script
from marktidy.flavors.mentions.table import Form, FrontMatter, Listing, Mentions, at_keys
from marktidy.flavors.routing.routes import Routes
from marktidy.patterns import regex

# A region, the numbers of lines and a title may follow the path.
_PATH = r"(?P<path>[^\s#{\[>](?:[^\n#{\[>]*[^\s#{\[>-])?)"
_PICTURES = " ".join(
    f"{key}{variant}"
    for key in ("hero.image", "features.icon")
    for variant in (".src", ".light", ".dark", ".light.src", ".dark.src")
)
_IN_FRONT_MATTER = at_keys(
    link="hero.actions.link features.link prev.link next.link", image=f"hero.image {_PICTURES}"
)
# A sidebar's `base`, or code that may rewrite the links of its entries.
_PREFIXES = regex(r"\bbase\b[^{}]*\bitems\b|\.link\b|\blink: *`")

_ADDED_CONFIGURATION = regex(r"(?<!\.vitepress)/config\.[cm]?[jt]s\Z")


def _in_front_matter(values: object) -> Iterator[tuple[str, object]]:
    """The links and pictures, which count from the site's root unless they start with a dot."""
    for kind, value in _IN_FRONT_MATTER(values):
        if kind == "link":
            yield "link" if str(value).startswith((".", "#")) else "entry", value
        elif str(value).startswith("/"):
            yield kind, value


MENTIONS = Mentions(
    forms=(
        Form("include", regex(rf"<!--\s*+@include:\s*+{_PATH}"), "anywhere if there", "line"),
        Form("snippet", regex(rf"(?m)^[ \t>]*+<<< ++{_PATH}"), "line", "line"),
    ),
    has_imports=True,
    front_matter=FrontMatter(regex(r"\b(?:link|image|icon)\b"), _in_front_matter),
).with_rules(
    include=FileRule(doubt=NO_SITE),
    snippet=FileRule(doubt=NO_SITE),
    module=FileRule(is_module=True, doubt=NO_SITE),
)


def mentions_of(routes: Routes, script: str, locales: Iterable[str]) -> Mentions:
    """A site's table. `script` is the text of its configuration."""
    rule = FileRule(aliases=(("@/", routes.folder), ("@", routes.folder)))
    doubt = "a script may put a path before it" if _PREFIXES.search(script) else ""
    return MENTIONS._replace(
        listings=(
            Listing(regex(r"\.[cm]?[jt]s\Z"), _entries),
            Listing(_ADDED_CONFIGURATION, _added_entries, routes.folder),
        ),
        # A rewrite may publish the folder `en` at the root.
        untranslated=partial(without_language, routes.folder, {*locales, "en"}),
    ).with_rules(
        include=rule,
        snippet=rule._replace(joins_parts=routes),
        module=FileRule(aliases=(("/", routes.folder),), is_module=True, joins_parts=routes),
        entry=UrlRule(routes),
        outward_entry=UrlRule(routes, doubt="its target may lead out of the site"),
        loose_entry=UrlRule(routes, doubt=doubt),
    )


def _added_entries(script: Script) -> Iterator[tuple[str, object]]:
    """The entries in the configuration that a folder of pages may have of its own."""
    return _entries(script) if "themeConfig" in script.outermost else iter(())


def _entries(script: Script) -> Iterator[tuple[str, object]]:
    """The links of the navigation and the sidebars. A group's `base` holds for all below it."""
    seen: set[int] = set()

    def below(item: Any, base: object) -> Iterator[tuple[str, object]]:
        item = script.returned.get(item.name) if isinstance(item, Call) else item
        if not isinstance(item, list | dict) or id(item) in seen:
            return
        seen.add(id(item))
        if isinstance(item, dict):
            base, link = item.get("base", base), item.get("link")
            if isinstance(link, str) and isinstance(base, str) and not re.match(r"\w+:|//", link):
                # A base need not end in a slash, and may end in the first half of a name.
                prefix = f"{base.rstrip('/')}/" if link.startswith("/") else base
                if "target" in item:
                    yield f"outward_entry:{prefix}", link
                elif base:
                    yield f"entry:{prefix}", link
                elif not link.startswith((".", "#")):
                    yield "loose_entry", link
        for each in item if isinstance(item, list) else [item.get("items")]:
            yield from below(each, base)

    # An object is listed after those in it.
    groups = [each for each in reversed(script.objects) if {"text", "items"} & each.keys()]
    for group in sorted(groups, key=lambda each: "base" not in each or "text" in each):
        yield from below(group, "")
