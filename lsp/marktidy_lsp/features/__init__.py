"""One module per feature. Each registers its handlers, and holds no Markdown logic."""

from marktidy_lsp.features import (
    clear_history,
    code_actions,
    commands,
    completion,
    configuration,
    diagnostics,
    flavor,
    folding,
    formatting,
    keys,
    lifecycle,
    moving,
    navigation,
    outline,
    paste,
    place,
    preview,
    project_check,
    project_index,
    rename,
    renamed_headings,
    sync,
)
from marktidy_lsp.server import Server

_FEATURES = (
    lifecycle,
    configuration,
    sync,
    formatting,
    diagnostics,
    renamed_headings,
    code_actions,
    commands,
    keys,
    place,
    paste,
    outline,
    folding,
    completion,
    navigation,
    rename,
    moving,
    project_index,
    project_check,
    flavor,
    preview,
    clear_history,
)


def register_all(server: Server) -> None:
    for feature in _FEATURES:
        feature.register(server)
