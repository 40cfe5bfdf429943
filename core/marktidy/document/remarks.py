"""Reads the wording of a comment: whether it calls text generated, and opens or closes a region."""

import re
from functools import lru_cache
from typing import NamedTuple

from marktidy.patterns import regex

# The tools that mark their regions by name alone.
_TOOLS = (
    r"tf docs|terraform docs|all contributors (?:list|badge)|\[\[\[cog|doc gen\b|automd\b"
    r"|action docs|auto docs?\b|autogen\b|mdat\b|embedme\b|^generator:"
)
# The patterns are for text in lower case, with spaces for hyphens and underscores.
_IS_GENERATED = (
    r"(?:auto|automatically|machine) ?generated|@generated|generated automatically"
    r"|\bgenerated (?:by|from|with|using|via|file|content|code|section|table|docs?)\b"
    r"|\b(?:is|was|are|were|been|begin|start|end|of):? generated\b"
    r"|^\W*generated\b|\b(?:file|gets) generated\b"
    r"|automatically (?:created|updated|built)|(?:created|updated|built) automatically"
    r"|自[动動]生成|自動的に生成|由.{1,30}生成|자동 ?생성"
    r"|automatisch (?:generiert|erzeugt|erstellt)|générée? automatiquement"
    r"|(?:generad|gerad|generat)[oa] autom[aá]ticamente|автоматически сгенер|сгенерирован"
)
_NOT_TO_BE_EDITED = (
    r"\b(?:do not|don.?t|never|(?:should|must) not be|not to be) (?:\w+ly |hand )?"
    r"(?:edit|modif|remove or modify|(?:change|touch)(?: this (?:file|page)|:|\W*$))"
    r"|^\W*no edit|\b(?:changes|edits)\b.{0,40} will be (?:overwritten|lost)"
    r"|nicht (?:manuell )?bearbeiten|ne pas (?:modifier|éditer)|\bnã?o (?:editar|modificar)"
    r"|(?:请勿|請勿|不要|禁止|勿)(?:手[动動工]|直接)?(?:编辑|編輯|修改)|編集(?:しないで|禁止)"
)
_CLAIM = regex(f"{_TOOLS}|{_IS_GENERATED}|{_NOT_TO_BE_EDITED}")
# Each claim holds one of these.
_STEMS = (
    *("generated", "edit", "modif", "change", "docs", "contributors", "[[[cog", "doc-gen"),
    *("auto", "mdat", "embedme", "generator", "touch", "overwritten", "bearbeiten", "édit"),
    *("генер", "生成", "생성", "编辑", "編輯", "編集", "修改"),
)
# A wish or a denial.
_NO_CLAIM = regex(
    r"^\W*(?:todo|fixme)\b|\b(?:not|no longer|(?:should|could|to) be) (?:\w+ )?(?:auto)?generated"
)
# Something in the page, and not the page: "Logo generated with…", "Do not edit the title".
_THING = (
    r"(?:logo|badge|image|picture|screenshot|icon|gif|diagram|chart|banner|title|anchor|link|id"
    r"|slug|token|sidebar)s?\b"
)
_ABOUT_A_THING = regex(
    rf"\b{_THING} (?:(?:is|was|are|were|below|above|auto|automatically) ?)*generated"
    rf"|\b(?:edit|modify) (?:the|this|these) {_THING}"
)
# A TOC is ours to refresh, whichever tool wrote it first.
_TOC = regex(r"\b(?:doc|markdown)?toc(?:stop)?\b|table of contents|^ts$|目[录錄次]")
_WHOLE_FILE = regex(
    r"\b(?:this|generated) (?:\w+ )?(?:file|page|document|readme)\b"
    r"|[本此该該]文[件档檔]|このファイル"
)
_PART = regex(r"\b(?:section|table|list|block|region|part|line|heading)\b")
_ALL_BELOW = regex(r"\b(?:below|after|beyond|past) (?:this|here)\b|\b(?:every|any)thing below")
_OPENS = regex(r"\b(?:begin|beginning|begins|start|starts)\b|\[\[\[cog")
_CLOSES = regex(r"^\W*(?:end|stop)\b|^/|: ?(?:end|stop)\b|\[end:|\b(?:ends?|stop)(?: here)?\W*$")
# In a marker's name: `BEGIN_DOCS`, `docs-start` or `DocsStart`.
_WORD_BORDER = regex(r"[-_]|(?<=Generated)(?=[A-Z])|(?<=[a-z])(?=(?:Start|End)\b)")
_FILLERS = frozenset({"begin", "start", "end", "ends", "stop", "of", "the", "here"})
# A longer comment is a template's instructions to the writer, of which only the start counts.
_MAX_LENGTH = 400

_FRONT_MATTER = r"(?P<fence>---|\+\+\+)\r?\n(?:(?!(?P=fence)|\.\.\.)[^\n]*+\n)*+(?P=fence)\r?\n"
_FIRST_COMMENT = regex(rf"\ufeff?(?:{_FRONT_MATTER}|)(?:\r?\n)*+<!--(?P<text>(?s:.*?))-->")


class Remark(NamedTuple):
    """What a comment says about the text around it."""

    # How far its claim reaches: over the "file", a "region", "all below", or the "next" element.
    # An "unsaid" one covers the file where it stands at the top. Without a claim this is empty.
    reach: str
    opens: bool
    closes: bool
    is_about_toc: bool
    # The words by which the two ends of a region are known as a pair.
    words: frozenset[str]


# Pages that were made from one template share their comments.
@lru_cache(maxsize=256)
def remark_of(comment: str) -> Remark:
    """What the text inside a comment's marks says."""
    text = " ".join(_WORD_BORDER.sub(" ", comment[:_MAX_LENGTH]).lower().split())
    # What a comment is about comes first in it: "This file is generated from the list in…".
    subject = text[: found.end()] if (found := _WHOLE_FILE.search(text)) else text
    closes, is_about_toc = bool(_CLOSES.search(subject)), bool(_TOC.search(subject))
    opens = not closes and bool(_OPENS.search(subject))
    if is_about_toc or not (may_claim(comment) and _CLAIM.search(text)) or _NO_CLAIM.search(text):
        reach = ""
    elif opens or closes:
        reach = "region"
    elif not found and _ABOUT_A_THING.search(subject):
        reach = "next"
    elif _ALL_BELOW.search(subject):
        reach = "all below"
    elif _PART.search(subject):
        reach = "next"
    else:
        reach = "file" if found else "unsaid"
    words = frozenset(re.findall(r"\w+", text)) - _FILLERS
    return Remark(reach, opens, closes, is_about_toc, words)


def may_claim(text: str) -> bool:
    """Whether the text has a word that a claim needs. A no is certain, and compiles no pattern."""
    text = text.lower()
    return any(stem in text for stem in _STEMS)


def opens_as_generated(text: str) -> bool:
    """Whether the text's first comment says that the whole file is generated. A yes is certain."""
    found = "<!--" in text and _FIRST_COMMENT.match(text)
    return bool(found and may_claim(found["text"]) and remark_of(found["text"]).reach == "file")
