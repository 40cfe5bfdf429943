"""What the filter reports."""

from typing import Literal, NamedTuple

from marktidy.document import Span


class Leak(NamedTuple):
    """A piece of leaked markup. Lines and columns count from 0, in the text as it came."""

    kind: Literal["tag", "citation", "call"]
    # The markup itself, or the first tag of a call.
    text: str
    span: Span
    # The span, with its line where that holds nothing else.
    removal: Span

    @property
    def code(self) -> str:
        return f"leaked-{self.kind}"

    @property
    def message(self) -> str:
        what = {"tag": "Stray protocol tag", "citation": "Citation residue", "call": "Tool call"}
        shown = "".join(character for character in self.text if character.isprintable())
        return f"{what[self.kind]} leaked by an assistant: {shown}"
