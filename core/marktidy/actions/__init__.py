"""What users ask for. `menu.py` has the table of those that are commands."""
