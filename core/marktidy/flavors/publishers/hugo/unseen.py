"""The pages and files that a build will have though the project does not show them."""

import posixpath
import re
from collections.abc import Callable
from dataclasses import dataclass

from marktidy.flavors.configuration import list_at, text_at
from marktidy.flavors.patterns import with_gaps
from marktidy.flavors.publishers.hugo.content import CONTENT_FILE, Content
from marktidy.flavors.publishers.hugo.modules import Mount
from marktidy.flavors.routing.routes import Files, is_within, joined, relative
from marktidy.patterns import regex

# The path that an adapter gives a page or a file: a literal, a format of `printf`, or neither.
_ADAPTED_PATH = regex(r'"path"\s++(?:\(\s*+printf\s++)?(?:"([^"]++)")?')
_VERB = regex(r"(?:%[-+.\d]*\w)+")
_PAGE_ENDING = regex(r"(?:/_?index)?\.md\Z")
_UrlOf = Callable[[str, Files], str | None]


@dataclass(frozen=True, eq=False)
class Unseen:
    content: Content
    static: tuple[Mount, ...]
    # Whether a module that is absent, and is no theme, may mount content anywhere.
    lacks_modules: bool
    # Whether the build is given options that the project's files do not show.
    lacks_configuration: bool

    def is_mounted(self, missing: str, files: Files) -> bool:
        """Whether a folder that is not in the project is mounted where the file is missing."""
        path, is_page = self._path_of(missing), bool(CONTENT_FILE.search(missing))
        for mount in (*self.content.mounts, *self.static) if path else ():
            below = _PAGE_ENDING.sub("", mount.below)
            # The static files at the top have no pages among them.
            is_around = is_within(_PAGE_ENDING.sub("", path), below) if below else True
            is_of_kind = below or mount.component == "content" or not is_page
            if mount.is_named and is_around and is_of_kind and _is_absent(mount, files):
                return True
        return False

    def is_adapted(self, missing: str, files: Files) -> bool:
        """Whether a content adapter, in the folder of any language, may add the file."""
        path = self._path_of(missing)
        for mount in self.content.mounts if path else ():
            file = mount.file_at(path)
            folder = posixpath.dirname(file or "")
            while file and is_within(folder, mount.source) and folder != posixpath.dirname(folder):
                rest = relative(file, folder).removesuffix(".md")
                if any(re.fullmatch(each, rest) for each in files.once(_adapted_paths, folder)):
                    return True
                folder = posixpath.dirname(folder)
        return False

    def is_redirected(self, url: str, url_of: _UrlOf, files: Files) -> bool:
        """Whether a page lists the URL under `redirects`, which templates pass on to the host."""
        sources = files.derived(_redirected, self.content, url_of)
        key = url.rstrip("/")
        return any(f"{key}/".startswith(it[:-1]) if "*" in it else key == it for it in sources)

    def _path_of(self, file: str) -> str:
        """A file's path among the content or the static files."""
        mounts = (*self.content.mounts_of(file), *self.static)
        return next((each.path_of(file) for each in mounts if each.holds(file)), "")


def _redirected(files: Files, content: Content, url_of: _UrlOf) -> list[str]:
    return [
        joined("/" if source.startswith("/") else url_of(page, files) or "/", source)
        for page in dict.fromkeys(page for _, page in files.derived(content.pages))
        for rule in list_at(files.front_matter(page), "redirects")
        if (source := text_at(rule, "from"))
    ]


def _is_absent(mount: Mount, files: Files) -> bool:
    if not mount.source:
        return True
    return files.kind(mount.source) != "file" and not files.names_in(mount.source)


def _adapted_paths(folder: str, files: Files) -> list[str]:
    """Patterns for the paths of what the folder's adapters add."""
    patterns = []
    for name in files.names_in(folder):
        if name.startswith("_content.") and name.endswith(".gotmpl"):
            text = files.text(f"{folder}/{name}")
            sets_urls = re.search(r'"(?:url|slug|aliases)"', text)
            paths = [] if sets_urls else _ADAPTED_PATH.findall(text)
            for path in paths or [""]:
                patterns.append("(?i)" + with_gaps(_VERB.split(path.strip("/"))) if path else ".*")
    return patterns
