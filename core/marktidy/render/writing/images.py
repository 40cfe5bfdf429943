"""Images, whether written in Markdown or in HTML."""

from html import escape

from marktidy.html.addresses import image_kind
from marktidy.render.options import Options


def image_html(attributes: dict[str, str], options: Options) -> str:
    """An `img`, or what stands in for one that must not load."""
    others = dict(attributes)
    address = others.pop("src", "")
    if source := source_attribute("src", address, options):
        return f"<img{source}{attributes_html(others)} />"
    return placeholder(address, attributes.get("alt", ""), options)


def placeholder(address: str, description: str, options: Options) -> str:
    text = escape(description, quote=False)
    if image_kind(address) == "blocked":
        return text
    tag = "em" if options.strict else "span"
    return f'<{tag} class="remote-image" title="{escape(address)}">{text or "image"}</{tag}>'


def source_attribute(name: str, address: str, options: Options) -> str:
    """The attribute that loads `address`, with a space before it. Empty where it must not load."""
    kind = image_kind(address)
    if kind == "blocked" or (kind == "remote" and not options.remote_images):
        return ""
    if kind == "local" and options.live:
        name = f"data-{name}"
    elif kind == "local" and options.local_image:
        address = options.local_image(address)
    return attributes_html({name: address})


def attributes_html(attributes: dict[str, str]) -> str:
    return "".join(f' {name}="{escape(value)}"' for name, value in attributes.items())
