"""One module for each place that publishes Markdown: a site generator, GitHub or GitLab."""
