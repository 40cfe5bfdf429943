"""Hugo's pages outside a site, which a script or another repository takes into one."""

from marktidy.flavors.configuration import Configuration
from marktidy.flavors.flavor import Flavor
from marktidy.flavors.publishers.hugo import FLAVOR


def site(configuration: Configuration) -> dict[str, Flavor]:
    """Hugo's flavor for the folder of a section's `_index.md`, if that has front matter."""
    if not configuration.text(configuration.mark).startswith(("---", "+++")):
        return {}
    return {configuration.folder: FLAVOR}
