"""Google Docs: its bold wrapper that is not bold, and its check lists."""

from marktidy.from_html.page import Page, outermost, texts_in
from marktidy.from_html.sources.check_lists import check_box
from marktidy.html.tree import Element
from marktidy.patterns import regex

# Docs writes no line end in text, so these are a formatter's.
_INDENTATION = regex(r"\A\n\t*|\n\t*\Z")


def tidy_google_docs(page: Page) -> None:
    if not any("font-" in (one.attr("style") or "") for one, _ in page.styled):
        return
    tasks = []
    for wrapper in outermost(page.body.select("[id^=docs-internal-guid]")):
        if wrapper.tag == "b":
            wrapper.tag = "span"
        for text in texts_in(wrapper):
            if "\n" in (data := text.data):
                text.data = _INDENTATION.sub("", data).replace("\n", " ")
        page.word_processor_text.append(wrapper)
        tasks += wrapper.select("li[role=checkbox]")
    for item in tasks:
        _make_task(item)
    if tasks:
        page.read_styles()


def _make_task(item: Element) -> None:
    item.remove("img[aria-roledescription=checkbox]")
    is_done = item.attr("aria-checked") == "true"
    item.insert(0, check_box(is_done))
    if is_done:
        # Docs strikes out what is done; the box says as much.
        for element in (item, *item.select("[style*=line-through]")):
            element.attrs["style"] = (element.attr("style") or "").replace("line-through", "none")
