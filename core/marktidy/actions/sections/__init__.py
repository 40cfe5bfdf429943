"""The actions that move, promote and number sections."""
