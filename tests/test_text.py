import json
import unicodedata

from hypothesis import given
from hypothesis import strategies as st

from pokelog.text import one_line, printable, printable_json, spreadsheet_cell


@given(st.text(st.characters(max_codepoint=0xFF) | st.characters(categories=["Cs", "Cc"])))
def test_no_control_code_gets_through(text):
    assert not any(unicodedata.category(each) in ("Cc", "Cs") for each in one_line(text))


def test_ordinary_text_is_left_alone_and_codes_are_shown():
    assert printable("Pokémon ♀\n\tニャース") == "Pokémon ♀\n\tニャース"
    assert printable("\x1b[2J\u202e") == "\\x1b[2J\\u202e"


def test_json_keeps_its_value():
    value = {"name": "a\x9b2J\u202e\x7f"}
    text = printable_json(json.dumps(value, ensure_ascii=False, indent=1))
    assert text.isascii() and json.loads(text) == value


def test_a_cell_is_never_a_formula():
    assert [spreadsheet_cell(each) for each in ("=1+1", "\t@x", "a=b")] == ["'=1+1", "' @x", "a=b"]
