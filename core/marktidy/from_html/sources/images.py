"""The real address of a picture that loads lazily or comes in several sizes, and other media."""

from itertools import islice

from marktidy.from_html.css import style_of
from marktidy.from_html.page import Page, element_before, parent_of, replace
from marktidy.html.tree import Element, Text, parse_html
from marktidy.patterns import regex

_LAZY_SOURCES = (
    # GitHub shows a picture through its own proxy.
    "data-canonical-src",
    "data-src",
    "data-lazy-src",
    "data-original",
    "data-actualsrc",
    "data-original-src",
    "data-lazy",
)
_LAZY_SOURCE_SETS = ("data-srcset", "data-lazy-srcset")
# An address may hold commas, so only one at its end separates candidates.
_CANDIDATE = regex(r"([^\s,]\S*+)(?:(?<=,)|\s*+(?:([0-9]+(?:\.[0-9]+)?)[wx])?[^,]*)")
_PLACEHOLDER = regex(r"(?:placeholder|blank|spacer|transparent|loading|lazy)[\w-]{0,20}\.\w+$")
_PICTURE_ADDRESS = regex(r"(?:https?:)?/[^\s?]+\.(?:png|jpe?g|gif|webp|avif|svg)(?:\?\S*)?")
_PLAYER = regex(r"(?:https?:)?//(?:player\.[\w.]+|www\.(?:youtube[\w-]*|loom)\.com/embed)/")
_LONGEST_FALLBACK = 10_000
_LONGEST_PLACEHOLDER = 2000
_SPACER = regex(r"(?:^|/)(?:spacer|cleardot|(?:blank|clear|pixel|transparent|1x1)(?=\.gif))\.\w+$")
_HAIRLINE = regex(r"(?<![\w-])(?:width|height)\s*:\s*[01](?:px)?\s*(?:;|!|$)")
_EMOJI_CLASS = regex("emoji|goomoji|smiley|emoticon")
_SHORTCODE = regex(r"(?::[\w+-]+:)+")
# Sets of emoji name each file by its code points.
_CODE_POINTS = regex(r"/((?:1f[0-9a-f]{3}|[23][0-9a-f]{3})(?:-1?[0-9a-cf][0-9a-f]{3})*)(?:@2x)?\.")


def read_noscript_pictures(page: Page) -> None:
    """Gives a placeholder the address of the picture that stands in for it without scripts."""
    for fallback in page.with_tag(("noscript",)):
        image = element_before(fallback)
        if image is None or image.tag != "img" or not _has_placeholder(image):
            continue
        # To a browser that runs scripts, the content is text.
        if real := parse_html(fallback.text[:_LONGEST_FALLBACK]).select_one("img[src]"):
            image.attrs["src"] = real.attr("src") or ""


def link_to_players(page: Page) -> None:
    """Leaves a link in place of an embedded video player. Other frames are seldom content."""
    for frame in page.with_tag(("iframe",)):
        if _PLAYER.match(frame.attr("src") or "") and not style_of(frame).hidden:
            _link_to_media(frame)


def find_real_images(page: Page) -> None:
    for element in page.with_tag(("img", "video", "audio")):
        if element.tag != "img":
            _link_to_media(element)
        elif emoji := _emoji_of(element):
            replace(element, Text(emoji))
        elif source := _lazy_source(element) or _source_for_placeholder(element):
            element.attrs["src"] = source
        elif _is_spacer(element):
            element.extract()


def _is_spacer(image: Element) -> bool:
    """Whether the picture only makes room, or counts the page's readers."""
    thin_sides = [image.attr(side) in ("0", "1") for side in ("width", "height")]
    if (image.attr("alt") or "").strip():
        return all(thin_sides)
    is_named = _SPACER.search((image.attr("src") or "")[-100:])
    return any(thin_sides) or bool(is_named or _HAIRLINE.search(image.attr("style") or ""))


def _emoji_of(image: Element) -> str:
    """The character that the picture stands for or else its shortcode, if it is an emoji."""
    description = image.attr("alt") or ""
    if not _EMOJI_CLASS.search(" ".join([image.attr("class") or "", *image.attrs])):
        return ""
    if not description.isascii():
        return description
    if named := _CODE_POINTS.search((image.attr("src") or "")[-100:]):
        return "".join(chr(int(code, 16)) for code in named[1].split("-"))
    return description if _SHORTCODE.fullmatch(description) else ""


def _lazy_source(image: Element) -> str | None:
    return next(filter(None, map(image.attr, _LAZY_SOURCES)), None)


def _has_placeholder(image: Element) -> bool:
    source = (image.attr("src") or "").strip()
    is_inline = source.startswith("data:") and len(source) < _LONGEST_PLACEHOLDER
    return not source or is_inline or _PLACEHOLDER.search(source[-100:]) is not None


def _source_for_placeholder(image: Element) -> str | None:
    if not (_has_placeholder(image) or any(map(image.attr, _LAZY_SOURCE_SETS))):
        return None
    picture = parent_of(image)
    near = islice(picture.descendants, 16) if picture and picture.tag == "picture" else ()
    others = [one for one in near if type(one) is Element and one.tag == "source"]
    for element in (image, *others):
        for source_set in filter(None, map(element.attr, (*_LAZY_SOURCE_SETS, "srcset"))):
            candidates = _CANDIDATE.findall(source_set)
            if candidates := [one for one in candidates if not one[0].startswith("data:")]:
                largest: str = max(candidates, key=lambda one: float(one[1] or 1))[0]
                return largest.rstrip(",")
    # Each script that loads pictures has an attribute of its own.
    values = (image.attr(name) or "" for name in image.attrs if name.startswith("data-"))
    is_drawn = (image.attr("src") or "data:image/svg").startswith("data:image/svg")
    return next(filter(_PICTURE_ADDRESS.fullmatch, values), None) if is_drawn else None


def _link_to_media(player: Element) -> None:
    inner = player.select_one("source[src]")
    if source := player.attr("src") or (inner and inner.attr("src")):
        name = player.attr("title") or ("audio" if player.tag == "audio" else "video")
        replace(player, Text(" "), Element("a", {"href": source}, [Text(name)]), Text(" "))
