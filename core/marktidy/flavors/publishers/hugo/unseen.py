"""The pages and files that a build will have though the project does not show them."""

import posixpath
import re
from dataclasses import dataclass

from marktidy.flavors.publishers.hugo.content import CONTENT_FILE, Content
from marktidy.flavors.publishers.hugo.modules import Mount
from marktidy.flavors.routes import Files, is_within, relative
from marktidy.patterns import regex

# The path that an adapter gives a page or a file: a literal, a format of `printf`, or neither.
_ADAPTED_PATH = regex(r'"path"\s++(?:\(\s*+printf\s++)?(?:"([^"]++)")?')
_VERB = regex(r"(?:%[-+.\d]*\w)+")
_MOST_VERBS = 4


@dataclass(frozen=True, eq=False)
class Unseen:
    content: Content
    static: tuple[Mount, ...]
    # Whether a module that is absent, and is no theme, may mount content anywhere.
    lacks_modules: bool

    def why_may_exist(self, missing: str, files: Files) -> str:
        """Why a file that is missing from the content or the static files may be there, or ""."""
        mounts = (*self.content.mounts_of(missing), *self.static)
        mount = next(
            (each for each in mounts if each.source and is_within(missing, each.source)), None
        )
        if mount is None:
            return ""
        path, is_page = mount.path_of(missing), bool(CONTENT_FILE.search(missing))
        for other in (*self.content.mounts, *self.static):
            # Static files at the top have no pages among them.
            is_near = other.below or other.component == "content" or not is_page
            below = other.below.removesuffix(".md").removesuffix("/_index").removesuffix("/index")
            is_inside = not below or is_within(path.removesuffix(".md"), below)
            if other.is_named and is_near and is_inside and _is_absent(other, files):
                return "the folder that is mounted there is not in the project"
        is_adapted = mount.component == "content" and self._is_adapted(path, files)
        return "a content adapter makes such pages" if is_adapted else ""

    def _is_adapted(self, path: str, files: Files) -> bool:
        """An adapter in any language's folder may add pages to every language."""
        for mount in self.content.mounts:
            file = mount.file_at(path) if mount.source else None
            folder = posixpath.dirname(file or "")
            while file and is_within(folder, mount.source) and folder != posixpath.dirname(folder):
                rest = relative(file, folder).removesuffix(".md")
                if any(re.fullmatch(each, rest) for each in files.once(_adapted_paths, folder)):
                    return True
                folder = posixpath.dirname(folder)
        return False


def _is_absent(mount: Mount, files: Files) -> bool:
    return not mount.source or (
        files.kind(mount.source) != "file" and not files.names_in(mount.source)
    )


def _adapted_paths(folder: str, files: Files) -> list[str]:
    """Patterns for the paths of what the folder's adapters add."""
    patterns = []
    for name in files.names_in(folder):
        if name.startswith("_content.") and name.endswith(".gotmpl"):
            text = files.text(f"{folder}/{name}")
            paths = (
                [] if re.search(r'"(?:url|slug|aliases)"', text) else _ADAPTED_PATH.findall(text)
            )
            for path in paths or [""]:
                pieces = _VERB.split(path.strip("/"))
                is_known = path and len(pieces) <= _MOST_VERBS
                patterns.append("(?i)" + ".*".join(map(re.escape, pieces)) if is_known else ".*")
    return patterns
