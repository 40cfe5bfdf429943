"""Shows in a note the notes that it embeds, one level deep. The writer leaves a link for each."""

import re
from html import escape, unescape
from pathlib import Path
from urllib.parse import unquote

from marktidy.document import Document
from marktidy.document.inline.definitions import (
    addresses_by_label,
    context_for,
    definitions,
    footnote_references,
)
from marktidy.errors import MarktidyError
from marktidy.links.targets import targets
from marktidy.patterns import regex
from marktidy.render.linked_files import LinkedFiles
from marktidy.render.options import Options
from marktidy.render.sections import Rendering
from marktidy.workspace.local_files import version_of

# Past this, the embeds of a section stay links.
_MAX_CHARACTERS = 5_000_000
_EMBED = regex(r'<span class="embed">(<a href="([^"]*)">[^<]*</a>)</span>')
_TAG = regex(r"""<(?:a|img|source)(?: [\w-]++="[^"]*+")++""")
_ADDRESS = regex(r' (href|(?:data-)?src(?:set)?)="([^"]*)"')
_ID = regex(r'(<\w+[^<>]*?) id="[^"]*"')


class Embeds:
    """The embedded notes of one page, each rendered once until it changes."""

    def __init__(self, options: Options) -> None:
        self.options = options
        # By address: what tells one state of the note from the next, and its HTML.
        self._notes: dict[str, tuple[object, str]] = {}

    def with_notes(self, html: str, linked_files: LinkedFiles) -> str:
        room = _MAX_CHARACTERS

        def note(embed: re.Match[str]) -> str:
            nonlocal room
            address = unescape(embed[2])
            if room > 0 and address not in self._notes:
                state = _state_of(linked_files.page(address), linked_files)
                self._notes[address] = state, self._html_of(address, linked_files)
            content = self._notes[address][1] if room > 0 else ""
            room -= len(content)
            return f'<div class="embed">{embed[1]}{content}</div>' if content else embed[0]

        return _EMBED.sub(note, html)

    def forget_changed(self, linked_files: LinkedFiles) -> bool:
        """Drops the notes that were created, changed or deleted. Returns whether there were any."""
        changed = [
            address
            for address, (state, _) in self._notes.items()
            if _state_of(linked_files.page(address), linked_files) != state
        ]
        for address in changed:
            del self._notes[address]
        return bool(changed)

    def _html_of(self, address: str, linked_files: LinkedFiles) -> str:
        if not (linked_files.snapshot and (path := linked_files.page(address))):
            return ""
        try:
            whole = linked_files.snapshot.document(path.as_posix())
            lines = _lines_named(whole, unquote(address.partition("#")[2]))
            settings = linked_files.snapshot.project.settings_of(path.as_posix())
            part = Document(_standing_alone(whole, lines), settings)
            part.use_flavor(whole.flavor)
            # Its pictures are embedded below, once their addresses are the host's.
            options = self.options._replace(is_embedded=True, local_image=None)
            sections = Rendering().update(part, options)
        except MarktidyError:
            return ""

        def from_host(attribute: re.Match[str]) -> str:
            name, address = attribute[1], linked_files.address_from(path, unescape(attribute[2]))
            if name != "href" and self.options.local_image:
                address = self.options.local_image(address)
            return f' {name}="{escape(address)}"'

        # Links within the host lead to its own headings.
        html = _ID.sub(r"\1", "".join(section.html for section in sections))
        return _TAG.sub(lambda tag: _ADDRESS.sub(from_host, tag[0]), html)


def _standing_alone(note: Document, lines: range) -> str:
    """The text of the lines, with the definitions and footnotes that they need."""
    text, defined = "\n".join(note.lines[lines.start : lines.stop]), addresses_by_label(note)
    of_links = {label: defined[label] for label in defined if not label.startswith("^")}
    used = {
        label
        for block, labels in footnote_references.everywhere(note)
        if block.start in lines
        for label in labels
    }
    footnotes = [found.block for label, found in definitions(note).items() if label in used]
    text += "".join(
        f"\n\n{block.source}"
        for block in dict.fromkeys(footnotes)
        if block.start not in lines and block.nodes[0].kind == "footnote_definition"
    )
    # The blank line also keeps a rule from passing for front matter.
    return f"{context_for(of_links, text)}\n{text}"


def _state_of(path: Path | None, linked_files: LinkedFiles) -> object:
    """A value that differs once the note has changed, in the editor or on disk."""
    if not (path and linked_files.snapshot):
        return None
    opened = linked_files.snapshot.workspace.open_pages.get(path.as_posix())
    try:
        return (opened(), opened().revision) if opened else (path, version_of(path))
    except MarktidyError:
        return None


def _lines_named(document: Document, fragment: str) -> range:
    """The lines of a heading's section, of a block with an id, or of all but the front matter."""
    if not fragment:
        return range(document.body_start, len(document.lines))
    found = targets(document)
    if (target := found.find(fragment)) is None:
        return range(0)
    line = target.span.start.line
    if target.heading is None:
        # An id on a line of its own names the block above it.
        is_alone = document.lines[line].strip() == fragment and line > 1
        block = document.block_at(line - 1 if is_alone else line)
        return range(block.start, block.end)
    below = found.all[target.heading + 1 :]
    ends = (each.span.start.line for each in below if 0 < each.level <= target.level)
    return range(line, next(ends, len(document.lines)))
