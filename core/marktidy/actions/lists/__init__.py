"""The actions on list items, and what Enter does in a list."""
