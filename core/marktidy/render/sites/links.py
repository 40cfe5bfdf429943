"""Pictures whose size a site's syntax sets, and Obsidian's links, as Markdown or HTML."""

from urllib.parse import quote

from marktidy.document.inline.inlines import Inline
from marktidy.flavors import Flavor
from marktidy.flavors.flavor import Syntax
from marktidy.patterns import regex
from marktidy.render.fragments import Replacement
from marktidy.render.sanitizing.embedded_html import OWN_CLASS
from marktidy.render.sites.components import as_text, attributes_in, picture_html
from marktidy.render.sites.text_marks import ATTRIBUTE_LIST
from marktidy.workspace.local_files import IMAGE_TYPES

_EXTENSION = regex(r"\.[a-zA-Z]\w{0,5}\Z")
# `text|60` or `60x40`. In a table the pipe is escaped.
_SIZED = regex(r"(?:(?P<alt>.*?)\\?\| *)?(?P<width>[0-9]{1,5})(?:x(?P<height>[0-9]{1,5}))?")


def sized_picture(text: str, image: Inline, syntax: Syntax) -> Replacement | None:
    """The HTML for `![text|60](address)` or `![text](address){ width=60 }`."""
    # Braces stand for a site's code, which has a replacement of its own.
    if "\n" in text[image.start : image.end] or "{" in image.address:
        return None
    description = text[image.start + 2 : image.text_end]
    own = {"src": image.address, "alt": description, "title": image.title}
    if syntax.picture_sizes and (size := _SIZED.fullmatch(description)):
        return image.start, image.end, picture_html(own | size.groupdict(""))
    if syntax.attribute_lists and (listed := ATTRIBUTE_LIST.match(text, image.end)):
        return image.start, listed.end(), picture_html(attributes_in(listed[0][1:-1]) | own)
    return None


def wiki_link(written: str, inline: Inline, flavor: Flavor, strict: bool) -> str:
    """The Markdown or HTML for `[[a link]]` or `![[an embed]]`."""
    path, mark, fragment = (part.strip() for part in inline.address.partition("#"))
    first, _, label = written[:-2].partition("|")
    if flavor.syntax.wiki_text_first:
        # After a picture's name come its options.
        label = first[2:].removesuffix("\\") if label and inline.kind == "wiki" else ""
    label = label.strip()
    file = path if _EXTENSION.search(path) or not path else f"{path}.md"
    anchor = fragment if fragment[:1] == "^" else flavor.anchors.slug(fragment.rpartition("#")[2])
    address = quote(file, errors="replace") + mark + quote(anchor, errors="replace")
    if flavor.syntax.wiki_text_first and path.startswith(("https://", "http://")):
        address = quote(inline.address.strip(), safe=":/?#&=%", errors="replace")
    if inline.kind == "embed" and path.lower().endswith(tuple(IMAGE_TYPES)):
        if (size := _SIZED.fullmatch(label)) and not strict:
            return picture_html(size.groupdict("") | {"src": address, "alt": size["alt"] or path})
        return f"![{as_text(label or path)}]({address})"
    name = " > ".join(filter(None, (path, *fragment.split("#"))))
    link = f"[{as_text(label or name)}]({address})"
    is_note = inline.kind == "embed" and not strict
    return f'<span {OWN_CLASS}="embed">{link}</span>' if is_note else link
