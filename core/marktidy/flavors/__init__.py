"""One frozen `Flavor` for each place that publishes Markdown. Only this package knows the names."""

from functools import lru_cache
from importlib import import_module

from marktidy.flavors.flavor import Flavor

__all__ = ["ANCHOR_STYLES", "AUTO", "FLAVOR_NAMES", "Flavor", "chosen_flavor", "flavor_named"]

AUTO = "auto"
# Each name's module, which is imported on first use and has its `FLAVOR`.
_MODULES = {
    "gfm": "github",
    "gitlab": "gitlab",
    "mkdocs": "mkdocs",
}
FLAVOR_NAMES = tuple(_MODULES)
ANCHOR_STYLES = tuple(_MODULES.values())


def flavor_named(name: str) -> Flavor:
    """`name` is one of `FLAVOR_NAMES` or `ANCHOR_STYLES`."""
    flavor: Flavor = import_module(f"{__name__}.{_MODULES.get(name, name)}").FLAVOR
    return flavor


@lru_cache(maxsize=64)
def chosen_flavor(name: str, anchor_style: str, of_site: Flavor | None) -> Flavor:
    """The site's flavor as its configuration tunes it, unless the settings name another."""
    if of_site and name in (AUTO, of_site.name):
        flavor = of_site
    else:
        flavor = flavor_named("gfm" if name == AUTO else name)
    if anchor_style == AUTO or (styled := flavor_named(anchor_style)).name == flavor.name:
        return flavor
    # Whoever writes `{#id}` for the site still means it.
    explicit_ids = styled.anchors.explicit_ids or flavor.anchors.explicit_ids
    return flavor._replace(anchors=styled.anchors._replace(explicit_ids=explicit_ids))
