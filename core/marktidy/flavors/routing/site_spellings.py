"""The ways to name a file in a site: by its path or by its URL, from the page or from the root."""

import posixpath
from typing import TYPE_CHECKING

from marktidy.flavors.routing.routes import Files, dotted, is_markdown, is_within, relative

if TYPE_CHECKING:
    from marktidy.flavors.routing.site_routes import SiteRoutes


def site_spellings(site: "SiteRoutes", page: str, target: str, files: Files) -> dict[str, str]:
    """Each way to name `target` on `page`, by the name of its form. The usual one is first."""
    root, is_page = site.root_of(target), is_markdown(target)
    beside = relative(target, posixpath.dirname(page))
    forms = {"file": beside, "file dotted": dotted(beside)}
    if root:
        forms["file from root"] = relative(target, root.folder)
        forms["file rooted"] = "/" + forms["file from root"]
    if is_page:
        for name, path in list(forms.items()):
            stem = posixpath.splitext(path)[0]
            forms |= {f"{name} bare": stem, f"{name} html": f"{stem}.html"}
    static = next((folder for folder in site.static if is_within(target, folder)), None)
    if is_page and root:
        url = site.url_of(target, files)
    else:
        url = "/" + relative(target, static) if static else root and site.plain_url(target)
    if url:
        forms |= url_spellings(site, url, site.url_of(page, files), is_page=is_page)
    usual = site.usual_forms if is_page else () if root else ("url rooted",)
    return {name: forms[name] for name in usual if name in forms} | forms


def url_spellings(
    site: "SiteRoutes", url: str, own: str | None, *, is_page: bool
) -> dict[str, str]:
    """Each way to write `url` on the page whose URL is `own`."""
    stem = url.removesuffix(".html").rstrip("/") if is_page else url
    base = (site.base or "/").rstrip("/")
    forms = {"url rooted": stem if site.adds_base else base + stem, "url based": base + stem}
    if own:
        near = relative(stem or "/", posixpath.dirname(own))
        forms |= {"url": near, "url dotted": dotted(near)}
    if not is_page:
        return forms
    usual, html = ("/", "/index.html") if url.endswith("/") else ("", ".html")
    if url.endswith(".html") and not site.omits_html:
        usual = html
    return {
        name + variant: path + end or "/"
        for name, path in forms.items()
        for variant, end in (("", usual), (" bare", ""), (" slash", "/"), (" html", html))
    }
