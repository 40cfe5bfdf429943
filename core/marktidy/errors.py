"""The one exception that callers catch."""


class MarktidyError(Exception):
    """Input that marktidy refuses. The message is one line, written for the user."""


class SettingsError(MarktidyError):
    """A fault in settings or a configuration, which is none of the page that was being read."""


def counted(count: int, noun: str) -> str:
    """For messages: "1 cell", "1,200 cells"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
