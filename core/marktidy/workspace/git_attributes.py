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
from marktidy.workspace.git_folders import git_folder, text_in
from marktidy.workspace.git_ignores import path_pattern
from marktidy.workspace.roots import folders_down_to

_GENERATED, _VENDORED = "linguist-generated", "linguist-vendored"
_LINE = regex(r"""(?m)^[ \t]*+(?:"((?:[^"\\\n]|\\.)*+)"|([^\s#!]\S*+))(.*linguist-.*)""")
_ATTRIBUTE = regex(rf"(?<!\S)([-!]?)({_GENERATED}|{_VENDORED})(?:=(\S*))?(?!\S)")
_VENDOR_FOLDER = regex(r"(?:^|/)(?:_?vendor|third_party|bower_components)/")
# Among a site's pages, these names more often stand for the writer's own pages about others' work.
_MAYBE_VENDOR_FOLDER = regex(r"(?i)(?:^|/)(?:(?:third|3rd)[-_]?party|vendored|vendors)/")
_PAGES_FOLDER = regex(r"(?i)(?:^|/)(?:docs?|documentation|content|pages|website|wiki)/")


class _Rule(NamedTuple):
    pattern: re.Pattern[str]
    attribute: str
    # None where the rule takes back what earlier ones said.
    value: bool | None


class Attributes(NamedTuple):
    """The rules in force in one folder, the strongest first, each with its own folder."""

    rules: tuple[tuple[str, _Rule], ...] = ()
    # Those of `.git/info/attributes`, which outrank all others.
    private: tuple[tuple[str, _Rule], ...] = ()

    def entering(self, folder: str, names: Container[str]) -> "Attributes":
        """The rules in force in a folder that holds these names."""
        attributes = self
        if ".git" in names:
            private = _rules(text_in(git_folder(folder), "info/attributes"))
            attributes = Attributes((), tuple((folder, rule) for rule in private))
        if ".gitattributes" in names:
            own = tuple((folder, rule) for rule in _rules(text_in(folder, ".gitattributes")))
            attributes = attributes._replace(rules=own + attributes.rules)
        return attributes

    def value_of(self, attribute: str, file: str) -> bool | None:
        for folder, rule in self.private + self.rules:
            inside = file[len(folder) :].replace(os.sep, "/")
            if rule.attribute == attribute and rule.pattern.match(inside):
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
    attributes = Attributes()
    for each in folders_down_to(folder):
        names = [name for name in (".git", ".gitattributes") if os.access(each + name, os.F_OK)]
        attributes = attributes.entering(each, names)
    return attributes


def is_generated_or_vendored(page: Path) -> bool:
    """Whether the attributes say so, as the files on disk give them at this moment."""
    file = str(page)
    attributes = attributes_in(os.path.join(os.path.dirname(file), ""))
    return any(attributes.value_of(each, file) for each in (_GENERATED, _VENDORED))


@lru_cache(maxsize=64)
def _rules(text: str) -> list[_Rule]:
    """The file's rules about the two attributes, last first."""
    rules = []
    for quoted, bare, rest in _LINE.findall(text):
        for sign, attribute, value in _ATTRIBUTE.findall(rest):
            if pattern := path_pattern(quoted or bare):
                is_set = None if sign == "!" else not sign and value != "false"
                rules.append(_Rule(re.compile(pattern), attribute, is_set))
    return rules[::-1]
