"""Obsidian, where a link names a note by as little of its path as tells it from the others."""

import posixpath
import re
import unicodedata
from bisect import bisect_left
from itertools import islice
from typing import NamedTuple

from marktidy.flavors.configuration import Configuration, flag_at, texts_at
from marktidy.flavors.flavor import Anchors, Flavor, Spelling, Syntax
from marktidy.flavors.routing.routes import (
    UNKNOWN,
    Files,
    RepositoryRoutes,
    Route,
    first_file,
    is_markdown,
    is_within,
    joined,
    relative,
    route_to,
)
from marktidy.patterns import regex

_WIKI_KINDS = ("wiki", "embed")
# A symbolic link to a folder above would make a vault endless.
_MOST_FOLDERS = 5000
# What a link to a heading cannot hold, and what Obsidian passes over when it follows one.
_UNWRITABLE = regex(r"[:#|^\\\n]|%%|\[\[|\]\]")
_PUNCTUATION = regex(r"""[!"#$%&()*+,.:;<=>?@^`{|}~/\[\]\\]""")


def _slug(text: str) -> str:
    return " ".join(_UNWRITABLE.sub(" ", text).split())


def _compared_as(name: str) -> str:
    if name.startswith("^"):
        return name.lower()
    return " ".join(_PUNCTUATION.sub(" ", name.replace("_", " ")).split()).lower()


class _Routes(NamedTuple):
    # The vault's folder. If it is empty, the repository is taken for the vault.
    folder: str = ""

    def publishes(self, page: str, files: Files) -> bool:
        """Whether the page is outside the vault's hidden folders, such as its trash."""
        return not (self.folder and "/." in page[len(self.folder) :])

    def resolve(self, page: str, path: str, kind: str, files: Files) -> Route:
        vault = self.folder or files.repository_of(page)
        if not vault or files.kind(vault) != "folder" or re.search(r"\{\{|<%", path):
            return UNKNOWN
        beside, names = posixpath.dirname(page), (f"{path}.md", path)
        starts = [beside] if path.startswith(("./", "../")) else [vault, beside]
        # A Markdown link is read as on any other site first.
        starts = starts if kind in _WIKI_KINDS or path[0] == "/" else starts[::-1]
        exact = [joined(start, name) for start in starts for name in names]
        if (as_written := first_file(exact, files)).kind != "missing":
            return as_written
        if route := _by_name(files, vault, page, path):
            return route
        if found := files.derived(_notes_by_alias, vault).get(_folded(path)):
            return route_to(found, files)
        if _is_in_ignored_folder(files, vault, path):
            return UNKNOWN
        missing = exact[1] if re.search(r"\.[a-zA-Z]\w{0,5}\Z", path) else exact[0]
        if kind not in _WIKI_KINDS and files.kind(exact[1]) == "folder":
            return Route("folder", exact[1])
        is_certain = self.folder and self.publishes(page, files)
        return Route("missing" if is_certain else "unknown", missing)

    def spellings(self, page: str, target: str, kind: str, files: Files) -> dict[str, str]:
        vault = self.folder or files.repository_of(page) or posixpath.dirname(page)
        forms = RepositoryRoutes().spellings(page, target, kind, files)
        if is_within(target, vault):
            whole, name = relative(target, vault), posixpath.basename(target)
            namesakes = files.derived(_files_by_ending, vault).get(_folded(name), ())
            own = {"name": name if len(namesakes) < 2 else whole, "whole": whole}
            forms = {"own name": name, **forms, "rooted": f"/{whole}"}
            forms = own | forms if kind in _WIKI_KINDS else {"plain": ""} | forms | own
        bare = {f"{form} bare": path.removesuffix(".md") for form, path in forms.items()}
        return bare | forms if kind in _WIKI_KINDS else forms | bare


def _by_name(files: Files, vault: str, page: str, path: str) -> Route | None:
    """The file whose path ends in `path`, in any letter case: the nearest, or else the top one."""
    beside = posixpath.dirname(page)
    if path.startswith(("./", "../")):
        # At the top of the vault, a `..` too many does nothing.
        path = re.sub(r"\A(?:\.\./)+", "", relative(joined(beside, path), vault))
    for name in (f"{path}.md", path):
        ending = _folded(name).lstrip("/")
        if ending in files.derived(_files_by_ending, vault):
            near = files.once(_shortest_below, vault, ending, beside)
            return near or files.once(_shortest_below, vault, ending, vault)
    return None


def _shortest_below(vault: str, ending: str, folder: str, files: Files) -> Route | None:
    paths = files.derived(_files_by_ending, vault)[ending]
    # "0" is the character after the slash.
    found = paths[bisect_left(paths, f"{folder}/") : bisect_left(paths, f"{folder}0")]
    if not found:
        return None
    return route_to(min(found, key=len), files)._replace(namesakes=len(found) - 1)


def _files_by_ending(files: Files, vault: str) -> dict[str, list[str]]:
    """The visible files, in order, by their name, by their folder and name, and so on."""
    found: dict[str, list[str]] = {}
    for path in sorted(files.under(vault)):
        if "/." not in path[len(vault) :]:
            names = _folded(relative(path, vault)).split("/")
            for start in range(len(names)):
                found.setdefault("/".join(names[start:]), []).append(path)
    return found


def _is_in_ignored_folder(files: Files, vault: str, path: str) -> bool:
    """Whether the file is in a folder that Git ignores. Obsidian finds attachments there too."""
    name = _folded(posixpath.basename(path))
    return not files.derived(_ignored_names, vault).isdisjoint((name, f"{name}.md"))


def _ignored_names(files: Files, vault: str) -> set[str]:
    walked, folders, names = set(files.under(vault)), [vault], set()
    for folder in islice(folders, _MOST_FOLDERS):
        for name, kind in files.names_in(folder).items():
            if kind == "folder" and name[0] != "." and name != "node_modules":
                folders.append(f"{folder}/{name}")
            elif kind == "file" and f"{folder}/{name}" not in walked:
                names.add(_folded(name))
    return names


def _notes_by_alias(files: Files, vault: str) -> dict[str, str]:
    return {
        _folded(alias): note
        for note in filter(is_markdown, files.under(vault))
        for key in ("alias", "aliases")
        for alias in texts_at(files.front_matter(note), key)
    }


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).lower()


FLAVOR = Flavor(
    "obsidian",
    "Obsidian",
    Anchors(
        _slug,
        numbered=None,
        pieces=frozenset({"text", "code", "math"}),
        line_break=" ",
        html_headings=False,
        compared_as=_compared_as,
        has_paths=True,
        in_prose=r"(?m)(?<![^\s\]|])(\^[A-Za-z0-9-]++)[ \t|]*+$",
    ),
    Syntax(
        wiki_links=True,
        front_matter_links=True,
        embeds_notes=True,
        text_marks=(("==", "==", "mark"),),
        strike_marks=("~~",),
        loose_emphasis=True,
        line_breaks=True,
        inline_notes=True,
        picture_sizes=True,
        code_span=regex(r"(?s:%%.*?%%|<%.*?%>)"),
        raw_tag=r"(?m)^(?:(?!%%).)*+(?P<either>%%)(?!.*%%)",
        trusts_html=True,
        emoji=False,
        loose_alerts=True,
        lettered_tasks=True,
        schemes=frozenset({"obsidian"}),
    ),
    # A wiki link, a comment, a highlight and a tag.
    Spelling(reserved=r"\[(?=\\?\[)|(?<=\[)\[|%(?=%)|=(?==\S)|(?<!\S)#(?=[^\W\d])"),
    _Routes(),
)


def site(configuration: Configuration) -> dict[str, Flavor]:
    is_strict = flag_at(configuration.values(".obsidian/app.json"), "strictLineBreaks")
    syntax = FLAVOR.syntax._replace(line_breaks=not is_strict)
    flavor = FLAVOR._replace(syntax=syntax, routes=_Routes(configuration.folder))
    return {configuration.folder: flavor}
