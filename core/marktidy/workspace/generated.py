"""The one answer to which text is not the writer's, and so is never changed unasked."""

from marktidy.document import Document
from marktidy.document.generated import generated_lines
from marktidy.workspace.git.attributes import is_generated_or_vendored


def lines_of_others(document: Document) -> list[range]:
    """The ranges that are generated or vendored, by the page's comments or by Git's attributes."""
    if document.path and is_generated_or_vendored(document.path):
        return [range(len(document.lines))]
    return generated_lines(document)
