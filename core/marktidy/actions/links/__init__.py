"""Renames and moves, with the edits that keep links leading where they did."""
