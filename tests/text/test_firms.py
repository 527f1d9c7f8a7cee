import pytest

from kit.text.firms import has_ending, loose_key, trading_names


@pytest.mark.parametrize("ending", [", Inc.", " LLC", " L.L.C.", " Co., Ltd.", " and Company", " PLLC"])
def test_an_ending_is_no_part_of_the_key(ending):
    assert has_ending(f"Ace Tile{ending}")
    assert loose_key(f"Ace Tile{ending}") == loose_key("ACE TILE")


@pytest.mark.parametrize("name", ["Ace Stucco", "Ace Zinc", "Ace Concrete"])
def test_an_ending_is_a_whole_word(name):
    assert not has_ending(name)


def test_both_sides_of_a_dba_are_names():
    assert trading_names("Ruiz LLC d/b/a Ace Tile") == ["Ruiz LLC", "Ace Tile"]
