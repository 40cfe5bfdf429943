"""One frozen `Flavor` for each place that publishes Markdown. Only this package knows the names."""

from functools import lru_cache
from importlib import import_module
from typing import TYPE_CHECKING

from marktidy.flavors.flavor import Flavor

if TYPE_CHECKING:
    from marktidy.flavors.configuration import Configuration

__all__ = ["ANCHOR_STYLES", "AUTO", "FLAVOR_NAMES", "Flavor", "chosen_flavor", "flavor_named"]

AUTO = "auto"
# Each flavor's module, which is imported on first use and has its `FLAVOR`, and its site's mark:
# a pattern for the file or folder that shows such a site. Of two in one folder, the first counts.
_ROWS = {
    "gfm": ("github", None),
    "gitlab": ("gitlab", None),
    "mkdocs": ("mkdocs", r"(?:mkdocs(?:[._-][\w-]+)?|properdocs|zensical)\.ya?ml|zensical\.toml"),
    "vitepress": ("vitepress", r"\.vitepress"),
    "docusaurus": ("docusaurus", r"docusaurus\.config\.[cm]?[jt]s"),
    "starlight": ("starlight", r"astro\.config\.[cm]?[jt]s"),
    "hugo": ("hugo", r"(?:hugo|config)\.(?:toml|ya?ml|json)|config"),
    "mdbook": ("mdbook", r"book\.toml"),
    "obsidian": ("obsidian", r"\.obsidian"),
    "jekyll": ("jekyll", r"_config\.(?:ya?ml|toml)"),
    "github-wiki": ("github_wiki", r"(?:Home|_Sidebar|_Footer)\.md"),
}
# The marks of the generators that are recognised and not modelled, by their titles.
UNMODELLED = {
    "Hexo": r"_config\.ya?ml",
    "Jupyter Book": r"_toc\.yml",
    "Sphinx": r"conf\.py",
    "VuePress": r"\.vuepress|vuepress\.config\.[cm]?[jt]s",
    "Next.js": r"next\.config\.[cm]?[jt]s",
    "docsify": r"index\.html",
    "Astro": r"astro\.config\.[cm]?[jt]s",
    "Eleventy": r"(?:\.eleventy|eleventy\.config)\.[cm]?[jt]s",
    "Gatsby": r"gatsby-config\.[cm]?[jt]s",
    "Nuxt": r"nuxt\.config\.[cm]?[jt]s",
    "Rspress": r"rspress\.config\.[cm]?[jt]s",
    "dumi": r"\.d?umirc\.[jt]s|config",
    "Zola": r"(?:config|zola)\.toml",
    "Pelican": r"pelicanconf\.py",
    "Quarto": r"_quarto\.ya?ml",
    "Quartz": r"quartz\.config\.ts",
    "MyST": r"myst\.yml",
    "DocFX": r"docfx\.json",
    "Mintlify": r"(?:mint|docs)\.json",
    "Retype": r"retype\.ya?ml",
    "GitBook": r"\.gitbook\.ya?ml|book\.json",
    "Docusaurus 1": r"siteConfig\.js",
}
_MODULES = {name: module for name, (module, _) in _ROWS.items()}
FLAVOR_NAMES = tuple(_MODULES)
# The module for a repository whose remote is a wiki's, which needs no other mark.
WIKI = _MODULES["github-wiki"]
ANCHOR_STYLES = tuple(module for module in _MODULES.values() if module != WIKI)
# The pattern for each kind of site's mark, by the module whose `site` reads its configuration.
SITE_MARKS = {
    "unmodelled": "|".join(UNMODELLED.values()),
    **{module: mark for module, mark in _ROWS.values() if mark},
    "hugo.loose_pages": r"_index\.md",
}

# The modules that count only for a page that no other generator publishes, by their ranks.
# Of two with one rank, the nearest wins.
LAST_RESORTS = {"obsidian": 1, "unmodelled": 2, "jekyll": 2, WIKI: 2, "hugo.loose_pages": 3}


def flavor_named(name: str) -> Flavor:
    """The flavor for a name in `FLAVOR_NAMES` or `ANCHOR_STYLES`."""
    flavor: Flavor = import_module(f"{__name__}.publishers.{_MODULES.get(name, name)}").FLAVOR
    return flavor


def read_site(module: str, configuration: "Configuration") -> dict[str, Flavor]:
    """The flavor of each folder of pages. Empty where the mark turns out to be another tool's."""
    site: dict[str, Flavor] = import_module(f"{__name__}.publishers.{module}").site(configuration)
    return site


@lru_cache(maxsize=64)
def for_mdx_file(flavor: Flavor | None) -> Flavor:
    """The flavor of a `.mdx` page in that flavor's site, or in none."""
    from marktidy.flavors.publishers.mdx import FLAVOR, as_mdx

    return as_mdx(flavor or FLAVOR)._replace(of_markdown=flavor or FLAVOR)


def for_page(flavor: Flavor, page: str) -> Flavor:
    """The flavor in which the same site would read that page, by its name."""
    if page.lower().endswith(".mdx"):
        return flavor if flavor.of_markdown else for_mdx_file(flavor)
    return flavor.of_markdown or flavor


@lru_cache(maxsize=64)
def chosen_flavor(name: str, anchor_style: str, of_site: Flavor | None) -> Flavor:
    """The site's flavor as its configuration tunes it, unless the settings name another."""
    if of_site and of_site.of_markdown:
        return for_mdx_file(chosen_flavor(name, anchor_style, of_site.of_markdown))
    if of_site and name in (AUTO, of_site.name):
        flavor = of_site
    else:
        flavor = flavor_named("gfm" if name == AUTO else name)
    if anchor_style == AUTO or (styled := flavor_named(anchor_style)).name == flavor.name:
        return flavor
    # Whoever writes `{#id}` for the site still means it.
    explicit_ids = styled.anchors.explicit_ids or flavor.anchors.explicit_ids
    return flavor._replace(anchors=styled.anchors._replace(explicit_ids=explicit_ids))
