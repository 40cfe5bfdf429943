"""Links within and between pages: where they lead, and how to keep them leading there."""
