"""The actions that insert, adopt and refresh a table of contents."""
