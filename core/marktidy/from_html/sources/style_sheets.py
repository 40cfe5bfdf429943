"""The numbered classes that hold bold and italics in Excel, macOS and Google Docs' export."""

from marktidy.from_html.page import Page, classes_of, head_of
from marktidy.patterns import regex

_GENERATED_CLASS = regex(r"(?:xl|font|ul|[cspPT])[0-9]{1,6}")
_RULE = regex(rf"\s*[a-z]*\.({_GENERATED_CLASS.pattern})\s*\{{([^{{]{{0,1000}})")


def inline_generated_classes(page: Page) -> None:
    names = set(filter(_GENERATED_CLASS.fullmatch, page.classes))
    if not names:
        return
    # Pygments has such classes too, but always under a parent: `.highlight .c1`.
    rules = {
        found[1]: found[2]
        for sheet in (*head_of(page.document).select("style"), *page.with_tag(("style",)))
        for rule in sheet.text.replace("<!--", "").split("}")
        if (found := _RULE.fullmatch(rule))
    }
    if names.isdisjoint(rules):
        return
    for element in page.body.select("[class]"):
        if styles := [rules[name] for name in classes_of(element)[:8] if name in rules]:
            element.attrs["style"] = ";".join([*styles, element.attr("style") or ""])
    page.read_styles()
