"""Elements and attributes for what Markdown has and HTML lacks.

A page could use these names too, so the emitter trusts their content no more than any other.
"""

# The text is TeX.
INLINE_MATH = "marktidy-math"
DISPLAY_MATH = "marktidy-display-math"
# The `label` attribute pairs them.
FOOTNOTE = "marktidy-footnote"
FOOTNOTE_REFERENCE = "marktidy-footnote-reference"
# What the links to its `href` lead to, where that is not a heading.
ANCHOR = "marktidy-anchor"
# The `key` attribute picks one of `Place.markdown`.
MARKDOWN_BLOCK = "marktidy-block"
MARKDOWN_INLINE = "marktidy-inline"

# On a `pre`.
LANGUAGE = "data-marktidy-language"
# On a `blockquote`: one of ALERTS.
ALERT = "data-marktidy-alert"
ALERTS = ("note", "tip", "important", "warning", "caution")
