"""Quick fixes that do more than edit the place of their finding."""
