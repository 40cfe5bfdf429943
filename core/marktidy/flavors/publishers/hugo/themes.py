"""What the common themes do, for the many sites that fetch theirs only when they are built."""

import re
from typing import NamedTuple


class Theme(NamedTuple):
    """A common theme, which has no pages of its own. All fields but the last are patterns."""

    # Its name in `theme`, or the end of its module's path.
    name: str
    # The shortcodes that add no id, or only one of `ids` or of their parameters.
    plain: str
    # The ids that its layouts and its plain shortcodes make.
    ids: str
    # Its static files.
    static: str
    # The layouts that make ids of a site's data.
    listing_layouts: str = ""
    # Whether its render hooks look for the page or the picture that a link names.
    has_hooks: bool = True


_ICONS = r"(?:favicon|android-chrome|apple-touch-icon)[\w-]*\.\w+"
_THEMES = (
    Theme(
        r"docsy(?:/theme|/dependencies)?",
        plain=r"alert|blocks/[\w-]+|card(?:-code|pane)?|comment|conditional-text|iframe|imgproc"
        r"|_param|pageinfo|tab(?:pane)?",
        ids=r"(?:td|tabs)-.*|main_navbar|iframe-id",
        static=r"(?:css|js|favicons|webfonts)/.*",
        listing_layouts="swagger",
        has_hooks=False,
    ),
    Theme(
        "hextra",
        plain=r"asciinema|badge|callout|cards?|details|(?:filetree|hextra)/[\w-]+|icon|pdf|steps"
        r"|tabs?|term",
        ids=r"tabs-.*|content|backToTop",
        static=rf"{_ICONS}|images/logo[\w-]*\.svg",
        listing_layouts="glossary|archives",
    ),
    Theme(
        "(?:hugo-)?book",
        plain="asciinema|badge|button|card|columns|details|expand|hint|i18n|image|section|steps|tabs?",
        ids=r"(?:book|tabs)-.*|(?:menu|toc)-control",
        static=rf"{_ICONS}|(?:asciinema|katex|svg)/.*|[\w.-]+\.m?js",
    ),
    Theme(
        "(?:hugo-theme-)?(?:re)?learn",
        plain="attachments|badge|button|callout|cards?|children|details|expand|icon|notice"
        "|resources|siteparam|tabs?|tree",
        ids=r"R-.*|[a-z]",
        static=r"(?:css|js|fonts|webfonts)/.*",
    ),
    Theme(
        "congo",
        plain="alert|badge|button|icon|lead|profile|screenshot",
        ids="main-content|the-top",
        static=_ICONS,
    ),
    Theme(
        "(?:hugo-)?papermod",
        plain="collapse|inTextImg|ltr|rtl",
        ids="menu|theme-toggle|top-link",
        static=_ICONS,
        listing_layouts="archives|search",
        has_hooks=False,
    ),
    # Libraries that themes import.
    Theme("twbs/bootstrap|font-awesome", "", "", static=r"webfonts/.*", has_hooks=False),
)


def known_theme(name: str) -> Theme | None:
    """The theme that a name or a module's path, such as `github.com/a/congo/v2`, stands for."""
    fitting = (
        theme for theme in _THEMES if re.fullmatch(rf"(?i)(?:.*/)?(?:{theme.name})(?:/v\d+)?", name)
    )
    return next(fitting, None)
