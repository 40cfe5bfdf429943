"""The links in a template for issues or pull requests, which count from the issue's own address."""

import posixpath
import re

from marktidy.flavors.routing.full_addresses import FullAddressRoutes
from marktidy.flavors.routing.routes import (
    Files,
    RepositoryRoutes,
    Route,
    is_markdown,
    is_within,
    relative,
    unknown,
)
from marktidy.patterns import regex

# A template's path in its repository.
_TEMPLATE = regex(r"(?i)(?:\.github/|docs/)?(?:issue|pull_request)_template(?:\.md|/[^/]+)")
_NO_FILE = unknown("it counts from the page of an issue or a pull request")


def is_template(page: str, files: Files) -> bool:
    top = files.repository_of(page) if "_template" in page.lower() else None
    return bool(top and _TEMPLATE.fullmatch(relative(page, top)))


class TemplateRoutes:
    """The rule that takes the place of the flavor's own in such a template."""

    def resolve(self, page: str, path: str, kind: str, files: Files) -> Route:
        for remote in files.remotes_of(page):
            # The issue is at `/owner/name/issues/1`.
            url = posixpath.normpath(posixpath.join(f"/{remote.path}/issues", path))
            address = f"https://{remote.host}{url}"
            route = FullAddressRoutes(address).resolve(page, address, kind, files)
            if route.kind != "unknown":
                return route
        if re.search(r"(?:\A|/)(?:blob|tree|raw|wiki)/", path):
            return _NO_FILE
        as_file = RepositoryRoutes().resolve(page, path, kind, files)
        if as_file.kind == "file" or is_markdown(path) or kind == "image":
            reason = "reads a template's links from the page of the issue or the pull request"
            return Route("missing", as_file.path, reason=reason)
        return _NO_FILE

    def spellings(self, page: str, target: str, kind: str, files: Files) -> dict[str, str]:
        top, forms = files.repository_of(page), {}
        if not (top and is_within(target, top)):
            return {}
        for remote in files.remotes_of(page):
            for view in ("blob", "tree", "raw"):
                for branch in filter(None, (remote.default_branch, "HEAD")):
                    path = f"{view}/{branch}/{relative(target, top)}"
                    forms[f"{view} {branch}"] = f"../{path}"
                    forms[f"{view} {branch} in {remote.path}"] = f"/{remote.path}/{path}"
        return forms
