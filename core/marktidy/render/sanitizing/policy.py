"""What a document may put on a page. The renderer and the diagnostics both judge by this."""


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


BLOCK_TAGS = _names(
    "address article aside blockquote center details div dl figure footer h1 h2 h3 h4 h5 h6 "
    "header nav ol pre section table ul"
)
# These need no end tag, so one left open says nothing about the blocks below it.
SELF_ENDING_TAGS = _names(
    "br caption col colgroup dd dt hr img li p rp rt source tbody td tfoot th thead tr wbr"
)
TAGS = (
    BLOCK_TAGS
    | SELF_ENDING_TAGS
    | _names(
        "a abbr b bdi bdo big cite code del dfn em figcaption font i ins kbd mark picture q ruby "
        "s samp small span strike strong sub summary sup time tt u var"
    )
)

_COMMON = _names("align dir id lang title")
_CELL = _names("colspan height nowrap rowspan scope valign width")
_BY_TAG = {
    "a": _names("href name"),
    "br": _names("clear"),
    "col": _names("span width"),
    "colgroup": _names("span width"),
    "details": _names("open"),
    "img": _names("alt height hspace src vspace width"),
    "li": _names("value"),
    "ol": _names("reversed start type"),
    "source": _names("media srcset"),
    "table": _names("width"),
    "td": _CELL,
    "th": _CELL,
    "time": _names("datetime"),
    "tr": _names("valign"),
}
ATTRIBUTES = {tag: _COMMON | _BY_TAG.get(tag, frozenset()) for tag in TAGS}
