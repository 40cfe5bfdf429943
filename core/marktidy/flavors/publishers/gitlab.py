"""GitLab 17 and later."""

from marktidy.flavors.flavor import Flavor, Syntax
from marktidy.flavors.mentions.table import Mentions
from marktidy.flavors.publishers import github

FLAVOR = Flavor(
    "gitlab",
    "GitLab",
    github.FLAVOR.anchors._replace(
        pieces=frozenset({"text", "code", "math", "description"}),
        line_break=" ",
        html_headings=False,
    ),
    Syntax(loose_alerts=True),
    mentions=Mentions(allows_spaces=True),
)
