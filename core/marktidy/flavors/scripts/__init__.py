"""What can be learned from a site's JavaScript without running it."""
