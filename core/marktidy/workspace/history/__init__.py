"""Git's history: what a project's files were, and where they went."""
