"""One module per feature. Each registers its handlers, and holds no Markdown logic."""

from importlib import import_module

from marktidy_lsp.server import Server

_FEATURES = (
    "lifecycle",
    "configuration",
    "sync",
    "formatting",
    "diagnostics",
    "renamed_headings",
    "code_actions",
    "commands",
    "keys",
    "place",
    "paste",
    "outline",
    "folding",
    "completion",
    "navigation",
    "rename",
    "moving",
    "project_index",
    "project_check",
    "flavor",
    "preview",
    "clear_history",
)


def register_all(server: Server) -> None:
    for name in _FEATURES:
        import_module(f"{__name__}.{name}").register(server)
