"""Turns lines into blocks with comrak, and parses again only around an edit."""
