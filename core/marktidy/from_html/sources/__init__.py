"""What each application or site does to HTML, and how to turn it back into plain HTML."""

from collections.abc import Callable

from marktidy.from_html.page import Page
from marktidy.from_html.sources import (
    callouts,
    code_blocks,
    documentation,
    flat_lists,
    footnotes,
    formulas,
    google_docs,
    hidden,
    images,
    inner_links,
    list_layout,
    monospace,
    notion,
    redirects,
    roles,
    style_sheets,
    styles,
    word,
    word_processors,
)

CLEAN_UPS: tuple[Callable[[Page], None], ...] = (
    # These read what is about to be removed as hidden.
    formulas.find_formulas,
    style_sheets.inline_generated_classes,
    hidden.remove_hidden,
    footnotes.find_footnotes,
    documentation.tidy_documentation,
    google_docs.tidy_google_docs,
    word.tidy_word,
    flat_lists.nest_flat_lists,
    notion.tidy_notion,
    roles.apply_roles,
    callouts.find_callouts,
    monospace.find_monospace_blocks,
    # Code is plain text from here on, so that its colours do not become emphasis.
    code_blocks.tidy_code_blocks,
    word_processors.tidy_spacing,
    styles.apply_styles,
    inner_links.find_link_targets,
    styles.remove_spans,
    list_layout.tighten_lists,
    list_layout.join_sublists,
    list_layout.split_renumbered_lists,
    images.find_real_images,
    redirects.unwrap_redirects,
)
