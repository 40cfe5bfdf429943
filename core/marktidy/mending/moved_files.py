"""Evidence from history: the file that a link named was moved, or the link's own page was."""

from pathlib import PurePosixPath

from marktidy.flavors.routing.routes import joined
from marktidy.mending.lead import Lead, without_base
from marktidy.mending.link_history import LinkHistory
from marktidy.mending.moved_sections import section_followed
from marktidy.workspace.history.timeline import HEAD, MOST_COMMITS


def moved_file(history: LinkHistory) -> Lead | None:
    """Where the file is now, or that it was deleted. None if the link never named one."""
    for age, page in history.lifetime:
        for file in history.files_named(age, page):
            if lead := _followed(history, file, age, page):
                return lead
    page = history.resolver.page
    if history.origin:
        age, origin = history.origin
        for file in history.files_named(age, origin):
            if moved := history.past.fate(file, age).path:
                return Lead(moved, f"The link came from another page {history.past.when(age - 1)}.")
    for age in sorted({HEAD, *(age for age, _ in history.lifetime[-1:])}):
        if len(files := history.files_named_anywhere(age)) == 1:
            return _followed(history, files[0], age, page)
    # The link may have been copied, or written on a branch, after its file had moved.
    return moved_within(history, MOST_COMMITS)


def moved_within(history: LinkHistory, commits: int) -> Lead | None:
    """Where the file went that last stood at the link's path, within so many commits."""
    page = history.resolver.page
    for age in history.past.timeline.ages(growth=0.15, oldest=commits):
        for file in history.files_named(age, page):
            if lead := _followed(history, file, age, page):
                return lead if lead.file else None
    return None


def moved_from_another_base(history: LinkHistory) -> Lead | None:
    """Where the file went, for a link that also counts from a folder above its page."""
    past, link = history.past, history.link
    tail = without_base(link.address.path)
    # Many folders have had a file of any one name.
    if "/" not in tail or link.address.is_full or not history.lifetime:
        return None
    age, page = history.lifetime[-1]
    paths = (joined(folder.as_posix(), tail) for folder in PurePosixPath(page).parents)
    found = [path for path in paths if past.exists(age, path)]
    if len(found) != 1:
        return None
    path, changed, _ = past.fate(found[0], age)
    if path is None or changed is None:
        return None
    return Lead(path, f"It was renamed {past.when(changed)}.")


def _followed(history: LinkHistory, file: str, age: int, page_then: str) -> Lead | None:
    past, fragment = history.past, history.link.address.fragment
    path, changed, is_split = past.fate(file, age)
    if path is None:
        assert changed is not None
        # One section may have outlived its page.
        section = fragment and section_followed(history, file, fragment, changed + 1)
        if section and section.file:
            return section
        return Lead(None, f"It was deleted {past.when(changed)}.")
    if changed is not None and is_split and not fragment:
        return Lead(path, f"It was split, and renamed {past.when(changed)}.", is_certain=False)
    if changed is not None:
        return Lead(path, f"It was renamed {past.when(changed)}.")
    if page_then == history.resolver.page:
        return None
    left = past.fate(page_then, age).age
    return Lead(path, "This page was moved" + ("." if left is None else f" {past.when(left)}."))
