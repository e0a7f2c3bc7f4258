import pytest
from hypothesis import given
from hypothesis import strategies as st

from pokelog.log.packing import Packer, Unpacker

pieces = st.sampled_from(["\\n", "; ", ',"', ', "', "Gengar", "é", "\\", "n", ""]) | st.text(
    max_size=3
)


@given(st.lists(st.lists(pieces, max_size=30).map("".join), max_size=6))
def test_texts_come_back_exactly(texts):
    packer, unpacker = Packer(), Unpacker()
    assert [unpacker.unpack(packer.pack(text)) for text in texts] == texts


def test_repeated_text_is_stored_once():
    packer = Packer()
    packer.pack("rules\\nteam\\nHP 100%; faster")
    assert packer.pack("rules\\nteam\\nHP 40%; faster") == ((0, 2), "HP 40%; ", (3, 1))


@pytest.mark.parametrize("packed", [((0, 1),), ("a", (-1, 1)), ("a" * 10_000, *[(0, 1)] * 2000)])
def test_a_forged_text_is_refused(packed):
    with pytest.raises(ValueError, match="packed text"):
        Unpacker().unpack(packed)
