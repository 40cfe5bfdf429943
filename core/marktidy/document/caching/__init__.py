"""Keeps what was computed from a document for as long as it is true."""
