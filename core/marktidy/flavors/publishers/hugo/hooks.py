"""What render hooks do to a link's address and to a heading's id."""

import re
from dataclasses import dataclass
from typing import Literal, NamedTuple

from marktidy.flavors.configuration import flag_at, table_at, text_at
from marktidy.flavors.publishers.hugo.options import Options
from marktidy.flavors.publishers.hugo.templates import Disk, Templates, written_ids
from marktidy.flavors.routing.routes import Files
from marktidy.patterns import regex

# The functions with which a hook finds a page or a file, or rewrites an address.
_CHANGES_ADDRESS = regex(
    r"GetPage|Permalink|[rR]esources\.|\b(?:rel|abs)(?:Lang)?URL|\b(?:[rR]el)?[rR]ef [.$]|\.Ref\b"
    r"|\b[rR]eplace|Trim|[pP]ath\.Join|\bprint[f ]"
)
_ADDS_BASE = regex(r"\b(?:rel|abs)(?:Lang)?URL|urls\.(?:Rel|Abs)|BaseURL")
# As in `eq .Destination "g"`.
_SIGNAL = regex(r'\beq (?:\.Destination|\$\w+(?:\.String|\.Path)?) "([^"]+)"')
_LIKE_A_SIGNAL = r"[\w-]{1,2}"
# Hugo's own id as it is, or a variable that may hold it.
_OWN_ANCHOR = regex(
    r"\{\{-?\s*(?:\$?\.Anchor|\$?\.Attributes\.id|\$\w+)(?:\s*\|\s*safe\w+)?\s*-?\}\}"
)


class Hook(NamedTuple):
    # Whether an address stays as it is, is looked up by Hugo's own hook, or by the site's.
    kind: Literal["none", "embedded", "own"]
    # Whether it puts the site's base before an address that starts with a slash.
    adds_base: bool = False
    # A pattern for the addresses that mean something else to it.
    signals: str = ""
    # Whether it looks up only the addresses that match a pattern of its own.
    is_selective: bool = False


@dataclass(frozen=True, eq=False)
class Hooks:
    templates: Templates
    options: Options

    def for_kind(self, kind: str, files: Files) -> Hook:
        """The hook that an address of that kind goes through."""
        if kind in ("href", "src"):
            hook = Hook("none")
        elif kind == "figure":
            # Hugo's shortcode looks where its hook does, and a theme's own may look anywhere.
            is_own = self.templates.find_shortcode(files, "figure")
            hook = Hook("own" if is_own or self.templates.may_hide_hooks else "embedded")
        else:
            name = "image" if kind == "image" else "link"
            use = _embedded_hook_use(self.options, name)
            hook = files.derived(_address_hook, self.templates, name, use)
        is_rewritten = any(flag_at(self.options, key) for key in ("canonifyurls", "relativeurls"))
        return hook._replace(adds_base=hook.adds_base or is_rewritten)


def _embedded_hook_use(options: Options, name: str) -> str:
    """When Hugo's own hook for a "link" or an "image" is used: always, never or as a fallback."""
    goldmark, languages = table_at(options, "markup", "goldmark"), table_at(options, "languages")
    hook = table_at(goldmark, "renderhooks", name)
    if "enabledefault" in hook:
        return "fallback" if flag_at(hook, "enabledefault") else "never"
    if (use := text_at(hook, "useembedded", default="auto")) != "auto":
        return use
    has_hosts = any(text_at(each, "baseurl") for each in languages.values())
    is_used = len(languages) > 1 and not (has_hosts or flag_at(goldmark, "duplicateresourcefiles"))
    return "fallback" if is_used else "never"


def _address_hook(files: Files, templates: Templates, name: str, embedded_use: str) -> Hook:
    """The hook for each "link" or "image"."""
    if embedded_use == "always":
        return Hook("embedded")
    sources = [mount.source for mount in templates.mounts if mount.source]
    sections = {
        f"{folder}/_markup/render-{name}"
        for source in sources
        for folder, kind in files.names_in(source).items()
        if kind == "folder"
    }
    if paths := templates.find(files, f"_markup/render-{name}", *sorted(sections)):
        template = templates.read(files, paths)
        if template.has_gaps or _CHANGES_ADDRESS.search(template.text):
            signals = [*map(re.escape, _SIGNAL.findall(template.text))]
            signals += [_LIKE_A_SIGNAL] * template.has_gaps
            adds_base = bool(_ADDS_BASE.search(template.text))
            return Hook("own", adds_base, "|".join(signals), is_selective="findRE" in template.text)
        return Hook("none")
    if templates.may_hide_hooks or "unknown" in map(files.kind, sources):
        return Hook("own")
    return Hook("none" if embedded_use == "never" else "embedded")


def changes_heading_ids(disk: Disk, templates: Templates) -> bool:
    """Whether a hook gives headings other ids than Hugo's."""
    paths = templates.find(disk, "_markup/render-heading", "_default/_markup/render-heading")
    text = templates.read(disk, [path for path in paths if path.endswith(".html")]).text
    if re.search(r"range [^{}]*\.Attributes", text):
        return False
    found = written_ids(text)
    for code in filter(_OWN_ANCHOR.fullmatch, found.computed):
        variables = re.findall(r"\$\w+", code)
        values = re.findall(rf"{re.escape(variables[0])} *:?= *([^}}]*)", text) if variables else []
        if all(_OWN_ANCHOR.fullmatch(f"{{{{{value}}}}}") for value in values):
            return False
    # A hook that writes no id hands the heading to a partial of the theme's.
    return bool(found.computed or found.patterns)
