"""The actions that make, align, edit and export a table."""
