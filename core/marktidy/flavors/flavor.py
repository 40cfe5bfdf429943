"""What differs between the places that publish Markdown. Each default is GitHub's."""

import re
from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

from marktidy.flavors.mentions.table import Mentions
from marktidy.flavors.parts import Part, Source, included_or_unknown
from marktidy.flavors.routing.routes import RepositoryRoutes, Routes

TableParser = Literal[
    "cmark-gfm", "Python-Markdown", "kramdown", "Goldmark", "pulldown-cmark", "markdown-it"
]


def _with_hyphen(slug: str, count: int) -> str:
    return f"{slug}-{count}" if count else slug


class Anchors(NamedTuple):
    """How a heading gets its id, and which fragments lead to it."""

    # From the heading's text to its anchor, before duplicates are numbered.
    slug: Callable[[str], str]
    # The anchor to try after `count` tries for a slug were taken. None if duplicates share one.
    numbered: Callable[[str, int], str] | None = _with_hyphen
    # The kinds of piece whose text counts. An image's is its "description".
    pieces: frozenset[str] = frozenset({"text", "code", "math", "footnote"})
    # What a line break in an underlined heading counts as.
    line_break: str = "\n"
    # Whether `{#id}` sets an id.
    explicit_ids: bool = False
    # A pattern for an explicit id at the end of a heading. The first group holds the attributes.
    id_suffix: str = r" \{:? *+([^:{}\n][^{}\n]*+)\}\Z"
    # Which slugs give way to an `{#id}` of the same name.
    ids_displace: Literal["all", "those below", "none"] = "all"
    # Whether a numbered anchor passes over those that other headings have.
    avoids_taken: bool = True
    # A pattern for a line that sets the attributes, and so the id, of the heading that it touches.
    attribute_line: str | None = None
    # Whether `{.class}` directly after a link, code or emphasis in a heading is no text.
    inline_attributes: bool = False
    # Whether a known `:name:` becomes an emoji, which the slug leaves out.
    drops_emoji: bool = False
    # A pattern for the mark at the start of a code span that names its language, and is not shown.
    code_mark: str | None = None
    # Whether `&amp;` counts as the character, and not as it is written.
    decodes_entities: bool = True
    # Whether a heading written in HTML gets an anchor of its text.
    html_headings: bool = True
    # Whether the term of a definition list gets an anchor, which later headings must then avoid.
    terms: bool = False
    # A prefix that the site puts before every id. Links work without it, and in any letter case.
    prefix: str = ""
    # The fragments that lead somewhere in every page, though its source does not show it.
    generated: str | None = None
    # Makes the site's typographic replacements, such as dashes, in a heading's text outside code.
    typography: Callable[[str], str] | None = None
    # Normalizes a fragment and an anchor for comparison, where they need not be equal.
    compared_as: Callable[[str], str] | None = None
    # Whether `#Heading#Subheading` names one heading below another.
    has_paths: bool = False
    # An anchor in prose, such as a block's. The first group is its name.
    in_prose: str | None = None
    # A pattern for what the site replaces, and may add ids with: an include, a component.
    instructions: str | None = None
    # What those add. It is asked only about a fragment that is not among the page's own anchors.
    brought_in: Callable[[Source], Iterable[Part]] = included_or_unknown
    # The folder in which the source of a page's components is looked for.
    components: str = ""
    # Why the anchors are not known, as under a slug function of the site's own. No fragment is
    # then reported, and a TOC that has links is left as it is.
    unmodelled: str = ""


class Numbering:
    """Hands out a document's anchors in order, each one once."""

    def __init__(self, anchors: Anchors, explicit_ids: Iterable[str] = ()) -> None:
        self._numbered, self._displace = anchors.numbered, anchors.ids_displace
        # The anchors that more than one heading may want.
        self.contested = set(explicit_ids)
        self._taken = set(self.contested if self._displace == "all" else ())
        self._counts: dict[str, int] = {}
        self._avoids_taken = anchors.avoids_taken

    def fixed(self, explicit_id: str) -> str:
        if self._displace != "none":
            self._taken.add(explicit_id)
        return explicit_id

    def unique(self, slug: str) -> str:
        count, numbered = self._counts.get(slug, 0), self._numbered
        while (anchor := numbered(slug, count) if numbered else slug) in self._taken:
            self.contested.add(anchor)
            is_new_slug = slug not in self._counts or count > self._counts[slug]
            if not numbered or (is_new_slug and not self._avoids_taken):
                break
            count += 1
        self._counts[slug] = count
        self._taken.add(anchor)
        return anchor


class Syntax(NamedTuple):
    """What the site's parser reads besides GitHub's Markdown."""

    # A line, such as `!!! note`, whose content is indented by four. Group 1 is the line's prefix.
    indented_container: re.Pattern[str] | None = None
    # What reads the tables. `tables/other_parsers.py` knows where each differs from GitHub's.
    table_parser: TableParser = "cmark-gfm"
    # Whether a bare pipe in a code span stays in its table cell.
    pipes_in_code: bool = False
    # Whether `[[Page#Heading|text]]` is a link, and `![[file]]` an embed.
    wiki_links: bool = False
    # Whether a wiki link has its text first, as in `[[text|Page]]`.
    wiki_text_first: bool = False
    # Whether a quoted wiki link in the front matter is a link.
    front_matter_links: bool = False
    # Whether a page shows the text of a note that it embeds.
    embeds_notes: bool = False
    # The marks around styled text, as in `==marked==`: the opening one, the closing one, the tag.
    text_marks: tuple[tuple[str, str, str], ...] = ()
    # The runs of tildes that strike text out.
    strike_marks: tuple[str, ...] = ("~", "~~")
    # Whether `**` makes bold text also between a letter and punctuation, as in `**「強」**で`.
    loose_emphasis: bool = False
    # Whether `++ctrl+c++` is drawn as keys.
    keys: bool = False
    # A pattern for the names between colons that are the theme's icons.
    icons: str | None = None
    # A formula's delimiters besides dollars: the opening one, the closing one, and if it displays.
    math_delimiters: tuple[tuple[str, str, bool], ...] = ()
    # Whether every line end in a paragraph is a break.
    line_breaks: bool = False
    # Whether `^[text]` is a note.
    inline_notes: bool = False
    # Whether `![text|60](address)` sets a picture's size.
    picture_sizes: bool = False
    # A title in the text after a code block's opening fence. The last group that matches holds it.
    code_title: re.Pattern[str] | None = None
    # A comment that marks a line of code. See `render/sites/code_blocks.py` for its groups.
    code_comment: re.Pattern[str] | None = None
    # A language, and the start of those lines of its code blocks that the site hides.
    hidden_code: tuple[str, re.Pattern[str]] | None = None
    # The marks that keep the generator from running an example in code. They are not shown.
    code_escape: re.Pattern[str] | None = None
    # Whether a code span may start with its language, as in `#!python`.
    code_span_languages: bool = False
    # Whether `{ .class }` after a link, a picture, emphasis or a paragraph sets its attributes.
    attribute_lists: bool = False
    # Whether a link definition counts on any line of a paragraph, and not only at its start.
    loose_definitions: bool = False
    # A line that opens or closes a container, as `::: tip` does. Its groups are the line's
    # `prefix`, its `marks`, and in an opening line the container's `name` and `title`.
    container_fence: re.Pattern[str] | None = None
    # A line that is an instruction to the generator. Its first group is the line's prefix.
    code_line: re.Pattern[str] | None = None
    # An instruction to the generator within a line: a shortcode, an expression or an include.
    code_span: re.Pattern[str] | None = None
    # The tags around lines that are no Markdown: Hugo's and Jekyll's `highlight`. The group
    # `closes` matches in the second, and `either` in one that may be both.
    raw_tag: str = r"\{(?:\{[<%]|%-?)\s*(?P<closes>/\s*|end)?highlight\b"
    # A line of HTML that Markdown may directly follow. Its first group is the line's prefix.
    tag_line: re.Pattern[str] | None = None
    # The line of a definition under its term, up to the colon. It holds lines indented by four.
    description: re.Pattern[str] | None = None
    # Whether a table's header may have fewer cells than its delimiter row.
    pads_header: bool = False
    # Whether `:tea:` is drawn as an emoji.
    emoji: bool = True
    # Whether a quote is an alert also with a title, with another name or inside something.
    loose_alerts: bool = False
    # Whether a letter or a digit in a task's box is a state too, as in `[i]`.
    lettered_tasks: bool = False
    # Whether `#Title` is a heading.
    tight_headings: bool = False
    # Whether the page is MDX: tags are JSX, `import` and `{…}` are code, indentation makes no code,
    # and an HTML comment or a bare `{` or `<` fails the build.
    mdx: bool = False
    # A pattern for the labels of references that a plugin or an appended file defines.
    labels: str | None = None
    # A pattern for the instructions (see `Anchors`) that bring in more definitions.
    includes: str | None = None
    # Whether a page's scripts, styles and components are the site's own, and so no findings.
    trusts_html: bool = False
    # The URL schemes that the site handles itself, whose links are therefore no findings.
    schemes: frozenset[str] = frozenset()

    @property
    def has_blocks(self) -> bool:
        """Whether the site's block syntax differs from GitHub's at all."""
        return bool(self.indented_container or self.container_fence or self.code_line)


class Spelling(NamedTuple):
    """How to write what every site can show, but each in its own way."""

    # The least by which a list item's content is indented. 0 is the width of its marker.
    list_indent: int = 0
    # What stands at the end of a line to break it.
    hard_break: str = "\\"
    # The mark that opens a note or a warning: ">" for GitHub's alerts, "!!!" or ":::".
    admonition: str = ">"
    # The site's names for GitHub's note, tip, important, warning and caution, in that order.
    admonition_names: tuple[str, ...] = ("note", "tip", "important", "warning", "caution")
    # Whether an MDX site reads `$…$` as math. If not, the braces in a formula fail its build.
    mdx_math: bool = False
    # Finds each character that is text to GitHub and syntax to the site, and so needs an escape.
    reserved: str | None = None
    # What the generator would run even in code, and the template that makes it an example.
    template_in_code: tuple[str, str] | None = None
    # The only characters that a backslash escapes. With None, that is all punctuation.
    backslash_escapes: str | None = None
    # Whether `~~text~~` is struck out.
    strikethrough: bool = True
    # Whether two lists or quotes with only blank lines between them become one.
    joins_touching_lists: bool = False
    # Whether a block in a list item needs blank lines around it, unless it is a sublist.
    items_need_blank_lines: bool = False
    # Whether a heading loses a final `#` even where no space stands before it, as in `C#`.
    strips_final_hash: bool = False
    # Whether Markdown inside HTML is read only in a tag that has `markdown="1"`.
    needs_markdown_attribute: bool = False
    # Whether Markdown inside HTML is read at all, and a fence inside a list, a quote or a note.
    markdown_in_html: bool = True
    nested_fences: bool = True
    # Whether the site leaves out every tag, and the text in a block of HTML.
    drops_html: bool = False


class Flavor(NamedTuple):
    # The flavor's name as settings spell it, and its title as messages do.
    name: str
    title: str
    anchors: Anchors
    syntax: Syntax = Syntax()
    spelling: Spelling = Spelling()
    routes: Routes = RepositoryRoutes()
    mentions: Mentions = Mentions()
    # The files that the site's configuration was read from.
    configuration: tuple[str, ...] = ()
    # Whether a file in the site's folder is written for it, by its path and its text.
    # With None, all are.
    takes: Callable[[str, str], bool] | None = None
    # For the flavor of a `.mdx` page, the flavor of its site's other pages.
    of_markdown: "Flavor | None" = None
