"""Shows a site's own syntax, such as admonitions, components and embedded notes."""
