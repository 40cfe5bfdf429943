"""LibreOffice Writer and Calc."""

from marktidy.from_html.page import Page


def tidy_libreoffice(page: Page) -> None:
    if not page.generator.startswith(("LibreOffice", "OpenOffice")):
        return
    page.word_processor_text = [page.body]
    # Calc shows a cell's comment only under the pointer.
    page.body.remove("comment")
    for paragraph in page.body.select("li > p"):
        paragraph.tag = "div"
    # Calc states what a column does anyway.
    for cell in page.body.select("td[align=left]"):
        del cell.attrs["align"]
