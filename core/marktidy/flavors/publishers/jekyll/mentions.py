"""What names a file in a site of Jekyll, besides the Liquid in `liquid.py`."""

from marktidy.flavors.mentions.rules import FileRule, UrlRule
from marktidy.flavors.mentions.table import FrontMatter, Listing, Mentions, at_keys
from marktidy.flavors.publishers.jekyll import liquid
from marktidy.flavors.routing.routes import Routes
from marktidy.patterns import regex

_NAVIGATION = regex(r"(?i)(?:nav|menu|sidebar|toc)[^.]*\.(?:ya?ml|json)")
# A bare word may be a name that a template makes a URL of.
_IN_DATA = at_keys("[/.]", entry="**.url **.link **.href **.path")
_IN_FRONT_MATTER = at_keys(
    "/", entry="redirect_to image image.path header.image header.teaser header.overlay_image"
)
_IN_CONFIGURATION = at_keys(nav="header_pages minima.nav_pages")

MENTIONS = Mentions(liquid.LINKS, allows_spaces=True)


def mentions_of(routes: Routes) -> Mentions:
    """A site's table. Only its templates know what these mean, so a miss is not judged."""
    return MENTIONS._replace(
        front_matter=FrontMatter(regex("image|teaser|redirect_to"), _IN_FRONT_MATTER),
        listings=(
            Listing(_NAVIGATION, _IN_DATA, f"{routes.folder}/_data"),
            Listing(regex(r"/_config\.(?:ya?ml|toml)"), _IN_CONFIGURATION),
        ),
    ).with_rules(
        entry=UrlRule(routes, "url", doubt="the site's templates decide what that URL means"),
        nav=FileRule((routes.folder,), doubt="the theme decides what that path means"),
    )
