"""Checks of tables whose cells GitHub would show wrongly, or not at all."""
