"""What a dead link was meant to lead to, and the edit that mends it. Start at `advice.py`."""
