from wcwidth import wcswidth

from marktidy.tables.width import text_widths


def test_east_asian_text_is_as_wide_as_the_tables_of_widths_say():
    texts = [f"a{chr(code)}b" for code in range(0x3000, 0xFFF0) if chr(code).isprintable()]
    assert [text for text in texts if text_widths([text]) != [wcswidth(text)]] == []
