"""The translations of mkdocs-static-i18n. Paths here count from the folder of pages."""

import posixpath
from typing import NamedTuple

from marktidy.flavors.configuration import flag_at, list_at, table_at, text_at


class Languages(NamedTuple):
    names: tuple[str, ...] = ()
    default: str = ""
    # Whether a translation is `fr/page.md`, and not `page.fr.md`.
    has_folders: bool = False

    def split(self, path: str) -> tuple[str, str]:
        """The language that a path names, or "", and the path without it."""
        if self.has_folders:
            language, _, neutral = path.partition("/")
        else:
            stem, extension = posixpath.splitext(path)
            stem, suffix = posixpath.splitext(stem)
            language, neutral = suffix[1:], stem + extension
        return (language, neutral) if language in self.names else ("", path)

    def of(self, page: str) -> str:
        return self.split(page)[0] or self.default

    def joined(self, language: str, neutral: str) -> str:
        stem, extension = posixpath.splitext(neutral)
        return f"{language}/{neutral}" if self.has_folders else f"{stem}.{language}{extension}"

    def candidates(self, language: str, path: str) -> list[str]:
        """The files that the path may name on a page of that language, in the plugin's order."""
        named, neutral = self.split(path)
        if not self.names or (named and not self.has_folders):
            return [path]
        found = [self.joined(language, neutral), self.joined(self.default, neutral), neutral]
        is_other = named not in ("", language, self.default)
        return [path, *found] if is_other else found

    def url_prefix(self, language: str) -> str:
        return "" if language == self.default else f"/{language}"


def languages_of(plugin: object) -> Languages:
    # Before version 1, the languages were the keys of a table.
    listed = table_at(plugin, "languages") or list_at(plugin, "languages")
    names = [each if isinstance(each, str) else text_at(each, "locale") for each in listed]
    defaults = (text_at(each, "locale") for each in listed if flag_at(each, "default"))
    default = next(defaults, text_at(plugin, "default_language"))
    return Languages(
        tuple(filter(None, dict.fromkeys([*names, default]))),
        default,
        text_at(plugin, "docs_structure") == "folder",
    )
