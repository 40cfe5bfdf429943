"""Leaks as the editor and `marktidy check` see them."""

import subprocess

import pytest
from hypothesis import given, settings, strategies

from marktidy import format_markdown
from marktidy.document import Document, Position, Span
from marktidy.leaks.in_document import leaks_in
from tests.leaks.samples import CALL, CITATION, INVOKE, OPENERS, PIECES, TAIL, cleaned, texts
from tests.leaks.test_streams import KEPT, REMOVED
from tests.lsp.client import Client
from tests.support import PYTHON_BIN

CHAT = f"One {CITATION}.\n\n{CALL}\n\n🎉 Two.{TAIL}\n"


def stripped(text, **options):
    return format_markdown(text, mode="strip", min_columns=99, **options)


@pytest.mark.parametrize(("text", "expected"), REMOVED.values(), ids=REMOVED)
def test_strips_what_a_stream_strips(text, expected):
    assert stripped(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        *KEPT.values(),
        f"---\nend: {CITATION}\n---\n",
        f"<pre>\n{INVOKE}\n</pre>\n",
        f"<details>\nIt wrote `{CITATION}`\n~~~\n{INVOKE}\n~~~\n</details>\n",
        f"a ` b\nc{CITATION}\n",
        f"a \\{INVOKE}\n",
        f"$$\n\n{INVOKE}\n\n$$\n",
        f"<!-- marktidy-ignore -->\n{INVOKE}\n",
        f"{OPENERS[0]}\n\n{OPENERS[1]}\n\n{OPENERS[2]}a\n\n# b\n\n```\n{TAIL}\n",
    ],
)
def test_keeps(text):
    assert stripped(text) == text


def test_only_a_real_tag_opens_code():
    assert stripped(f"If a <pre b\n\nc{CITATION}\n") == "If a <pre b\n\nc\n"


def test_a_line_break_after_a_citation_stays():
    assert stripped(f"One. {CITATION}  \nTwo.") == "One.  \nTwo."
    assert cleaned(f"One.{CITATION}  \nTwo.") == "One.  \nTwo."


def test_strips_in_an_admonition():
    assert stripped(f"!!! note\n\n    a{CITATION}\n", flavor="mkdocs") == "!!! note\n\n    a\n"


def test_a_table_is_aligned_after_its_leak_has_gone():
    text = f"|a|b|\n|-|-|\n|1|2{CITATION}|\n"
    assert format_markdown(text, mode="strip") == format_markdown(text.replace(CITATION, ""))


def test_a_call_that_is_never_closed_does_not_take_the_text_after_it():
    (leak,) = leaks_in(Document(f"{OPENERS[2]}cut\noff\n\nMy notes\n"))
    assert (leak.kind, leak.span) == ("call", Span(Position(0, 0), Position(1, 3)))


@given(texts, strategies.integers(0, 30), strategies.sampled_from(PIECES))
@settings(max_examples=300)
def test_an_edited_document_has_the_leaks_of_a_fresh_one(text, line, piece):
    document = Document(text)
    leaks_in(document)
    document.replace(Span.caret(Position(line % len(document.lines), 0)), piece)
    assert leaks_in(document) == leaks_in(Document(document.text))
    assert len(stripped(text)) <= len(text)


def fix(client, diagnostic, title):
    actions = client.actions(diagnostic["range"], diagnostics=[diagnostic], only=["quickfix"])
    return client.choose(next(action for action in actions if title in action["title"]))


def test_diagnostics_and_their_fixes():
    with Client() as client:
        client.open(CHAT)
        found = client.diagnostics()
        assert [each["code"] for each in found] == [
            *("leaked-citation", "leaked-call", "leaked-tag", "leaked-tag", "leaked-tag")
        ]
        assert client.save() == CHAT
        assert fix(client, found[0], "this citation") == CHAT.replace(f" {CITATION}", "")
        assert fix(client, client.diagnostics()[1], "all") == f"One.\n\n{CALL}\n\n🎉 Two.\n"
        assert fix(client, client.diagnostics()[0], "tool call") == "One.\n\n\n🎉 Two.\n"


def test_a_save_strips_except_where_excluded(tmp_path):
    (tmp_path / ".marktidy.toml").write_text('[leaks]\nmode = "strip"\nexclude = ["raw/"]\n')
    with Client(root=tmp_path) as client:
        uri = client.open(CHAT, (tmp_path / "chat.md").as_uri())
        assert client.save(uri) == f"One.\n\n{CALL}\n\n🎉 Two.\n"
        uri = client.open(CHAT, (tmp_path / "raw/chat.md").as_uri())
        assert client.save(uri) == CHAT
        assert len(client.diagnostics(uri)) == 5


@pytest.mark.parametrize(("mode", "status"), [("report", 1), ("off", 0)])
def test_check(tmp_path, mode, status):
    (tmp_path / ".marktidy.toml").write_text(f'[leaks]\nmode = "{mode}"\n')
    (tmp_path / "chat.md").write_text(f"完成。{INVOKE}\n")
    command = [PYTHON_BIN / "marktidy", "check", "chat.md"]
    finished = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert finished.returncode == status
    assert finished.stdout.startswith("chat.md:1:4: leaked-tag ") == bool(status)
