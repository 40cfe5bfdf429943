"""MDX: Markdown with JSX and JavaScript in it, and a `.mdx` page that belongs to no site."""

import re
from collections.abc import Iterable, Sequence

from marktidy.flavors.flavor import ANY, Anchors, Flavor, Syntax
from marktidy.flavors.patterns import COLON_FENCE, MEDIA, SCRIPT_SCHEMES
from marktidy.flavors.publishers import github
from marktidy.flavors.publishers.unmodelled import UnmodelledRoutes
from marktidy.patterns import regex

_IN_BRACES = r"""/\*(?s:.*?)\*/|"[^"\n]*+"|'[^'\n]*+'|[^{}]"""
_EXPRESSION = rf"\{{(?:{_IN_BRACES})*+\}}"
for _ in range(4):
    _EXPRESSION = rf"\{{(?:{_IN_BRACES}|{_EXPRESSION})*+\}}"

# An import; a component, an expression or a heading with one, at the start of a line; and the end
# of a component that has content.
GENERATED_PARTS = (
    r"""(?m:^import\s[^'"]*+['"][^'"\n]*+"""
    r"|^[ \t]*+<[A-Z](?:[^<>]*+></|\w*)|^(?:[ \t]*+#++ [^{\n]*+)?(?<!\\)\{(?![#/'\"]))|</[A-Z]\w*"
)
# The packages whose components give no ids that a writer would link to.
_THEMES = regex(r"""['"](?:@theme/(?!Heading|MDX)|@docusaurus/|@astrojs/|astro[:/])""")


def implied(parts: Sequence[str]) -> Iterable[str]:
    """A pattern for any id, if the page shows another page or an empty component of the site's."""
    imports = " ".join(part for part in parts if _THEMES.search(part))
    known = {*re.findall(r"\w+", imports), *(part[2:] for part in parts if part.startswith("</"))}
    used = (part.strip()[1:] for part in parts if not part.startswith(("import", "</")))
    return [] if all(name in known or re.fullmatch(MEDIA, name) for name in used) else [ANY]


def as_mdx(flavor: Flavor) -> Flavor:
    syntax, anchors = flavor.syntax, flavor.anchors
    return flavor._replace(
        anchors=anchors._replace(generated_parts=GENERATED_PARTS, implied=implied),
        syntax=syntax._replace(
            mdx=True,
            code_span=re.compile(_EXPRESSION),
            file_reference=re.compile(r"""from(?<!\wfrom) ['"](?P<path>\.\.?/[^'"?\n]++)"""),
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
        id_suffix=r" *\\?\{(?:/\* *)?(#[^\s{}*\\]++) *(?:\*/)?\\?\}\Z",
        html_headings=False,
    ),
    Syntax(),
    routes=UnmodelledRoutes(),
)
