"""Writes the parser's events as HTML."""
