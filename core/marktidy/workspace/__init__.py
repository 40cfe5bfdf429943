"""All that touches the disk: settings, sites, walking, the index of pages, reading and writing."""
