"""MDX: Markdown with JSX and JavaScript in it, and a `.mdx` page that belongs to no site."""

import re
from collections.abc import Iterator
from functools import partial

from marktidy.flavors.display import TITLE_ATTRIBUTE
from marktidy.flavors.flavor import Anchors, Flavor, Syntax
from marktidy.flavors.mentions.rules import NO_SITE, FileRule
from marktidy.flavors.parts import Part, PossibleIds, Source, quoted
from marktidy.flavors.patterns import COLON_FENCE, SCRIPT_SCHEMES
from marktidy.flavors.publishers import github
from marktidy.flavors.publishers.unmodelled import UnmodelledRoutes
from marktidy.flavors.scripts.components import Use, imports_in, parts_of_component
from marktidy.patterns import regex

_IN_BRACES = r"""/\*(?s:.*?)\*/|"[^"\n]*+"|'[^'\n]*+'|[^{}]"""
_EXPRESSION = rf"\{{(?:{_IN_BRACES})*+\}}"
for _ in range(4):
    _EXPRESSION = rf"\{{(?:{_IN_BRACES}|{_EXPRESSION})*+\}}"

# An import of a component.
IMPORT = r"""^[ \t]*+import\s[^'"]*+['"][^'"\n]*+"""
# An import; a component, an expression or a heading with one, at the start of a line; and the end
# of a component that has content.
_INSTRUCTIONS = (
    rf"(?m:{IMPORT}"
    r"|^[ \t>]*+<[A-Z]\w*+(?:[^<>]*+></)?"
    r"|^(?:[ \t]*+#++ [^{\n]*+)?(?<!\\)\{(?! *[#/'\"]).*)|</[A-Z]\w*"
)
# A plugin for remark or rehype that makes ids, other than those that follow GitHub or read `{#id}`.
_SLUG_PLUGIN = regex(
    r"""['"](?:[\w@./~-]*/)?((?!(?:rehype|remark)-slug['"])(?![\w-]*custom-id['"])"""
    r"""(?:rehype|remark)[\w-]*(?:[sS]lug|number(?:ed)?-heading)[\w-]*)(?:\.\w+)?['"]"""
)
_OPENING_TAG = regex(r"[ \t>]*+<(\w[\w-]*+)")
# What Docusaurus and Starlight both read, also in a page that is not MDX.
SITE_SYNTAX = Syntax(
    container_fence=COLON_FENCE,
    trusts_html=True,
    schemes=SCRIPT_SCHEMES,
    code_title=TITLE_ATTRIBUTE,
)


def brought_in(source: Source, site: str = "") -> Iterator[Part]:
    """The partials that a page shows, and the ids that its components make."""
    texts = [each.text for each in source.instructions]
    imports = imports_in("\n".join(texts))
    closed = {text[2:] for text in texts if text.startswith("</")}
    for text in texts:
        if tag := _OPENING_TAG.match(text):
            use = Use(tag[1], imports.get(tag[1], ""), has_content=tag[1] in closed)
            yield from parts_of_component(use, source.file, site, source.files)
        elif not text.lstrip().startswith(("import", "</")):
            yield PossibleIds(f"the site computes {quoted(text)}")


def why_unmodelled(configuration: str) -> str:
    """Why a site's anchors are not known, by the plugins that its configuration names. Or ""."""
    found = _SLUG_PLUGIN.search(configuration)
    return f"the plugin {found[1]} may give headings other ids" if found else ""


def as_mdx(flavor: Flavor) -> Flavor:
    syntax, site = flavor.syntax, flavor.anchors.components
    modules = flavor.mentions.rule_for("module") or FileRule(is_module=True, doubt=NO_SITE)
    return flavor._replace(
        mentions=flavor.mentions._replace(has_imports=True).with_rules(module=modules),
        anchors=flavor.anchors._replace(
            instructions=_INSTRUCTIONS, brought_in=partial(brought_in, site=site)
        ),
        syntax=syntax._replace(
            mdx=True,
            code_span=re.compile(_EXPRESSION),
            container_fence=syntax.container_fence or COLON_FENCE,
            indented_container=None,
            description=None,
            trusts_html=True,
            schemes=syntax.schemes | SCRIPT_SCHEMES,
        ),
    )


FLAVOR = Flavor(
    "mdx",
    "MDX",
    Anchors(
        github.slug,
        pieces=frozenset({"text", "code", "math"}),
        explicit_ids=True,
        id_suffix=r" *\\?\{(?: */\* *)?(#[^\s{}*\\]++) *(?:\*/ *)?\\?\}\Z",
        html_headings=False,
    ),
    Syntax(code_title=TITLE_ATTRIBUTE),
    routes=UnmodelledRoutes(),
)
