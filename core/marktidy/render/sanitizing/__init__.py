"""What a document may put on a page, and the filter for its own HTML."""
