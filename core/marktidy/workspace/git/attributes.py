"""Which files are not the writer's: what `.gitattributes` calls generated or vendored.

Paths are absolute here, and that of a folder ends with a separator.
"""

import os
import re
from collections.abc import Container
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from marktidy.patterns import regex
from marktidy.workspace.git.folders import git_folder, text_in
from marktidy.workspace.git.ignores import path_pattern
from marktidy.workspace.roots import folders_down_to
from marktidy.workspace.stamps import until_changed

_GENERATED, _VENDORED = "linguist-generated", "linguist-vendored"
_LINE = regex(r"""(?m)^[ \t]*+(?:"((?:[^"\\\n]|\\.)*+)"|([^\s#!]\S*+))(.*linguist-.*)""")
_ATTRIBUTE = regex(rf"(?<!\S)([-!]?)({_GENERATED}|{_VENDORED})(?:=(\S*))?(?!\S)")
_EXTENSION = regex(r"\.\w++\Z")
_VENDOR_FOLDER = regex(r"(?:^|/)(?:_?vendor|third_party|bower_components)/")
# Among a site's pages, these names more often stand for the writer's own pages about others' work.
_MAYBE_VENDOR_FOLDER = regex(r"(?i)(?:^|/)(?:(?:third|3rd)[-_]?party|vendored|vendors)/")
_PAGES_FOLDER = regex(r"(?i)(?:^|/)(?:docs?|documentation|content|pages|website|wiki)/")


class _Rule(NamedTuple):
    glob: str
    # The extension that the glob spells out. Most rules are for code, and are never compiled.
    extension: str
    attribute: str
    # None where the rule takes back what earlier ones said.
    value: bool | None


class Attributes(NamedTuple):
    """The rules in force in one folder, the strongest first, each with the folder it is for."""

    rules: tuple[tuple[str, _Rule], ...] = ()
    # The rules of `.git/info/attributes`, which outrank all others.
    private: tuple[tuple[str, _Rule], ...] = ()

    def entering(self, folder: str, names: Container[str]) -> "Attributes":
        """The rules in force in a folder that holds these names."""
        attributes = self
        if ".git" in names:
            attributes = Attributes((), _rules_of(_private_file(folder), folder))
        if ".gitattributes" in names and (own := _rules_of(folder + ".gitattributes", folder)):
            attributes = Attributes(own + attributes.rules, attributes.private)
        return attributes

    def value_of(self, attribute: str, file: str) -> bool | None:
        for folder, rule in self.private + self.rules:
            if rule.attribute == attribute and file.endswith(rule.extension):
                pattern = _compiled(rule.glob)
                if pattern and pattern.match(file[len(folder) :].replace(os.sep, "/")):
                    return rule.value
        return None

    def is_vendored(self, file: str, searched: str) -> bool:
        """Whether a search of a folder passes over the file. Only names below that folder count."""
        if (said := self.value_of(_VENDORED, file)) is not None:
            return said
        inside = file[len(searched) :].replace(os.sep, "/")
        if _VENDOR_FOLDER.search(inside):
            return True
        if not (found := _MAYBE_VENDOR_FOLDER.search(inside)):
            return False
        above = f"{Path(searched).name}/{inside[: found.start() + 1]}"
        return not _PAGES_FOLDER.search(above)


def attributes_in(folder: str) -> Attributes:
    """The rules in force in a folder, from it and from those above it in its project."""
    folders = folders_down_to(folder)
    # This runs before most saves, so only files that are there are opened.
    has_private = folders and os.access(_private_file(folders[0]), os.F_OK)
    attributes = Attributes().entering(folders[0], [".git"]) if has_private else Attributes()
    for each in folders:
        if os.access(each + ".gitattributes", os.F_OK):
            attributes = attributes.entering(each, [".gitattributes"])
    return attributes


def is_generated_or_vendored(page: Path) -> bool:
    """Whether the attributes say so, as the files on disk give them at this moment."""
    file = str(page)
    attributes = attributes_in(os.path.join(os.path.dirname(file), ""))
    return any(attributes.value_of(each, file) for each in (_GENERATED, _VENDORED))


@lru_cache(maxsize=64)
def _private_file(top: str) -> str:
    return os.path.join(git_folder(top), "info", "attributes")


def _rules_of(file: str, folder: str) -> tuple[tuple[str, _Rule], ...]:
    return tuple((folder, rule) for rule in _read(file))


@until_changed
def _read(file: str) -> list[_Rule]:
    """The file's rules about the two attributes, last first."""
    text, rules = text_in(*os.path.split(file)), []
    for quoted, bare, rest in _LINE.findall(text) if "linguist-" in text else ():
        glob = quoted or bare
        extension = found[0] if (found := _EXTENSION.search(glob)) else ""
        for sign, attribute, value in _ATTRIBUTE.findall(rest):
            is_set = None if sign == "!" else not sign and value != "false"
            rules.append(_Rule(glob, extension, attribute, is_set))
    return rules[::-1]


@lru_cache(maxsize=1024)
def _compiled(glob: str) -> re.Pattern[str] | None:
    return re.compile(pattern) if (pattern := path_pattern(glob)) else None
