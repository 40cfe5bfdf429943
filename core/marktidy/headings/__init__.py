"""A document's headings: their text, their anchors and their sections."""
