"""Draws text that is not prose: highlighted code, formulas and diagrams."""
