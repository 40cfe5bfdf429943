"""What Git keeps beside the files: its index, remotes, attributes and patterns to ignore."""
